"""A later run takes over stored work only while all that it depended on is the same."""

import pytest

from pipeline.errors import GatheringClosed, RequestFailed
from pipeline.planning import still_to_research
from pipeline.stages.verify import verify_against_pages
from pipeline.values.outline import Steer
from pipeline.values.shape import Deliverable, Shape
from pipeline.values.source import Page
from tests.pipeline.desk import SPEED, Gate, at, texts
from tests.pipeline.pages import PRICE, SEATS, VENDORS, page

CEDAR = "The vendor Cedar charges $6 per seat."


async def test_a_revision_that_changes_nothing_of_a_chapter_searches_for_nothing(small_desk):
    first = await small_desk.run(SEATS)
    searches = len(small_desk.tavily.calls)

    second = await small_desk.reissue(main_topic="Seat prices")

    assert (second.title, second.chapters, len(small_desk.tavily.calls)) == ("Seat prices", first.chapters, searches)


async def test_an_option_added_after_the_report_is_researched_and_fills_its_row(small_desk):
    await small_desk.run(SEATS, kind="comparison", options=["Acme", "Birch"], criteria=["Seat"])
    small_desk.tavily.pages = [*small_desk.tavily.pages, page("cedar.example", CEDAR)]

    report = await small_desk.reissue(options=["Acme", "Birch", "Cedar"])

    row = report.summary.sections[0].blocks[0].rows[2]
    assert (row.label, row.cells[0].text) == ("Cedar", CEDAR)


async def test_a_file_added_after_the_report_is_researched_and_cited(small_desk):
    await small_desk.run(SEATS)
    small_desk.materials.append(Page(url="", title="quote.txt", text=CEDAR))

    assert "quote.txt" in [source.site for source in (await small_desk.reissue()).sources]


async def test_a_chapter_cut_short_by_the_budget_is_finished_once_the_budget_is_raised(small_desk):
    small_desk.ledger = Gate(small_desk.ledger, lambda stage: GatheringClosed() if stage == "dig" else None)
    first = await small_desk.run(SEATS)
    small_desk.ledger.refusal = lambda _: None

    second = await small_desk.reissue()

    assert (first.cut_short, second.cut_short) == (True, False)
    assert (await small_desk.record()).subtopics[0].second_queries


@pytest.mark.parametrize("call", [at("reflect"), at("write", section=1)])
async def test_a_chapter_that_made_do_without_a_call_is_tried_again_by_the_next_run(desk, call):
    desk.server.fail(400, on=call)
    await desk.run(SPEED, kind="exploration", shape=Shape(size=2_000))
    later = desk.outline.model_copy(update={"version": 2})

    again = await still_to_research(desk.brief, later, desk.context())

    assert list(again) == later.sub_topics


async def test_filters_that_cannot_be_read_are_never_taken_for_no_filters(desk):
    question = f"{SPEED} only from bench-lab.example"
    with desk.server.fail(400, on=at("scope")), pytest.raises(RequestFailed):
        await desk.plan(question)
    # The client itself asks three times before it gives up.
    useless = iter([{"wishes": 1}] * 3)
    desk.edits["scope"] = lambda *_: next(useless, None)

    assert (await desk.plan(question)).scope.include_domains == ["bench-lab.example"]


async def test_steering_whose_filters_cannot_be_read_at_first_still_rules_a_site_out(small_desk):
    small_desk.tavily.pages = [*small_desk.tavily.pages, page("cedar.example", CEDAR)]
    small_desk.steers.append(Steer(id="1", text="not cedar.example"))
    small_desk.server.fail(400, on=lambda call: at("scope")(call) and not small_desk.tavily.calls)

    report = await small_desk.run(SEATS)

    assert "cedar.example" in [source.site for source in (await small_desk.record()).subtopics[0].sources]
    assert [source.site for source in report.sources] == ["prices.example"]


async def test_a_chapter_that_is_taken_over_brings_no_source_that_steering_kept_out_of_it(small_desk):
    def steers_late(reply, _):
        small_desk.steers[:] = [Steer(id="1", text="not cedar.example")]

    def cites_all(_, prompt):
        return {"statements": [{"text": it.text, "passages": [it.label]} for it in prompt.passages.values() if it.text]}

    small_desk.tavily.pages = [page("prices.example", PRICE), page("cedar.example", CEDAR)]
    small_desk.edits = {"rate": steers_late, "deliver_text": cites_all}
    await small_desk.run(SEATS, shape=Shape(deliverables=[Deliverable(name="Cedar and Acme per seat", form="list")]))
    small_desk.steers.clear()

    assert [source.site for source in (await small_desk.reissue()).sources] == ["prices.example"]


async def test_a_statement_is_judged_anew_under_another_brief_and_not_under_the_same(desk):
    pages = [Page(url="https://a.example", title="Trial", text="The queue is fast for jobs.")]
    passed = []
    for brief in ("We run 420 jobs.", "We run 9 jobs.", "We run 420 jobs."):
        [verdict] = await verify_against_pages(["The queue is fast for 420 jobs."], pages, desk.context(), brief=brief)
        passed.append(verdict.passed)

    assert (passed, len(desk.calls("verify"))) == ([True, False, True], 2)


async def test_a_later_run_sees_a_pages_new_text_and_the_old_report_keeps_the_old(small_desk):
    first = await small_desk.run(SEATS)
    earlier = small_desk.outline
    small_desk.tavily.pages = [page("prices.example", VENDORS.replace("$4", "$7"))]

    second = await small_desk.reissue(options=["Acme", "Birch"])

    assert ("$7" in texts(second), "$4" in texts(second)) == (True, False)
    record = await small_desk.record(second, [earlier, small_desk.outline])
    assert first.passages.items() <= record.passages.items()
    assert second.passages.items() <= record.passages.items()
    small_desk.outline = earlier
    again = await small_desk.research()
    assert (PRICE in texts(again), again.passages) == (True, first.passages)
