"""Replies for a watch's visit, by which words and figures differ between two sentences."""

import re

from bot.sandbox.calls import Json
from bot.sandbox.scripted.prompt import Prompt, Shown
from bot.sandbox.scripted.questions import key_terms, keywords
from bot.sandbox.scripted.sentences import Sentence, in_own_language, sentences_of, statement
from pipeline.sources.terms import terms
from pipeline.sources.versions import likeness

_WITHDRAWN = re.compile(r"no longer|withdrawn|discontinued|不再|已停止|已下线", re.IGNORECASE)
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_ALIKE = 0.3


def queries(prompt: Prompt) -> Json:
    return {"queries": [keywords(prompt.subject) or prompt.subject]}


def compare(prompt: Prompt) -> Json:
    earlier = {line["earlier"]: line["text"] for line in prompt.lines("earlier")}
    groups: dict[tuple[str, str], Json] = {}
    for line in prompt.lines("statements"):
        pieces = [it for number in line["rested_on"] for it in _pieces(Shown("", earlier[number], "", "prose", {}))]
        said = f"{line.get('about', '')} {line['text']}"
        old = max(pieces, key=lambda each: likeness(said, each.text))
        passages = [prompt.passages[label] for label in line["now_see"]]
        new = max((it for each in passages for it in _pieces(each)), key=lambda each: likeness(old.text, each.text))
        lost = set(_FIGURE.findall(old.text)) - set(_FIGURE.findall(new.text))
        if _WITHDRAWN.search(new.text) and not _WITHDRAWN.search(old.text):
            kind, key = "changed", new.text
        elif likeness(old.text, new.text) < _ALIKE:
            kind, key = "dropped", old.text
        else:
            kind, key = ("changed", " ".join(sorted(lost))) if lost & set(_FIGURE.findall(said)) else ("same", "")
        group = groups.setdefault((kind, key), {"statements": [], "kind": kind})
        group["statements"].append(line["statement"])
        if kind == "changed" and ("now" not in group or new.passage.form == "prose"):
            group["now"] = [statement(new.worded(prompt), [new.passage.label])]
    return {"differences": list(groups.values())}


def news(prompt: Prompt) -> Json:
    """Of each source, the sentence that bears most on the question, unless something like it was there before."""
    earlier = [it for line in prompt.lines("earlier") for it in _pieces(Shown("", line["was"], "", "prose", {}))]
    known, asked = [line["text"] for line in prompt.lines("known")], key_terms(prompt.subject)
    best: dict[str, Sentence] = {}
    for each in in_own_language(sentences_of(list(prompt.passages.values())), prompt):
        is_known = any(_is_reworded(it.text, each.text) for it in earlier) or any(
            each.terms <= set(terms(text)) for text in known
        )
        source = each.passage.source["source"]
        if not is_known and len(asked & each.terms) > 1:
            best[source] = max(best.get(source, each), each, key=lambda it: it.worth(asked))
    return {"findings": [statement(each.worded(prompt), [each.passage.label]) for each in best.values()][:2]}


def _is_reworded(old: str, new: str) -> bool:
    alike = likeness(old, new) >= _ALIKE and set(_FIGURE.findall(old)) >= set(_FIGURE.findall(new))
    return alike and bool(_WITHDRAWN.search(old)) == bool(_WITHDRAWN.search(new))


def _pieces(passage: Shown) -> list[Sentence]:
    """Its sentences, or the rows of its table."""
    pieces = re.split(r"(?<=[.!?])\s+|(?<=[。！？])|\n+", passage.text)
    return [Sentence(text, passage) for piece in pieces if (text := " ".join(piece.replace("|", " ").split()))]
