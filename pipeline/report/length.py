"""How long each part of a report should be. Lengths are in words, which for Chinese are worked out from characters."""

import re
from math import ceil

from pipeline.report.wording.catalogue import primary
from pipeline.values.brief import Brief
from pipeline.values.outline import Outline, Priority, Subtopic

TOLERANCE = 0.25
_CHARACTERS_A_WORD = 2
_IDEOGRAPH = "\u3040-\u30ff\u3400-\u9fff"
_UNIT = re.compile(rf"[{_IDEOGRAPH}]|[^\s{_IDEOGRAPH}]*[^\W{_IDEOGRAPH}][^\s{_IDEOGRAPH}]*")
_CHARACTER = re.compile(f"[{_IDEOGRAPH}]")
_LINK_TARGET = re.compile(r"\]\([^\s()]{0,2000}+")
_PIECES_A_WORD = 3
_LONGEST_WORD = 40
_WEIGHTS: dict[Priority, float] = {"high": 3, "medium": 2.3, "low": 1.5}
_ALL_CHAPTERS = {"quick": 0, "brief": 1_800, "standard": 3_800, "thorough": 7_500}
_ONE_CHAPTER = {"quick": 0, "brief": 500, "standard": 1_050, "thorough": 2_600}
_CHAPTER_ON_A_FACT = 450
_SHORTEST_CHAPTER = 120
_SUMMARY = 500
_SUMMARY_ON_A_FACT = 150
_LONGEST_SUMMARY_ALONE = 900


def size_of(text: str) -> int:
    """As a word processor counts: each word is one, and so is each Chinese character."""
    return len(_UNIT.findall(text))


def words_in(text: str) -> int:
    """Of anyone's text, in which the targets of links do not count. What is not made of words counts by its size."""
    spaced, characters = _CHARACTER.subn(" ", _LINK_TARGET.sub("] ", text))
    pieces = spaced.split()
    words = sum(any(map(str.isalnum, piece)) for piece in pieces) + ceil(characters / _CHARACTERS_A_WORD)
    return max(words, len(pieces) // _PIECES_A_WORD, len(text) // _LONGEST_WORD)


def in_own_unit(words: float, language: str) -> dict[str, int]:
    """A length as a prompt gives it."""
    return {"characters" if _by_character(language) else "words": round(words * _scale(language))}


def stands_alone(outline: Outline, brief: Brief) -> bool:
    """Whether the report prints its summary and no chapter."""
    if stated := _stated(outline, brief):
        return stated <= _LONGEST_SUMMARY_ALONE
    return outline.shape.length in ("quick", "brief")


def summary_words(outline: Outline, brief: Brief) -> float:
    if stated := _stated(outline, brief):
        return stated if stands_alone(outline, brief) else min(stated / 4, _SUMMARY)
    return _SUMMARY_ON_A_FACT if brief.kind == "fact" else _SUMMARY


def chapter_words(topic: Subtopic, outline: Outline, brief: Brief) -> float:
    """Chapters that are not printed are still written, as the checked material for the summary."""
    share = _WEIGHTS[topic.priority] / sum(_WEIGHTS[each.priority] for each in outline.sub_topics)
    length = "brief" if stands_alone(outline, brief) else outline.shape.length
    if (stated := _stated(outline, brief)) and length != "brief":
        return max((stated - summary_words(outline, brief)) * share, _SHORTEST_CHAPTER)
    most = _CHAPTER_ON_A_FACT if brief.kind == "fact" and length != "thorough" else _ONE_CHAPTER[length]
    return min(_ALL_CHAPTERS[length] * share, most)


def _stated(outline: Outline, brief: Brief) -> float:
    return outline.shape.size / _scale(brief.language)


def _scale(language: str) -> float:
    return _CHARACTERS_A_WORD if _by_character(language) else 1


def _by_character(language: str) -> bool:
    return primary(language) in ("zh", "ja")
