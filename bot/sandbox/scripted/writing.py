"""Replies for a chapter, and for short answers: sentences of the pages, put in order."""

import re
from itertools import groupby

from bot.sandbox.calls import Json
from bot.sandbox.scripted.language import of_text
from bot.sandbox.scripted.prompt import Prompt, Shown
from bot.sandbox.scripted.questions import key_terms
from bot.sandbox.scripted.sentences import ADVICE, DISSENT, in_own_language, reworded, sentences_of, statement
from pipeline.sources.formulas import formulas_in

_FIRST_WORD = re.compile(r"^[A-Z][a-z]*(?=[ ,])")
_ASIDE = re.compile(r"\s*[(（][^()（）]*[)）]$")


def write(prompt: Prompt) -> Json:
    planned = groupby(prompt.lines("findings"), lambda finding: finding["section"])
    sections = [_section(list(findings), prompt) for _, findings in planned]
    if prompt.line("findings")["section"] == 1:
        spoil(sections[0]["paragraphs"][0]["statements"], prompt)
    return {"sections": sections, **_close(prompt)}


def _section(findings: list[Json], prompt: Prompt) -> Json:
    """One source's sentences, under its own title and headings."""
    statements = sorted(_stated(findings, prompt), key=lambda each: _place(each, prompt))
    first = passage_of(statements[0], prompt)
    title = first.heading if first.source.get("standing") == "competitor" else first.source.get("title", "")
    title = _ASIDE.sub("", title)[:150]
    runs = [(name, list(run)) for name, run in groupby(statements, lambda each: passage_of(each, prompt).heading)]
    for each in statements:
        if formulas_in(passage_of(each, prompt).text) and not any("show" in other for other in statements):
            each["show"] = each["passages"][0]
    samples = (each for each in prompt.passages.values() if each.source is first.source and each.form == "code")
    if sample := next((each for each in samples if each.heading == runs[0][0] and len(each.text) < 800), None):
        runs[0][1][-1].setdefault("show", sample.label)
    paragraphs: list[Json] = [
        {"subheading": name[:150] if len(runs) > 1 and name != title else "", "statements": run} for name, run in runs
    ]
    *_, last = cited = [prompt.passages[label] for label in findings[0]["passages"]]
    if last.form == "table" and (last.is_computed or len(cited) > 1):
        paragraphs[-1]["table"] = [_table(last, prompt)]
    return {"heading": title, "paragraphs": paragraphs}


def _table(source: Shown, prompt: Prompt) -> Json:
    (corner, *columns), *rows = source.rows
    is_foreign = of_text(source.text) != prompt.language

    def cell(text: str, column: int) -> Json:
        return statement(reworded(text, source.label, prompt) if is_foreign else text, [source.label], column=column)

    return {
        "caption": source.heading,
        "corner": corner,
        "columns": columns,
        "rows": [
            {"label": label, "cells": [cell(text, at) for at, text in enumerate(cells, 1)]} for label, *cells in rows
        ],
        "chart": "bar",
    }


def _close(prompt: Prompt) -> Json:
    """Sentences that the findings left over, if there are any."""
    found = _stated(prompt.lines("findings"), prompt)
    sentences = in_own_language(sentences_of(list(prompt.passages.values())), prompt)
    spare = [statement(each.worded(prompt), [each.passage.label]) for each in sentences]
    ranked = [*(each for each in spare if each["text"] not in {it["text"] for it in found}), *reversed(found)]
    ranked = [each for each in ranked if passage_of(each, prompt).source.get("standing") != "competitor"] or ranked
    advice = next((each for each in ranked if ADVICE.search(each["text"])), ranked[-1])
    insight = next((each for each in ranked if each is not advice), advice)
    return {
        "insights": [led(inferred(insight, prompt), prompt)],
        "outlook": [{"statements": [advised(advice, prompt)]}],
    }


def follow_up(prompt: Prompt) -> Json:
    asked = key_terms(prompt.line("message").get("text", ""))
    new = asked - key_terms(prompt.subject) or asked
    return _answer(asked, new, len(new) / 2, prompt)


def quick_answer(prompt: Prompt) -> Json:
    asked = key_terms(prompt.subject)
    return _answer(asked, asked, min(len(asked), max(len(asked) / 3, 2)), prompt)


def passage_of(written: Json, prompt: Prompt) -> Shown:
    return prompt.passages[written["passages"][0]]


def led(written: Json, prompt: Prompt) -> Json:
    """A summary's prompt has no headings, so there the lead is left empty."""
    return {**written, "lead": passage_of(written, prompt).heading[:100]}


def inferred(written: Json, prompt: Prompt, opening: str = "inference") -> Json:
    text = written["text"]
    if prompt.language == "en" and (word := _FIRST_WORD.match(text)) and not prompt.has_name(word[0]):
        text = text[0].lower() + text[1:]
    return {**written, "text": prompt.say(opening) + text, "inference": True}


def advised(written: Json, prompt: Prompt) -> Json:
    """A sentence that gives no advice of its own is offered as a reminder."""
    return inferred(written, prompt, "inference" if ADVICE.search(written["text"]) else "reminder")


def spoil(statements: list[Json], prompt: Prompt) -> None:
    if prompt.flawed and statements:
        statements[0] = {**statements[0], "text": statements[0]["text"] + prompt.say("flaw")}


def _answer(asked: set[str], needed: set[str], enough: float, prompt: Prompt) -> Json:
    sentences = [each for each in sentences_of(list(prompt.passages.values())) if len(needed & each.terms) >= enough]
    ranked = sorted(in_own_language(sentences, prompt), key=lambda each: -each.worth(asked))
    best = ranked[: 5 if ranked and ranked[0].passage.is_computed else 3]
    answer = [statement(each.worded(prompt), [each.passage.label]) for each in best]
    spoil(answer, prompt)
    return {"sufficient": bool(answer), "answer": answer, "caveat": []}


def _stated(findings: list[Json], prompt: Prompt) -> list[Json]:
    return [
        statement(
            reworded(each["point"], each["passages"][0], prompt),
            each["passages"][:1],
            disputed=bool(DISSENT.search(each["point"])),
        )
        for each in findings
    ]


def _place(written: Json, prompt: Prompt) -> tuple[int, int]:
    passage = passage_of(written, prompt)
    return list(prompt.passages).index(passage.label), passage.text.find(written["text"][:20])
