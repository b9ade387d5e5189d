"""A run's course: what it pays for, and how people redirect it."""

import asyncio
from datetime import date

from pipeline.errors import Interrupted
from pipeline.planning import revise
from pipeline.values.outline import Steer
from pipeline.values.progress import SUMMARY
from tests.pipeline.desk import SPEED, TWO_PARTS, Gate, at


async def test_running_again_pays_for_nothing_and_gives_the_same_report(desk):
    desk.flawed = True
    first = await desk.report(TWO_PARTS)
    paid = desk.paid()
    desk.progress.clear()

    again = await desk.report(TWO_PARTS)

    assert (again, desk.paid()) == (first, paid)
    done = {each.part for each in desk.progress if each.stage == "done"}
    assert done == {SUMMARY, *(topic.id for topic in desk.outline.sub_topics)}
    assert first.usage.input_tokens == desk.server.tokens("prompt_tokens")


async def test_a_run_that_is_stopped_after_every_few_calls_repeats_none(desk):
    desk.flawed = True
    await desk.plan(TWO_PARTS)
    allowed = iter(())
    desk.ledger = Gate(desk.ledger, lambda _: next(allowed, Interrupted()))
    report, stops = None, 0

    while report is None:
        allowed = iter([None] * 3)
        try:
            report = await desk.research()
        except Interrupted:
            stops += 1

    prompts = [call.prompt for call in desk.server.calls]
    assert stops > 10
    assert len(prompts) == len(set(prompts))
    assert len(desk.tavily.calls) == 3 + sum(len(s.queries + s.second_queries) for s in (await desk.record()).subtopics)
    assert report.counts.rewritten == 3


async def test_progress_is_reported_at_every_stage(desk):
    await desk.report(TWO_PARTS)

    def stages(part):
        return " ".join(each.stage for each in desk.progress if each.part == part)

    assert stages(desk.outline.sub_topics[1].id) == "search rate reflect dig integrate write verify rewrite done"
    assert stages(SUMMARY) == "summarise verify rewrite done"


async def test_steering_applies_to_the_stages_not_yet_begun_and_shows_in_the_record(desk):
    await desk.plan(SPEED)
    rating = desk.server.hold(at("rate"))
    run = asyncio.create_task(desk.research())
    await rating.reached()
    desk.steers.append(Steer(id="1", text="ignore anything before 2026, and not ops-weekly.example"))
    rating.release()

    report = await run

    record = await desk.record(report)
    assert list(record.subtopics[0].steering) == ["reflect", "dig", "integrate", "write"]
    assert record.summaries[0].steering == {"summarise": ["1"]}
    assert desk.tavily.calls[-1].arguments["start_date"] == str(date(2026, 1, 1))
    assert "ignore anything" in desk.calls("write")[0].prompt
    assert "ops-weekly.example" in {source.site for source in record.subtopics[0].sources}
    assert not any('"site":"ops-weekly' in call.prompt for call in desk.calls("write") + desk.calls("verify"))


async def test_a_reissue_researches_only_what_is_new_and_what_was_a_gap(desk):
    with desk.server.fail(400, on=at("write", "Cost")):
        first = await desk.report(TWO_PARTS)
    assert (await desk.research()).chapters[1].gap
    earlier, desk.outline = desk.outline, await revise(desk.brief, desk.outline, ["add backups"], desk.context())
    desk.server.calls.clear()

    second = await desk.research()

    assert sorted(each.line("subtopic")["topic"] for each in desk.prompts("integrate")) == ["Backups", "Cost"]
    assert not desk.server.calls_to(at("write", "Performance"))
    assert second.chapters[0] == first.chapters[0]
    assert all(chapter.sections for chapter in second.chapters)
    tries = (await desk.record(second, [earlier, desk.outline])).subtopics
    assert [(each.subtopic.topic, each.versions, each.status) for each in tries] == [
        ("Performance", [1, 2], "done"),
        ("Cost", [1], "gap"),
        ("Cost", [2], "done"),
        ("Backups", [2], "done"),
    ]


async def test_a_change_of_scope_researches_everything_again(desk):
    await desk.report(SPEED)
    desk.outline = await revise(desk.brief, desk.outline, ["only bench-lab.example"], desk.context())

    assert [source.site for source in (await desk.research()).sources] == ["bench-lab.example"]
