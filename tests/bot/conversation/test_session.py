"""From a mention to the uploaded report."""

import json

import pytest

from bot.exports import latest_report
from bot.sandbox.scripted.prompt import Prompt
from bot.sandbox.slack import COLLEAGUE, GROUP_DM, PRIVATE, REQUESTER
from tests.bot.team import QUEUES, QUEUES_ZH, SPEED, at, closed, download, outline_of, report_of


@pytest.mark.parametrize(
    ("question", "first", "second", "topics", "approval", "cited"),
    [
        (QUEUES, "add a part on backups", "drop part 2", ["Performance", "Backups"], "LGTM", "(Source: ["),
        (QUEUES_ZH, "增加备份的部分", "删除第2部分", ["性能表现", "备份"], "好的", "（来源：["),
    ],
    ids=["en", "zh"],
)
async def test_question_revised_twice_ends_in_a_cited_report(
    bot, services, question, first, second, topics, approval, cited
):
    slack = await bot.start(formats="pdf,md")
    thread = await slack.mention(question)
    assert await thread.wait_for_reaction() == ["eyes"]
    questions = await thread.wait_for_button("answer")
    await questions.pick(questions.options[0])
    await questions.click("answer")
    version_1 = await thread.wait_for_button("revise")
    await (await version_1.open_modal("revise")).submit(first)
    version_2 = await thread.wait_for_button("approve", after=version_1)
    await thread.reply(second)
    version_3 = await thread.wait_for_button("approve", after=version_2)
    assert not services.model.calls_to(at("rate"))

    await thread.reply(approval)

    report = (await thread.wait_for_file(".md")).text
    assert cited in report
    assert (await thread.wait_for_file(".pdf")).content.startswith(b"%PDF")
    final = await thread.wait_for_button("evidence")
    assert final.pings == [REQUESTER]
    assert final.links
    await final.pick(final.options[-1])
    record = json.loads((await thread.wait_for_file("research.json")).content)
    assert [outline["version"] for outline in record["outlines"]] == [1, 2, 3]
    assert [chapter["topic"] for chapter in record["report"]["chapters"]] == topics
    assert [answer["answer"] for answer in record["brief"]["answers"]] == questions.options[:1]
    for message in (questions, version_1, version_2, version_3):
        assert f"@{REQUESTER}" in (await closed(thread, message)).text
    assert slack.unfurls == []
    assert [call.error for call in slack.calls if call.error] == []


async def test_private_channels_and_dms_work_alike_and_apart(slack):
    threads = [
        await slack.mention(QUEUES, channel=PRIVATE),
        await slack.mention(QUEUES, channel=GROUP_DM),
        await slack.dm("Compare heat pumps and gas boilers in 2 subtopics", user=COLLEAGUE),
    ]
    for thread in threads:
        await report_of(thread)

    private, group, dm = (thread.transcript + thread.files[0].text for thread in threads)
    assert "SQLite" in private and "SQLite" in group and "SQLite" not in dm
    assert "heat pump" in dm and "heat pump" not in private + group


async def test_plain_fact_goes_straight_to_the_outline(slack):
    thread = await slack.mention(SPEED)

    await thread.wait_for_button("approve")

    assert not any("skip" in message.actions for message in thread.bot_messages)


@pytest.mark.parametrize("question", [f"quick: {SPEED}", "快速：空气源热泵在低温下的能效比是多少？"])
async def test_quick_question_is_answered_in_the_message_with_files_on_request(slack, services, question):
    thread = await slack.mention(question)

    answer = await thread.wait_for_button("evidence")

    assert answer.links and services.model.calls_to(at("verify"))
    assert len(thread.bot_messages) == 2
    assert (await download(thread, answer, "Markdown")).name.endswith(".md")
    assert len(thread.files) == 1


