"""The sentences of the passages in a prompt, and which of them bear on the question."""

import re
from dataclasses import dataclass
from functools import cached_property
from math import ceil

from bot.sandbox.calls import Json
from bot.sandbox.scripted import language
from bot.sandbox.scripted.prompt import Prompt, Shown
from pipeline.sources.terms import terms

ADVICE = re.compile(r"\b(?:should|suits|is worth|recommend)|建议|应该|适合|值得", re.IGNORECASE)
DISSENT = re.compile(r", not the \d|而不是\s*\d")
_BREAK = re.compile(r"(?<=[.!?])(?<![ .][A-Z]\.)\s+(?=[A-Z0-9\"“])|(?<=[。！？])|\n+")
_LINK = re.compile(r"!?\[([^\]]*)\]\([^)]*\)")
_MARKUP = re.compile(r"^\s*(?:[-*>]|\d+\.)\s+|\*\*|\[\d+\]")
_UNFIT = re.compile(
    r"^(?:This|That|These|Those|It|They|We|Most of those|At that|Here|However|本文|这|它)(?![a-z])"
    r"|https?://|\b(?:competes with|ran the same|collected|compared the)\b|^Sample page|^示例页面|[|<{]|^[a-z#]"
)
_PRICE = re.compile(r"[$€£¥]\s?\d|\d\s?万?(?:USD|EUR|dollars|euros|[美欧]?元)|(?:latest|current) version|最新版本")


@dataclass(frozen=True)
class Sentence:
    text: str
    passage: Shown

    @cached_property
    def terms(self) -> set[str]:
        return set(terms(self.text))

    def worth(self, wanted: set[str]) -> int:
        """A figure counts for a sentence, and a stake against it."""
        is_partisan = self.passage.source.get("standing") == "competitor"
        return len(wanted & self.terms) + any(map(str.isdigit, self.terms)) - 3 * is_partisan

    def worded(self, prompt: Prompt) -> str:
        """With the attribution and the date that the evidence rules ask for."""
        source, text = self.passage.source, self.text
        if "date" in source and _PRICE.search(text) and not re.search(r"20\d\d", text):
            text = text[:-1] + prompt.say("as_of", date=source["date"]) + text[-1]
        if source.get("standing") == "competitor":
            return prompt.say("competitor", site=source["site"]) + text
        if language.of_text(text) != prompt.language:
            return language.according_to(source["site"], prompt.language) + text
        return text


def sentences_of(passages: list[Shown]) -> list[Sentence]:
    """Those that can stand alone."""
    found: dict[str, Sentence] = {}
    for passage in (each for each in passages if each.form == "prose"):
        for piece in _BREAK.split(passage.text):
            text = " ".join(_MARKUP.sub("", _LINK.sub(r"\1", piece)).split())
            if len(text.encode()) >= 25 and len(text) <= 500 and text[-1] in ".。" and not _UNFIT.search(text):
                found.setdefault(text, Sentence(text, passage))
    for passage in (each for each in passages if each.is_computed and len(each.rows[0]) == 2):
        (group, total), *rows = passage.rows
        for label, value in filter(all, rows):
            said = {"group": group, "total": total, "label": label, "value": value}
            text = language.PHRASES.text("result", language.of_text(total), **said)
            found.setdefault(text, Sentence(text, passage))
    return list(found.values())


def matched(passage: Shown, wanted: set[str]) -> int:
    return len(wanted.intersection(terms(f"{passage.source.get('title', '')} {passage.under} {passage.text}")))


def relevant_sources(prompt: Prompt, wanted: set[str]) -> dict[str, int]:
    """By label, how many of the wanted terms its best passage has, for each source that has enough of them."""
    best: dict[str, int] = {}
    enough = min(len(wanted), 4, max(2, ceil(len(wanted) / 3)))
    for passage in prompt.passages.values():
        count, label = matched(passage, wanted), passage.source["source"]
        if count >= (1 if passage.source.get("attached") else max(enough, 1)):
            best[label] = max(best.get(label, 0), count)
    return best


def in_own_language(sentences: list[Sentence], prompt: Prompt) -> list[Sentence]:
    """The others too, if there are none. The team's own files always count."""
    own = [each for each in sentences if language.of_text(each.text) == prompt.language]
    return [each for each in sentences if not own or each in own or each.passage.source.get("attached")]


def reworded(text: str, label: str, prompt: Prompt) -> str:
    """An earlier stage's sentence, which an edition may want in another language."""
    opening = language.according_to(prompt.passages[label].source["site"], prompt.language)
    return text if language.of_text(text) == prompt.language or prompt.language == "en" else opening + text


def statement(text: str, passages: list[str], **marks: object) -> Json:
    return {"text": text, "passages": passages[:6], **marks}
