"""Replies for the parts of the summary: the chapters' statements, picked by the words that they have."""

import re
from collections.abc import Callable

from bot.sandbox.calls import Json
from bot.sandbox.scripted import aspects
from bot.sandbox.scripted.editions import CHECKLIST, unmarked
from bot.sandbox.scripted.prompt import Prompt
from bot.sandbox.scripted.questions import key_terms
from bot.sandbox.scripted.sentences import ADVICE, DISSENT, reworded, statement
from bot.sandbox.scripted.writing import advised, passage_of, spoil
from pipeline.sources.terms import terms


def summarise(prompt: Prompt) -> Json:
    ranked = _ranked(prompt)
    answer = ranked[: 2 if prompt.line("brief")["kind"] == "fact" else 3]
    rest = ranked[len(answer) :]
    spoil(answer, prompt)
    return {"answer": answer, "caveat": _first(1, DISSENT.search, rest) or _first(1, _is_risk, rest)}


def overview(prompt: Prompt) -> Json:
    return _table(prompt.line("outline").get("criteria", []), prompt)


def advise(prompt: Prompt) -> Json:
    rest = _ranked(prompt)[3:]
    advice = _first(1, ADVICE.search, rest) or rest[:1]
    risks = _first(3, _is_risk, rest)[1:] if prompt.line("brief")["kind"] == "decision" else []
    return {"recommendation": [advised(each, prompt) for each in advice], "risks": risks}


def deliver_table(prompt: Prompt) -> Json:
    asked = prompt.line("deliverable")
    if asked["form"] != "verdicts":
        return _table(re.split(r", and |, | and |[、和与]", asked["name"]), prompt)
    rows = []
    for row in prompt.lines("rows"):
        words = key_terms(row["label"])
        bearing = (each for each in _ranked(prompt) if 3 * len(words & key_terms(each["text"])) >= 2 * len(words))
        rows.append({"row": row["row"], "cells": [{**each, "column": 1} for each in bearing][:1]})
    return {"columns": [prompt.say("evidence")], "rows": rows}


def deliver_text(prompt: Prompt) -> Json:
    name = prompt.line("deliverable")["name"]
    if CHECKLIST.fullmatch(name):
        return {"statements": [advised(each, prompt) for each in _ranked(prompt)[3:8]]}
    words = aspects.terms_of(name)
    return {"statements": _first(5, lambda text: words.intersection(terms(text)), _ranked(prompt))}


def review(prompt: Prompt) -> Json:
    """A repeat is the very same sentence, and a question is answered by any statement that shares a word with it."""
    statements = [line for line in prompt.lines("checked") if "n" in line]
    first = {line["text"]: line["n"] for line in reversed(statements)}
    coverage = []
    for question in prompt.lines("questions"):
        words = key_terms(question["text"]) | aspects.terms_of(question["text"])
        answers = [line["n"] for line in statements if words.intersection(terms(line["text"]))]
        coverage.append({"question": question["question"], "statements": answers[:3]})
    return {
        "repeats": [{"drop": it["n"], "keep": first[it["text"]]} for it in statements if it["n"] != first[it["text"]]],
        "coverage": coverage,
        "gaps": [line["gap"] for line in prompt.lines("open_questions")][:3],
    }


def _ranked(prompt: Prompt) -> list[Json]:
    """The statements of the chapters' running text, the most telling first."""
    wanted, options = key_terms(prompt.subject), prompt.line("outline").get("options", [])
    lines = [line for line in prompt.lines("checked") if "text" in line]
    lines = [
        line if line.get("about") else {**line, "text": reworded(line["text"], line["passages"][0], prompt)}
        for line in lines
    ]
    plain = [line for line in lines if not line.get("about") and not line.get("inference")] or lines
    by_text = {it["text"]: statement(it["text"], it["passages"], disputed=it.get("disputed", False)) for it in plain}

    def weight(each: Json) -> int:
        text = each["text"]
        telling = ADVICE.search(text) if prompt.line("brief")["kind"] == "decision" else re.search(r"\d", text)
        is_partisan = passage_of(each, prompt).source.get("standing") == "competitor"
        named = sum(_names(text, option) >= 0 for option in options)
        return len(wanted.intersection(terms(text))) + 5 * bool(telling) + named - 9 * is_partisan

    return sorted(by_text.values(), key=weight, reverse=True)


def _first(count: int, fits: Callable[[str], object], statements: list[Json]) -> list[Json]:
    return [each for each in statements if fits(each["text"])][:count]


def _is_risk(text: str) -> bool:
    return not aspects.RISKS.terms.isdisjoint(terms(text))


def _table(columns: list[str], prompt: Prompt) -> Json:
    options = [line["label"] for line in prompt.lines("rows")] or prompt.line("outline").get("options", [])
    ranked, rows = _ranked(prompt), []
    for option in options:
        about, cells = _about(option, options, ranked), []
        for number, column in enumerate(columns, 1):
            if fitting := [
                each for each in about if aspects.terms_of(unmarked(column)).intersection(terms(each["text"]))
            ]:
                cells.append({**fitting[0], "column": number})
                about.remove(fitting[0])
        rows.append({"label": option, "cells": cells})
    return {"columns": columns, "rows": rows}


def _about(option: str, options: list[str], statements: list[Json]) -> list[Json]:
    """Those that name the option, and first those that name no other before it."""

    def is_second(each: Json) -> bool:
        return any(0 <= _names(each["text"], other) < _names(each["text"], option) for other in options)

    return sorted((each for each in statements if _names(each["text"], option) >= 0), key=is_second)


def _names(text: str, option: str) -> int:
    return text.lower().find(unmarked(option).lower().removesuffix("s"))
