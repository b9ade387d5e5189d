"""Replies for the stages that write: sentences of the pages, put in order."""

import re
from collections.abc import Callable
from itertools import groupby

from bot.sandbox.calls import Json
from bot.sandbox.scripted import aspects
from bot.sandbox.scripted.prompt import Prompt, Shown
from bot.sandbox.scripted.questions import key_terms
from bot.sandbox.scripted.sentences import in_own_language, sentences_of, statement
from pipeline.sources.terms import terms

_ADVICE = re.compile(r"\b(?:should|suits|is worth|recommend)|建议|应该|适合|值得", re.IGNORECASE)
_DISSENT = re.compile(r", not the \d|而不是\s*\d")
_ASIDE = re.compile(r"\s*[(（][^()（）]*[)）]$")
_THEMES = 4


def write(prompt: Prompt) -> Json:
    findings = prompt.lines("findings")[: prompt.line("limits")["statements"]]
    statements = [
        statement(each["point"], each["passages"], disputed=bool(_DISSENT.search(each["point"]))) for each in findings
    ]
    outlook = [each for each in statements[2:] if _ADVICE.search(each["text"])][:2]
    body = [each for each in statements if each not in outlook]
    by_source: dict[str, list[Json]] = {}
    for each in body:
        by_source.setdefault(_passage(each, prompt).source["source"], []).append(each)
    groups = list(by_source.values())
    # A source with one sentence to give makes a better insight than a section.
    lone = [group for group in groups[1:] if len(group) == 1][-2:] if len(body) > 2 else []
    themes = [_theme(group, prompt) for group in groups if group not in lone][:_THEMES]
    _spoil(themes[0]["parts"][0]["statements"], prompt)
    return {"main_findings": themes, "insights": [_led(group[0], prompt) for group in lone], "outlook": outlook}


def summarise(prompt: Prompt) -> Json:
    kind, outline, wanted = prompt.line("brief")["kind"], prompt.line("outline"), key_terms(prompt.subject)
    checked = {line["text"]: line for line in prompt.lines("checked")}
    unused = [statement(text, line["passages"], disputed=line.get("disputed", False)) for text, line in checked.items()]

    def weight(each: Json) -> int:
        telling = _ADVICE.search(each["text"]) if kind == "decision" else re.search(r"\d", each["text"])
        is_partisan = _passage(each, prompt).source.get("standing") == "competitor"
        named = sum(_names(each["text"], option) >= 0 for option in outline.get("options", []))
        return len(wanted.intersection(terms(each["text"]))) + 5 * bool(telling) + named - 9 * is_partisan

    def take(count: int, fits: Callable[[str], object] = bool) -> list[Json]:
        taken = [each for each in unused if fits(each["text"])][:count]
        unused[:] = [each for each in unused if each not in taken]
        return taken

    def is_risk(text: str) -> bool:
        return not aspects.RISKS.terms.isdisjoint(terms(text))

    unused.sort(key=weight, reverse=True)
    options = outline.get("options", [])
    cells = _cells(unused, options, outline.get("criteria", []))
    reply: Json = {"answer": take(2 if kind == "fact" else 3), "caveat": take(1, _DISSENT.search) or take(1, is_risk)}
    if kind == "exploration":
        reply["themes"] = [_led(each, prompt) for each in take(3)]
    if kind == "comparison":
        reply["cells"] = cells
    if kind in ("comparison", "decision"):
        reply["recommendation"] = [_inferred(each, prompt) for each in take(1, _ADVICE.search)]
    if kind == "decision":
        reply["risks"] = [_led(each, prompt) for each in take(2, is_risk)]
        reply["options"] = [{**each, "lead": name} for name in options for each in _about(name, options, unused)[:1]]
    _spoil(reply["answer"], prompt)
    return reply


def follow_up(prompt: Prompt) -> Json:
    asked = key_terms(prompt.line("message").get("text", ""))
    new = asked - key_terms(prompt.subject) or asked
    sentences = [each for each in sentences_of(list(prompt.passages.values())) if 2 * len(new & each.terms) >= len(new)]
    best = sorted(in_own_language(sentences, prompt), key=lambda each: -len(asked & each.terms))[:3]
    answer = [statement(each.worded(prompt), [each.passage.label]) for each in best]
    _spoil(answer, prompt)
    return {"sufficient": bool(answer), "answer": answer, "caveat": []}


def _passage(written: Json, prompt: Prompt) -> Shown:
    return prompt.passages[written["passages"][0]]


def _place(written: Json, prompt: Prompt) -> tuple[int, str, int]:
    """As near to the page's own order as a prompt shows it."""
    passage = _passage(written, prompt)
    return passage.under.count(" > "), passage.under, passage.text.find(written["text"][:20])


def _theme(statements: list[Json], prompt: Prompt) -> Json:
    """One source's sentences, under its own title and headings."""
    first = _passage(statements[0], prompt)
    title = first.heading if first.source.get("standing") == "competitor" else first.source.get("title", "")
    title = _ASIDE.sub("", title)[:150]
    ordered = sorted(statements, key=lambda each: _place(each, prompt))
    runs = [(name, list(run)) for name, run in groupby(ordered, lambda each: _passage(each, prompt).heading)][:3]
    parts: list[Json] = [
        {"subheading": name[:150] if len(runs) > 1 and name != title else "", "statements": run[:7]}
        for name, run in runs
    ]
    exhibits = (each for each in prompt.passages.values() if each.source is first.source and each.form != "prose")
    if shown := next((each for each in exhibits if each.heading == runs[0][0] and len(each.text) < 800), None):
        parts[0]["show"] = shown.label
    return {"heading": title, "parts": parts}


def _led(written: Json, prompt: Prompt) -> Json:
    """A summary's prompt has no headings, so there the lead is left empty."""
    return {**written, "lead": _passage(written, prompt).heading[:100]}


def _inferred(written: Json, prompt: Prompt) -> Json:
    text = re.sub(r"^(?:A|An|The|In|With|Teams)\b", lambda word: word[0].lower(), written["text"])
    return {**written, "text": prompt.say("inference") + text, "inference": True}


def _cells(statements: list[Json], options: list[str], criteria: list[str]) -> list[Json]:
    cells = []
    for row, option in enumerate(options, 1):
        about = _about(option, options, statements)
        for column, criterion in enumerate(criteria, 1):
            if fitting := [each for each in about if aspects.terms_of(criterion).intersection(terms(each["text"]))]:
                cells.append({**fitting[0], "option": row, "criterion": column})
                about.remove(fitting[0])
    return cells


def _about(option: str, options: list[str], statements: list[Json]) -> list[Json]:
    """Those that name the option, and first those that name no other before it."""

    def is_second(each: Json) -> bool:
        return any(0 <= _names(each["text"], other) < _names(each["text"], option) for other in options)

    return sorted((each for each in statements if _names(each["text"], option) >= 0), key=is_second)


def _names(text: str, option: str) -> int:
    return text.lower().find(option.lower().removesuffix("s"))


def _spoil(statements: list[Json], prompt: Prompt) -> None:
    if prompt.flawed and statements:
        statements[0] = {**statements[0], "text": statements[0]["text"] + prompt.say("flaw")}
