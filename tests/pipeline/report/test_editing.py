"""A report says each thing once, and at the length that was asked for."""

from itertools import count

import pytest

from pipeline.report.editing import size_of_report, within
from pipeline.report.length import size_of
from pipeline.report.tree import blocks_in, statements_in
from pipeline.values.report import Summary
from pipeline.values.shape import Shape
from tests.pipeline.desk import statements
from tests.pipeline.edits import closes, says, trusting, writes
from tests.pipeline.pages import PRICE, SEATS
from tests.pipeline.report.render.readers import markdown

SEATS_IN_CHINESE = "vendor seat 的 charge 是多少？"


def said(chapter):
    return [each.text for each in statements_in(chapter.sections)]


async def test_what_two_chapters_both_say_is_said_once_and_each_keeps_its_insights_and_outlook(small_desk):
    def repeats(reply, prompt):
        own = says(f"{prompt.line('subtopic')['topic']} matters.")
        writes([own, says(PRICE, on=PRICE)])(reply, prompt)
        closes(reply, "The same insights.", "The same outlook.")

    small_desk.edits = trusting(write=repeats)

    first, second = (await small_desk.run(SEATS, "Acme", "Birch")).chapters

    assert said(first) == ["Acme matters.", PRICE, "The same insights.", "The same outlook."]
    assert said(second) == ["Birch matters.", "The same insights.", "The same outlook."]


async def test_a_sentence_that_two_sections_of_a_chapter_have_word_for_word_stays_in_one(small_desk):
    def repeats(reply, prompt):
        texts = ([says(f"Part {name}.")(prompt), says("Seats add up.")(prompt)] for name in "AB")
        reply["sections"] = [{"heading": "", "paragraphs": [{"statements": each}]} for each in texts]

    small_desk.edits = trusting(write=repeats)

    (chapter,) = (await small_desk.run(SEATS, kind="exploration")).chapters

    assert said(chapter)[:-2] == ["Part A.", "Seats add up.", "Part B."]


async def test_a_model_that_calls_everything_a_repeat_cannot_empty_a_section(small_desk):
    def drops_all(reply, prompt):
        numbers = [line["n"] for line in prompt.lines("checked") if "n" in line]
        reply["repeats"] = [{"drop": n, "keep": numbers[-1]} for n in [*numbers, 0, 999]]

    whole = (await small_desk.run(SEATS)).chapters[0]
    small_desk.edits["review"] = drops_all

    (cut,) = (await small_desk.reissue()).chapters

    assert [section.role for section in cut.sections] == ["finding", "insights", "outlook"]
    assert len(said(whole)) / 2 <= len(said(cut)) < len(said(whole))


async def test_a_sample_that_an_earlier_chapter_printed_is_left_out_with_its_lead_in(small_desk):
    def shows(reply, prompt):
        topic = prompt.line("subtopic")["topic"]
        return writes([says(f"{topic} matters."), says(f"{topic} uses:", showing="acme seats add")])(reply, prompt)

    small_desk.edits = trusting(write=shows)

    first, second = (await small_desk.run(SEATS, "Ordering", "Command")).chapters

    assert [block.type for block in blocks_in(first.sections[:1])] == ["paragraph", "quotation"]
    assert [block.type for block in blocks_in(second.sections[:1])] == ["paragraph"]
    assert "Command uses:" not in said(second)


async def test_a_brief_report_is_its_summary_alone(small_desk):
    report = await small_desk.report(f"{SEATS} Keep it brief.")

    assert (report.shape.length, report.chapters, bool(report.summary.answer)) == ("brief", [], True)


def writing_at_length(factor):
    """Edits by which each writer gives `factor` times the length that it is asked for."""
    serial = count()

    def filler(prompt, most):
        limits = prompt.line("limits")
        unit, wanted = ("字", limits["characters"]) if "characters" in limits else ("word ", limits["words"])
        each = round(wanted * factor / most) - 1
        names = ("".join("abcdefghij"[int(digit)] for digit in str(next(serial))) for _ in range(most))
        return [{"text": f"{unit * each}x{name}.", "passages": ["P1"]} for name in names]

    def chapter(_, prompt):
        insight, outlook, *written = filler(prompt, 26)
        paragraphs = [{"statements": written[:12]}, {"statements": written[12:]}]
        sections = [{"heading": "", "paragraphs": paragraphs}]
        return {"sections": sections, "insights": [insight], "outlook": [{"statements": [outlook]}]}

    def table(_, prompt):
        cells = [{**each, "column": at} for at, each in enumerate(filler(prompt, 4), 1)]
        return {"columns": list("ABCD"), "rows": [{"label": "Acme", "cells": cells}]}

    return trusting(
        write=chapter,
        summarise=lambda _, prompt: {"answer": filler(prompt, 5), "caveat": []},
        advise=lambda _, prompt: {"recommendation": filler(prompt, 8)},
        overview=table,
    )


@pytest.mark.parametrize("factor", [1, 1.6])
@pytest.mark.parametrize(
    ("question", "size"),
    [(SEATS, 150), (SEATS, 600), (SEATS, 1_400), (SEATS_IN_CHINESE, 800), (SEATS_IN_CHINESE, 2_400)],
)
async def test_a_stated_length_is_met_within_a_quarter_though_writers_run_over(small_desk, question, size, factor):
    small_desk.edits = writing_at_length(factor)

    report = await small_desk.run(question, shape=Shape(size=size))

    assert 0.75 * size <= sum(size_of(each.text) for each in statements(report)) <= 1.25 * size
    assert not report.short_of_length


@pytest.mark.parametrize(
    ("question", "admission"),
    [(f"{SEATS} In about 2,000 words.", "shorter than was asked for"), (f"{SEATS_IN_CHINESE}约2000字", "篇幅")],
)
async def test_a_report_that_falls_short_of_a_stated_length_says_so(small_desk, question, admission):
    report = await small_desk.report(question)

    assert size_of_report(report.summary, report.chapters) < report.shape.size * 0.75 == 1_500
    assert admission in await markdown(report)


@pytest.mark.parametrize(("text", "size"), [("It's $4, or so — no more.", 6), ("每秒 4000 个 SQLite 任务。", 7)])
def test_length_is_counted_in_words_and_chinese_characters(text, size):
    assert size_of(text) == size


async def test_a_list_that_is_cut_for_length_takes_its_lead_in_along(small_desk):
    small_desk.edits = trusting(write=writes([says(PRICE), says("The steps are:")], (says("Go on. " * 99),)))
    chapters = (await small_desk.run(SEATS)).chapters

    _, (chapter,) = within(100, Summary(answer=[]), chapters, set())

    assert said(chapter)[:-2] == [PRICE]
