"""Replies for verifying and rewriting, by how many of a statement's words its passages have."""

import re

from bot.sandbox.calls import Json
from bot.sandbox.scripted.prompt import Prompt, Shown
from bot.sandbox.scripted.sentences import sentences_of, statement
from pipeline.sources.terms import terms

_OWN_WORDS = frozenset(
    terms("according competitor evidence keep mind laut 据 据竞争对手 称 截至 由此来看 需要留意 によると 에 따르면")
)
_SUPERSEDED = re.compile(r"(?:was|been) (?:replaced|removed|withdrawn)|已被.{0,20}取代|已弃用", re.IGNORECASE)


def verify(prompt: Prompt) -> Json:
    return {"verdicts": [_verdict(line, prompt) for line in prompt.lines("statements")]}


def rewrite(prompt: Prompt) -> Json:
    """The sentence of its passages that is most like the statement takes its place, if any is much like it."""
    rewrites = []
    for line in prompt.lines("flagged"):
        words = set(terms(line.get("text", "")))
        sentences = sentences_of([prompt.passages[label] for label in line["passages"]])
        best = max(sentences, key=lambda each: len(words & each.terms) / len(words | each.terms), default=None)
        if best and line["form"] != "heading" and 2 * len(words & best.terms) >= len(best.terms):
            mended = statement(best.worded(prompt), [best.passage.label], lead=line.get("lead", ""))
        else:
            mended = statement("", [])
        rewrites.append({"statement": line["statement"], **mended})
    return {"rewrites": rewrites}


def _verdict(line: Json, prompt: Prompt) -> Json:
    if line["form"] == "question":
        return {"statement": line["statement"], "ruling": "supported", "passages": []}
    if not prompt.question:
        return _on_a_text(line, prompt)
    cited = [prompt.passages[label] for label in line["cites"]]
    words = set(terms(line.get("text", ""))) - _OWN_WORDS
    known = {term for passage in cited for term in _terms(passage)} | set(terms(prompt.question))
    share = len(words & known) / len(words) if words else 1
    ruling = "supported" if share >= 0.9 else "partial" if share >= 0.5 else "unsupported"
    labels = [passage.label for passage in cited if not words.isdisjoint(_terms(passage))] or line["cites"]
    for passage in (prompt.passages[label] for label in line.get("see_also", [])):
        is_news = passage.source is cited[0].source and not _SUPERSEDED.search(line.get("text", ""))
        if is_news and any(_SUPERSEDED.search(s.text) and len(words & s.terms) > 1 for s in sentences_of([passage])):
            ruling, labels = "contradicted", [passage.label]
    return {"statement": line["statement"], "reason": prompt.say(ruling), "ruling": ruling, "passages": labels[:12]}


def _on_a_text(line: Json, prompt: Prompt) -> Json:
    """A check has no question. One passage must have a claim's words, and other figures among them contradict it."""
    shown = [prompt.passages[label] for label in [*line["cites"], *line.get("see_also", [])]]
    words = set(terms(line.get("text", "")))
    figures = {word for word in words if word.isdigit()}
    best = max(shown, key=lambda passage: len(words.intersection(_terms(passage))))
    share = 1 - len(words - _OWN_WORDS - set(_terms(best))) / len(words) if words else 0
    ruling = reason = "supported" if share >= 0.9 else "partial" if share >= 0.6 else "unsupported"
    alike = [each for each in sentences_of(shown) if len(words & each.terms) >= 0.6 * len(words | each.terms)]
    if alike and not any(figures <= each.terms for each in alike) and any(map(str.isdigit, alike[0].terms - words)):
        ruling, reason, best = "contradicted", "other_figure", alike[0].passage
    return {"statement": line["statement"], "reason": prompt.say(reason), "ruling": ruling, "passages": [best.label]}


def _terms(passage: Shown) -> list[str]:
    source = passage.source
    return terms(" ".join([passage.text, passage.under, *(source.get(key, "") for key in ("title", "site", "date"))]))
