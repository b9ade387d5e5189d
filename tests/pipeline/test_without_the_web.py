"""However people rule out the web, nothing more goes to Tavily."""

import pytest

from pipeline.errors import NothingFound, RequestFailed
from pipeline.follow_up import follow_up
from pipeline.planning import clarify, make_brief, plan_edition, propose, revise
from pipeline.stages.in_use import known_scope
from pipeline.values.brief import Request
from pipeline.values.outline import Steer
from pipeline.values.source import Page
from tests.pipeline.desk import SPEED, TODAY, at, texts

TIMINGS = Page(url="", title="timings.txt", text="Our own SQLite job queue can handle 777 jobs per second on staging.")
UNKNOWN = "How do heat pumps do in cold weather?"


@pytest.fixture
def desk(desk):
    desk.materials.append(TIMINGS)
    return desk


async def ask_more(desk, message):
    return await follow_up(message, message, desk.brief, desk.outline, [], desk.context())


@pytest.mark.parametrize(
    ("way", "words", "notes"),
    [
        ("report", "Answer from the attached file only, no web", []),
        ("quick", "不要联网", []),
        ("report", "", ["never search the web"]),
        ("quick", "", ["never search the web"]),
    ],
)
async def test_a_question_or_a_note_keeps_the_whole_session_from_tavily(desk, way, words, notes):
    desk.notes += notes

    report = await getattr(desk, way)(f"{SPEED} {words}")
    await ask_more(desk, UNKNOWN)
    await ask_more(desk, "go deeper on backups")

    assert "777" in texts(report) and report.all_internal
    assert desk.tavily.calls == []


async def test_plain_words_hold_even_if_the_model_misses_them(desk):
    desk.edits["scope"] = lambda *_: {"wishes": []}
    await desk.plan(f"{SPEED} No web.")
    assert desk.tavily.calls == []


async def test_a_wish_that_cannot_be_read_stops_the_first_search(desk):
    desk.server.fail(400, on=at("scope"))
    with pytest.raises(RequestFailed):
        await desk.plan(f"{SPEED} Keep this between us")
    assert desk.tavily.calls == []


async def test_an_answer_to_the_questions_stops_the_scouting_search(desk):
    request = Request(question=SPEED, asked_on=TODAY)
    brief = make_brief(request, await clarify(request, desk.context()), [], ["don't use the web"])
    sent = len(desk.tavily.calls)

    assert not (await propose(brief, desk.context())).scope.web
    assert len(desk.tavily.calls) == sent == 1


async def test_revisions_turn_sources_off_and_on_and_share_no_research(desk):
    await desk.report(SPEED)
    sent = len(desk.tavily.calls)

    desk.outline = await revise(desk.brief, desk.outline, ["no web"], desk.context())
    assert {source.via for source in (await desk.research()).sources} == {"file"}
    assert len(desk.tavily.calls) == sent

    desk.outline = await revise(desk.brief, desk.outline, ["search the web, without the attachment"], desk.context())
    assert {source.via for source in (await desk.research()).sources} == {"web"}


async def test_a_model_cannot_turn_the_web_on_unless_somebody_asked(desk):
    await desk.plan(f"{SPEED} No web.")
    desk.edits["scope"] = lambda *_: {"wishes": ["add a part"], "turn_on": ["web"]}

    assert not (await revise(desk.brief, desk.outline, ["add a part on cost"], desk.context())).scope.web


async def test_steering_that_rules_out_the_web_outlasts_its_run(desk):
    desk.steers.append(Steer(id="1", text="stop using the web"))
    await desk.run(SPEED)
    desk.past_steers, desk.steers = desk.steers, []
    assert not (await known_scope(desk.outline, desk.past_steers, desk.ledger)).web

    await ask_more(desk, UNKNOWN)
    edition = await plan_edition(desk.brief, desk.outline, ["shorter"], 2, desk.context())

    assert not edition.scope.web and desk.tavily.calls == []


async def test_steering_that_cannot_be_read_stops_the_search(desk):
    desk.steers.append(Steer(id="1", text="keep this between us"))
    desk.server.fail(400, on=at("scope"))
    with pytest.raises(NothingFound, match="failed"):
        await desk.run(SPEED)
    assert desk.tavily.calls == []


async def test_a_follow_up_turns_the_web_off_for_later_ones_until_it_is_asked_for(desk):
    await desk.quick(SPEED)
    sent = len(desk.tavily.calls)

    await ask_more(desk, f"{UNKNOWN} No web.")
    await ask_more(desk, UNKNOWN)
    assert not (await ask_more(desk, "go deeper on backups")).scope.web
    assert len(desk.tavily.calls) == sent and not (await known_scope(desk.outline, [], desk.ledger)).web

    assert (await ask_more(desk, f"{UNKNOWN} Search the web.")).searched
    assert len(desk.tavily.calls) > sent


async def test_no_web_and_nothing_else_is_said_before_any_research(desk):
    desk.materials.clear()
    await desk.plan(f"{SPEED} No web.")
    paid = desk.paid()

    with pytest.raises(NothingFound, match="no_sources"):
        await desk.research()
    assert desk.paid() == paid and desk.tavily.calls == []


async def test_a_long_file_is_planned_from_all_over_and_answers_from_its_end(desk):
    rules = [f"# Rule {at}\n\n" + f"Visitors to floor {at} sign the book at the door. " * 12 for at in range(600)]
    desk.materials[:] = [TIMINGS.model_copy(update={"text": "\n\n".join([*rules, "# Annex", TIMINGS.text])})]

    assert "777" in texts(await desk.report(f"{SPEED} No web."))

    shown = [each.heading.removeprefix("Rule ") for each in desk.prompts("outline")[0].passages.values()]
    assert {int(number) // 150 for number in shown if number.isdigit()} == {0, 1, 2, 3}
