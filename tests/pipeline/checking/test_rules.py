"""What reaches the report when writers and judges are wrong."""

import pytest

from pipeline.errors import NothingFound
from pipeline.report.tree import leaves
from pipeline.stages.verify import verify_against_pages
from pipeline.values.source import Page
from tests.pipeline.desk import SPEED, texts
from tests.pipeline.edits import also_writes, gives_up, opening, passes_everything, says, writes
from tests.pipeline.pages import PRICE, SEATS


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ({"text": "Zebras agree.", "passages": ["P999"]}, "not among the sources"),
        ({"text": "Zebras agree.", "passages": ["P1", "S1"]}, "not among the sources"),
        ({"text": "Zebras agree.", "passages": []}, "cites no passage"),
        ({"text": "Zebras agree at https://example.com/study."}, "web address"),
        ({"text": 'Zebras say "this queue is by far the best one that we ever tried".'}, "quotes words"),
        ({"text": "Zebras run ```rm -rf queue``` first."}, "code sample"),
        ({"text": r"Zebras obey $$ Z = \frac{a}{b} $$ always."}, "formula"),
        ({"text": "Zebras agree:", "show": "P999"}, "not among the sources"),
        ({"text": "Zebras are 73% faster.", "inference": True}, "73%"),
    ],
)
async def test_a_statement_that_breaks_a_rule_is_removed_though_the_judge_passes_it(desk, statement, reason):
    desk.edits = {"write": also_writes(**statement), "verify": passes_everything, "rewrite": gives_up}

    report = await desk.run(SPEED)

    assert "Zebras" not in texts(report)
    assert [(reason in each.reason, each.rewritten) for each in report.corrections] == [(True, None)]
    assert report.counts.removed == 1
    assert "example.com" not in report.model_dump_json()


async def test_figures_are_held_to_the_page_whatever_the_judge_says(desk):
    desk.edits["verify"] = passes_everything
    page = Page(url="https://a.example", title="Trial", text="Use rose 12%, a call took 8 μs, and 3.5 million came.")
    claims = ["Use rose 21%.", "A call took 8 ms.", "共有 350万人到场。", "Use rose 12%."]

    verdicts = await verify_against_pages(claims, [page], desk.context())

    assert [verdict.passed for verdict in verdicts] == [False, False, True, True]


@pytest.mark.parametrize(("arithmetic", "kept"), [("1500 - 400 = 1100", True), ("1500 - 300 = 1100", False)])
async def test_a_derived_figure_needs_its_sum(desk, arithmetic, kept):
    def derives(reply, prompt):
        if labels := [label for label, passage in prompt.passages.items() if "only 400" in passage.text]:
            gap = {"text": "The gap is 1,100 jobs per second.", "passages": labels, "arithmetic": arithmetic}
            opening(reply).append(gap)

    desk.edits = {"write": derives, "verify": passes_everything, "rewrite": gives_up}

    assert ("1,100" in texts(await desk.run(SPEED))) == kept


async def test_typed_citation_marks_are_taken_out(desk):
    written = also_writes(text="**Zebras** use `jobs[0]` [P1, P2] in a queue [3] (P1).")
    desk.edits = {"write": written, "verify": passes_everything}

    assert "Zebras use `jobs[0]` in a queue." in texts(await desk.run(SPEED))


async def test_a_flagged_statement_is_rewritten_in_place_and_checked_again(desk):
    clean = await desk.run(SPEED)
    desk.ledger.entries.clear()
    desk.flawed = True

    report = await desk.run(SPEED)

    assert report.chapters == clean.chapters
    assert (report.counts.rewritten, report.counts.removed) == (2, 0)
    assert all("73.9%" in each.original and "73.9%" in each.reason for each in report.corrections)


@pytest.mark.parametrize(("ruling", "shown"), [("partial", True), ("contradicted", False)])
async def test_a_rewriter_is_shown_passages_on_the_part_that_the_judge_found_lacking(small_desk, ruling, shown):
    def objects(reply, prompt):
        passes_everything(reply, prompt)
        for verdict, line in zip(reply["verdicts"], prompt.lines("statements"), strict=True):
            if line["text"] == "Acme is cheap for all.":
                verdict.update(ruling=ruling, reason="Nothing says which command does the ordering.")

    written = writes([says(PRICE, on=PRICE), says("Acme is cheap for all.", on=PRICE)])
    small_desk.edits = {"write": written, "verify": objects, "rewrite": gives_up}

    await small_desk.run(SEATS)

    assert ("with one command" in small_desk.calls("rewrite")[0].prompt) == shown


async def test_a_rewrite_that_fails_too_is_removed(desk):
    desk.flawed = True
    desk.edits["rewrite"] = lambda reply, _: reply["rewrites"][0].update(text="It handled 987 jobs per second.")

    report = await desk.run(SPEED)

    assert "987" not in texts(report)
    assert (report.counts.rewritten, report.counts.removed) == (0, 2)


async def test_a_judge_that_skips_a_statement_is_asked_again_and_nothing_passes_unjudged(desk):
    desk.edits["verify"] = lambda reply, _: reply.update(verdicts=reply["verdicts"][1:])
    page = Page(url="https://a.example", title="Sky", text="The sky is blue. Grass is green.")

    verdicts = await verify_against_pages(["The sky is blue.", "Grass is green."], [page], desk.context())

    assert len(desk.calls("verify")) == 3
    assert [(verdict.ruling, verdict.passed) for verdict in verdicts] == [("unjudged", False)] * 2


async def test_there_is_no_report_if_nothing_passes(desk):
    desk.edits["verify"] = lambda reply, _: [each.update(ruling="partial") for each in reply["verdicts"]] and None

    with pytest.raises(NothingFound) as raised:
        await desk.run(SPEED)

    assert raised.value.reason == "unconfirmed"


async def test_headings_and_leads_are_checked_like_statements(desk):
    def boasts(reply, _):
        reply["sections"][0]["heading"] = "SQLite is 99 times faster"
        reply["insights"][0]["lead"] = "Saves 88%"

    desk.edits = {"write": boasts, "verify": passes_everything, "rewrite": gives_up}

    report = await desk.run(SPEED)

    first = report.chapters[0].sections[0]
    assert (first.heading, bool(list(leaves([first])))) == ("", True)
    assert "88%" not in report.chapters[0].model_dump_json()
    assert report.counts.removed == 2


async def test_a_reason_names_sites_and_not_the_labels_of_its_prompt(desk):
    page = Page(url="https://a.example", title="Trial", text="The P1 model is fast.")
    desk.edits["verify"] = lambda reply, _: (
        [each.update(reason="仅见于P1，不含 P99。") for each in reply["verdicts"]] and None
    )

    verdicts = await verify_against_pages(["The model is fast.", "The P1 is fast."], [page], desk.context())

    assert [verdict.reason for verdict in verdicts] == ["仅见于a.example，不含 P99。", "仅见于P1，不含 P99。"]


async def test_a_figure_may_come_from_the_brief_but_not_from_the_context(desk):
    desk.edits["verify"] = passes_everything
    page, asked = Page(url="https://a.example", title="Trial", text="The queue is fast."), "We run 420 jobs."

    for given, passes in (({"brief": asked}, True), ({"about": asked}, False)):
        [verdict] = await verify_against_pages(["The queue is fast for 420 jobs."], [page], desk.context(), **given)
        assert verdict.passed == passes
