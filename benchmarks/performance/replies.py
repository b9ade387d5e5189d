"""Replies that give Footnote as much work as a capable model's do. The sandbox's own would make a far shorter report.

The numbers of findings, statements, cells and citations are those of such a model's reports. The words are the pages'.
"""

import re
from collections.abc import Callable, Iterator
from itertools import cycle, islice

from bot.sandbox.calls import Json
from bot.sandbox.scripted import aspects, summarising
from bot.sandbox.scripted.prompt import Prompt
from bot.sandbox.scripted.questions import key_terms
from bot.sandbox.scripted.sentences import Sentence, in_own_language, sentences_of, statement
from bot.sandbox.scripted.writing import spoil

_WORDS_A_STATEMENT = 45
_STATEMENTS_A_PARAGRAPH = 3
_SOURCES_NOTED = 7
_DUG_SOURCES_CITED = 4
_MAY_BREAK_A_RULE = re.compile(r"[$€£¥元\"“”\\]|```|\b(?:latest|current|newest)\b|最新|当前", re.IGNORECASE)


def rate(prompt: Prompt) -> Json:
    """No source is rated low, so that all are read."""
    return {"ratings": [_rating(line) for line in prompt.lines("sources") if "source" in line]}


def reflect(prompt: Prompt) -> Json:
    """It asks for as many further searches as it may."""
    ranked = _ranked(prompt)
    noted = list(_best_by(ranked, _source).values())[:_SOURCES_NOTED]
    return {
        "sources": [
            {"source": _source(each), "establishes": _short(each.text, 50), "passages": [each.passage.label]}
            for each in noted
        ],
        "key_points": [{"point": _short(each.text, 50), "why": prompt.say("why")} for each in noted[:3]],
        "missing": [
            {"source": _source(each), "detail": _short(each.text, 60)}
            for each in ranked[-prompt.line("limits")["missing"] :]
        ],
    }


def dig(prompt: Prompt) -> Json:
    """The detail alone. With the question's words, a search would find only the pages that are known already."""
    return {"queries": [line["detail"] for line in prompt.lines("details")]}


def integrate(prompt: Prompt) -> Json:
    """Every section that is allowed. Some findings are from what digging found."""
    limits, ranked = prompt.line("limits"), _ranked(prompt)
    dug = _best_by([each for each in ranked if "found_for" in each.passage.source], _source)
    cited = list(dug.values())[:_DUG_SOURCES_CITED]
    others = _best_by([each for each in ranked if _source(each) not in dug], lambda each: each.passage.label)
    chosen = [*list(others.values())[: limits["findings"] - len(cited)], *cited]
    findings = [{"point": _short(each.text, 70), "passages": _cites(each, prompt)} for each in chosen]
    count, topic = min(limits["sections"], len(findings)), prompt.line("subtopic")["topic"]
    sections = [{"subject": _short(chosen[at].text, 40), "findings": findings[at::count][:6]} for at in range(count)]
    return {
        "ratings": [_rating(each.passage.source) for each in cited],
        "sections": sections,
        "open_questions": [prompt.say(key, topic=topic.lower()) for key in ("detail", "research_question")],
    }


def write(prompt: Prompt) -> Json:
    """The first two sections have a table."""
    limits, statements = prompt.line("limits"), _statements(prompt)
    numbers = list(dict.fromkeys(finding["section"] for finding in prompt.lines("findings")))
    words = (limits.get("words") or limits["characters"] / 2) / len(numbers)
    sections = []
    for number in numbers:
        own = list(islice(statements, max(round(words / _WORDS_A_STATEMENT), 2)))
        heading = _short(own[-1]["text"], 50)
        if number == 1:
            spoil(own, prompt)
        starts = range(0, len(own), _STATEMENTS_A_PARAGRAPH)
        paragraphs: list[Json] = [{"statements": own[at : at + _STATEMENTS_A_PARAGRAPH]} for at in starts]
        paragraphs[-1]["table"] = [_table(statements, prompt, columns=2)] if number <= 2 else []
        sections.append({"heading": heading, "paragraphs": paragraphs})
    insights = _inferences(statements, limits["insights"])
    return {"sections": sections, "insights": insights, "outlook": [{"statements": _inferences(statements, 2)}]}


def summarise(prompt: Prompt) -> Json:
    return _answer(_checked(prompt), prompt)


