"""The language and shape of what is written."""

import pytest

from pipeline.planning import revise
from pipeline.report.render import render
from pipeline.report.tree import statements_in
from tests.pipeline.desk import QUEUES, TWO_PARTS, statements, texts
from tests.pipeline.edits import also_writes, passes_everything, trusting
from tests.pipeline.pages import SEATS


@pytest.mark.parametrize(
    ("question", "tag", "opening"),
    [("Wie schnell ist eine SQLite job queue?", "de", "Laut "), ("SQLite job queue の速さは？", "ja", "によると")],
)
async def test_every_writer_is_told_the_questions_language(desk, question, tag, opening):
    desk.flawed = True

    report = await desk.run(question)

    assert report.language == tag
    assert all(opening in statement.text for statement in statements(report))
    assert all(f"language is {tag}," in call.prompt for call in desk.server.calls)


async def test_a_writer_that_drifts_into_english_is_asked_again(desk):
    english = {"text": "SQLite is fast.", "passages": ["P1"]}
    drifts = iter([{"answer": [english], "caveat": []}])
    desk.edits["summarise"] = lambda *_: next(drifts, None)

    report = await desk.run("空气源热泵在低温下的能效比是多少？")

    assert len(desk.calls("summarise")) == 2
    assert "能效比" in report.summary.answer[0].text


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (QUEUES, ["## Summary", "### Side by side", "### 1. ", "#### 1.1 ", "(Source: [", "## Limits"]),
        ("小团队的任务队列应该选 PostgreSQL、SQLite 还是 Redis？", ["## 摘要", "### 风险", "### 一、", "（来源：["]),
    ],
)
async def test_the_report_renders_in_the_shape_of_its_kind(desk, question, expected):
    report = await desk.report(question)

    markdown = (await render(report, "md")).decode()
    assert [part for part in expected if part not in markdown] == []
    assert [source.number for source in report.sources] == list(range(1, len(report.sources) + 1))
    assert report.passages[report.summary.answer[0].passages[0]].source == report.sources[0].id


async def test_a_writer_is_told_what_the_other_subtopics_cover(desk):
    await desk.report(TWO_PARTS)

    own, other = desk.outline.sub_topics
    writers = [*desk.prompts("write"), *desk.prompts("closing")]
    told = [each.lines("colleagues") for each in writers if each.line("subtopic")["topic"] == own.topic]
    assert told == [[{"covers": f"{other.topic}: {other.explain}"}]] * max(len(told), 2)


@pytest.mark.parametrize(("text", "kept"), [("P1", False), ("P1, P2.", False), ("P100", True), ("A P1 alert.", True)])
async def test_bare_passage_labels_are_no_statement_even_to_a_judge_that_passes_anything(desk, text, kept):
    desk.edits |= {"write": also_writes(text=text, passages=["P1", "P2"]), "verify": passes_everything}

    report = await desk.run("How fast is a SQLite job queue?")

    assert (text in [statement.text for statement in statements(report)]) == kept


async def test_a_sections_insight_is_checked_and_printed_with_the_chapters_other_insights(small_desk):
    def concludes(reply, prompt):
        (planned,) = [each for each in prompt.lines("plan") if each["section"] == prompt.line("limits")["section"]]
        reply["insight"] = [
            {"text": planned.get("upshot", "Seats are 73% idle."), "passages": ["P1"], "inference": True}
        ]

    def plans(reply, _):
        first = reply["sections"][0]
        reply["sections"] = [{**first, "upshot": "Seats drive the bill."}, first]

    small_desk.edits = trusting(integrate=plans, write=concludes)

    report = await small_desk.run(SEATS)

    *findings, insights, _ = report.chapters[0].sections
    assert insights.role == "insights"
    assert next(iter(statements_in([insights]))).text == "Seats drive the bill."
    assert "Seats drive the bill." not in [each.text for each in statements_in(findings)]
    assert "73%" not in texts(report)


async def test_the_outlines_case_reaches_every_writer_after_a_revision_and_vouches_for_no_figure(desk):
    case = "A shop that queues 7,341 receipts"
    desk.edits = trusting(outline=lambda reply, _: reply.update(case=case), write=also_writes(text=f"{case}."))
    first = await desk.plan(TWO_PARTS)
    desk.outline = await revise(desk.brief, first, ["drop part 2"], desk.context())

    report = await desk.research()

    assert {each.line("case")["text"] for each in desk.prompts("write")} == {case}
    assert "7,341" not in texts(report)


async def test_a_typed_citation_is_taken_out_but_not_brackets_in_a_name(small_desk):
    small_desk.edits = trusting(write=also_writes(text="Seats are sold by [4]ward [2]."))

    assert "Seats are sold by [4]ward." in texts(await small_desk.run(SEATS))
