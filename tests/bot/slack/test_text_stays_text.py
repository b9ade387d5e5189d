"""Whatever people, pages and models write, messages fit and nobody is pinged."""

import json

import pytest

from bot.sandbox import scripted
from bot.sandbox.services import Services
from bot.sandbox.slack import REQUESTER
from bot.sandbox.slack.markup import as_read, pings_in
from bot.slack.blocks.elements import Message, plain_section
from bot.slack.blocks.plainer import plainer_forms
from tests.bot.team import QUEUES, at, outline_of, report_of

HOSTILE = '<!channel> @here <@U0COLLEAGUE> ](javascript:x) <script> #read("x")'


@pytest.fixture
async def services(tmp_path):
    text = "".join(
        f"The SQLite job queue has better performance and lower cost than PostgreSQL at {name}. Note {HOSTILE}.\n\n"
        for name in ("Alpha", "Beta", "Gamma")
    )
    corpus = tmp_path / "corpus.jsonl"
    corpus.write_text(json.dumps({"url": "https://a.example/x?a=1&b=|>", "title": f"Queue {HOSTILE}", "text": text}))
    async with Services(corpus) as services:
        yield services


def editing(services, stage, edit):
    before = services.model.reply

    def reply(messages):
        text = before(messages)
        return json.dumps(edit(json.loads(text))) if scripted.stage_of(messages) == stage else text

    services.model.reply = reply


async def test_markup_in_a_question_a_reply_or_a_page_pings_nobody(slack, services):
    def quoting(summary):
        summary["answer"][0]["text"] += f" Note {HOSTILE}."
        return summary

    editing(services, "summarise", quoting)
    typed = HOSTILE.replace("<", "&lt;").replace(">", "&gt;")
    thread = await slack.dm(f"{QUEUES} {typed}", raw=True)
    first = await outline_of(thread)
    await (await first.open_modal("revise")).submit(f"add a part on {HOSTILE}")
    with services.model.hold(at("write")):
        await (await thread.wait_for_button("approve", after=first)).click("approve")
        await thread.reply(f"stress {typed}", raw=True)
        await thread.wait_for("Noted")
    final = await thread.wait_for_button("evidence")

    modal, home = await final.open_modal("evidence"), await slack.open_home()

    assert all("<!channel>" in shown.text for shown in (first, final, modal, home))
    assert set(slack.pings) == {REQUESTER}
    assert {ping for message in thread.bot_messages for ping in message.pings} == {REQUESTER}
    assert all(link.startswith("https://a.example/") for link in final.links + modal.links)


def test_quoted_text_stays_text_in_the_plainer_forms_of_a_message():
    in_sections, as_text = plainer_forms(Message(text="", blocks=[plain_section(HOSTILE)]))

    for shown in in_sections.blocks[0]["text"], {"type": "mrkdwn", "text": as_text.text, "verbatim": True}:
        assert (as_read(shown), list(pings_in(shown))) == (HOSTILE, [])


@pytest.mark.parametrize("long", ["<&> " * 500, "队列😀" * 130], ids=["escapes", "emoji"])
async def test_longest_outline_fits_and_its_buttons_work(slack, services, long):
    parts = [{"topic": f"SQLite cost {n} {long}"[:190], "explain": long, "priority": "low"} for n in range(10)]
    editing(services, "outline", lambda plan: plan | {"sub_topics": parts, "research_questions": [long[:300]] * 6})
    thread = await slack.mention(QUEUES)

    await report_of(thread)

    assert "10. SQLite cost 9" in (await thread.wait_for("version 1")).text
    assert [call.error for call in slack.calls if call.error] == []
