"""The language and shape of what is written."""

import pytest

from pipeline.planning import revise
from pipeline.report.render import render
from pipeline.report.tree import statements_in
from pipeline.values.shape import Shape
from tests.pipeline.desk import QUEUES, SPEED, TWO_PARTS, statements, texts
from tests.pipeline.edits import also_writes, closes, passes_everything, trusting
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
    told = [each.lines("colleagues") for each in desk.prompts("write") if each.line("subtopic")["topic"] == own.topic]
    assert told == [[{"covers": f"{other.topic}: {other.explain}"}]]


@pytest.mark.parametrize(("text", "kept"), [("P1", False), ("P1, P2.", False), ("P100", True), ("A P1 alert.", True)])
async def test_bare_passage_labels_are_no_statement_even_to_a_judge_that_passes_anything(desk, text, kept):
    desk.edits |= {"write": also_writes(text=text, passages=["P1", "P2"]), "verify": passes_everything}

    report = await desk.run("How fast is a SQLite job queue?")

    assert (text in [statement.text for statement in statements(report)]) == kept


async def test_a_long_chapters_writers_share_its_plan_and_it_has_one_close(desk):
    def concludes(reply, prompt):
        name = "first" if prompt.line("findings")["section"] == 1 else "second"
        closes(reply, f"The {name} insight.", f"The {name} advice.")

    desk.edits = trusting(write=concludes)

    report = await desk.run(SPEED, kind="exploration", shape=Shape(size=2_000))

    *findings, insights, outlook = report.chapters[0].sections
    first, second = ({line["section"] for line in each.lines("findings")} for each in desk.prompts("write"))
    assert first.isdisjoint(second) and len(findings) == len(first | second)
    assert [each.text for each in statements_in([insights])] == ["The first insight.", "The second insight."]
    assert [each.text for each in statements_in([outlook])] == ["The first advice.", "The second advice."]


@pytest.mark.parametrize(("place", "kept"), [("outlook", True), ("section", False)])
async def test_a_tables_cell_may_propose_a_figure_only_among_the_advice(small_desk, place, kept):
    def advises(reply, _):
        cell = {"text": "Start with 37 seats", "passages": ["P1"], "inference": True, "column": 1}
        paragraphs = reply["outlook"] if place == "outlook" else reply["sections"][0]["paragraphs"]
        paragraphs[0]["table"] = [{"columns": ["What to do"], "rows": [{"label": "A new team", "cells": [cell]}]}]

    small_desk.edits = trusting(write=advises)

    assert ("37 seats" in texts(await small_desk.run(SEATS))) == kept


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