async def test_progress_is_one_message_edited_in_place_and_an_unknown_model_gets_no_invented_price(slack, services):
    thread = await slack.mention(QUEUES)
    with services.model.hold(at("write")):
        await (await outline_of(thread)).click("approve")
        progress = await thread.wait_for("Cost — writing")
        assert "sources" in progress.text and "tokens" in progress.text and progress.actions == ["stop"]

    finished = await closed(thread, progress)
    assert "Summary — done" in finished.text
    assert finished.text.count("↳") == len(finished.links) == 2
    for text in ("Estimate", "checked against"):
        lines = (await thread.wait_for(text)).text.splitlines()
        assert [line for line in lines if "tokens" in line and "$" not in line]


@pytest.mark.parametrize(
    ("question", "terms"),
    [
        (f"{QUEUES}. Keep it brief, with a table of cost", ["Length: brief", "It will include: Cost"]),
        (f"{QUEUES_ZH}，简要，给我一张成本的表格", ["篇幅 ：简要", "报告将包含 ：成本"]),
    ],
    ids=["en", "zh"],
)
async def test_shape_is_on_the_outline_and_its_table_is_in_the_answer(bot, slack, question, terms):
    thread = await slack.mention(question)
    outline = await outline_of(thread)
    assert [term for term in terms if term not in outline.text] == []

    await outline.click("approve")

    answer = await thread.wait_for_button("evidence")
    (table,) = (block for block in answer.blocks if block["type"] == "table")
    assert table["rows"][1][0]["text"] == "PostgreSQL"
    assert "PostgreSQL · " in (await answer.open_modal("evidence")).text
    assert (await latest_report(bot.store, await bot.session())).chapters == []


async def test_evidence_and_every_format_come_from_the_final_message(slack, services):
    thread = await slack.mention(f"quick: {SPEED}")
    answer = await thread.wait_for_button("evidence")

    modal = await answer.open_modal("evidence")
    files = [await download(thread, answer, label) for label in answer.options]

    assert [file.name.rpartition(".")[2] for file in files] == ["pdf", "html", "docx", "md", "json"]
    report = json.loads(files[-1].content)["report"]
    quoted = [report["passages"][id]["text"] for line in report["summary"]["answer"] for id in line["passages"]]
    assert quoted and all(passage in modal.text for passage in quoted)


async def test_finding_nothing_says_what_was_searched_and_offers_to_revise(slack):
    thread = await slack.mention("500万元怎么做投资")
    outline = await outline_of(thread)
    await outline.click("approve")

    nothing = await thread.wait_for_button("revise", after=outline)

    assert "500万元" in nothing.text and "approve" not in nothing.actions
    assert thread.files == []
    await thread.reply("增加任务队列的部分")
    await thread.wait_for_button("approve", after=nothing)


async def test_subtopic_that_fails_for_good_is_named_in_the_thread(slack, services):
    def is_on_cost(call):
        return Prompt(call.arguments["messages"], False).line("subtopic").get("topic") == "Cost"

    services.model.fail(400, on=lambda call: at("write")(call) and is_on_cost(call))
    thread = await slack.mention(QUEUES)

    final = await report_of(thread)

    assert "⚠️ Research on “Cost” failed" in final.text and "“Performance”" not in final.text
    assert final.links


@pytest.mark.parametrize("text", ["", "help", "帮助"])
async def test_bare_mention_gets_help_and_starts_nothing(bot, slack, text):
    thread = await slack.mention(text)

    await thread.wait_for("快速" if text == "帮助" else "quick:")

    assert await bot.store.sessions.latest(1) == []


async def test_home_lists_only_the_viewers_sessions(bot, slack):
    mine = await slack.mention(f"quick: {SPEED}")
    await (await slack.mention(QUEUES, user=COLLEAGUE)).wait_for_button("skip")
    await mine.wait_for_button("evidence")
    await bot.start()

    home = await slack.open_home(REQUESTER)

    assert SPEED in home.text and "Done" in home.text and "tokens" in home.text and "quick:" in home.text
    assert "PostgreSQL" not in home.text
    assert [link for link in home.links if link.endswith(mine.ts.replace(".", ""))]