def overview(prompt: Prompt) -> Json:
    return _table(_checked(prompt), prompt, columns=4)


def advise(prompt: Prompt) -> Json:
    return {"recommendation": _inferences(islice(_checked(prompt), 5, None), 5)}


def review(prompt: Prompt) -> Json:
    reviewed = summarising.review(prompt)
    return {**reviewed, "repeats": reviewed["repeats"][:3]}


def short_answer(prompt: Prompt) -> Json:
    return _answer(_statements(prompt), prompt)


def verify(prompt: Prompt) -> Json:
    """Only the false figure is refused. As the prompt asks, a pass comes without a reason."""
    refusal = {"ruling": "partial", "reason": prompt.say("partial")}
    return {
        "verdicts": [
            {"statement": line["statement"], "ruling": "supported", "passages": line["cites"][:2]}
            | (refusal if is_flawed(line, prompt) else {})
            for line in prompt.lines("statements")
        ]
    }


def is_flawed(line: Json, prompt: Prompt) -> bool:
    return prompt.say("flaw").strip() in line.get("text", "")


BY_TASK: dict[str, Callable[[Prompt], Json]] = {
    **{each.__name__: each for each in (rate, reflect, dig, integrate, write, verify)},
    **{each.__name__: each for each in (summarise, overview, advise, review)},
    "quick_answer": short_answer,
    "follow_up": short_answer,
}


def _ranked(prompt: Prompt) -> list[Sentence]:
    """The sentences shown, by how much they bear on the question and the subtopic."""
    wanted = key_terms(prompt.subject) | aspects.terms_of(prompt.line("subtopic").get("topic", ""))
    found = in_own_language(sentences_of(list(prompt.passages.values())), prompt)
    safe = [each for each in found if not _MAY_BREAK_A_RULE.search(each.text)]
    whole = [Sentence(_short(each.text, 200), each) for each in prompt.passages.values()]
    return sorted(safe or found or whole, key=lambda each: -each.worth(wanted))


def _best_by(ranked: list[Sentence], key: Callable[[Sentence], str]) -> dict[str, Sentence]:
    best: dict[str, Sentence] = {}
    for each in ranked:
        best.setdefault(key(each), each)
    return best


def _source(sentence: Sentence) -> str:
    return sentence.passage.source["source"]


def _rating(source: Json) -> Json:
    levels = dict.fromkeys(("match", "coverage", "novelty", "overall"), "high")
    return {"source": source["source"], "publisher": source.get("site", "")[:100], **levels}


def _cites(sentence: Sentence, prompt: Prompt) -> list[str]:
    """Its own passage, and another of the same page."""
    own = sentence.passage
    others = (each.label for each in prompt.passages.values() if each.source is own.source and each is not own)
    return [own.label, *islice(others, 1)]


def _statements(prompt: Prompt) -> Iterator[Json]:
    return cycle(statement(each.text, _cites(each, prompt)) for each in _ranked(prompt))


def _checked(prompt: Prompt) -> Iterator[Json]:
    """The chapters' statements, for the summary."""
    lines = [line for line in prompt.lines("checked") if "text" in line]
    return cycle(statement(line["text"], line["passages"]) for line in lines if not line.get("about"))


def _inferences(statements: Iterator[Json], count: int) -> list[Json]:
    return [{**each, "inference": True} for each in islice(statements, count)]


def _answer(statements: Iterator[Json], prompt: Prompt) -> Json:
    *answer, caveat = islice(statements, 5)
    spoil(answer, prompt)
    return {"answer": answer, "caveat": [caveat]}


def _table(statements: Iterator[Json], prompt: Prompt, columns: int) -> Json:
    names = [aspect.name(prompt.language) for aspect in aspects.ALL]
    rows = [
        {
            "label": label,
            "cells": [
                {**each, "text": _short(each["text"], 40), "column": at}
                for at, each in enumerate(islice(statements, columns), 1)
            ],
        }
        for label in [line["label"] for line in prompt.lines("rows")] or names[-3:]
    ]
    return {"caption": prompt.say("evidence"), "columns": names[:columns], "rows": rows}


def _short(text: str, characters: int) -> str:
    """Cut between words, where the language has spaces."""
    return text if len(text) <= characters else text[:characters].rpartition(" ")[0] or text[:characters]
