"""What code, not a model, says about a report. All of it is plain text, to be escaped by whoever shows it."""

from pathlib import Path

from pipeline.report.wording.catalogue import Catalogue
from pipeline.values.report import Counts, Gap, LeftOut
from pipeline.values.source import Passage
from pipeline.values.usage import Usage

__all__ = [
    "WORDING",
    "Catalogue",
    "counts_text",
    "gap_text",
    "is_missed",
    "left_out_text",
    "place_text",
    "usage_text",
]

WORDING = Catalogue(Path(__file__).parent)


def gap_text(gap: Gap, language: str) -> str:
    """A sentence on what the report cannot say and why, then one on what was searched."""
    form = "named" if gap.subject else "bare"
    sentence = WORDING.text(f"gap.{gap.reason}.{form}", language, subject=gap.subject)
    for each in gap.left_out:
        sentence = WORDING.text("gap.and", language, gap=sentence, more=left_out_text(each, language))
    if not gap.searched:
        return sentence
    queries = [WORDING.text("quoted", language, text=query) for query in dict.fromkeys(gap.searched)]
    return WORDING.text("gap.searched", language, gap=sentence, queries=WORDING.text("and", language).join(queries))


def is_missed(left_out: LeftOut) -> bool:
    """Whether the research missed it. Of an unreadable file or link, people are told when they offer it."""
    return f"missed.{left_out.cause}" in WORDING


def left_out_text(left_out: LeftOut, language: str) -> str:
    """A report from a later release may give a cause that has no wording here."""
    if is_missed(left_out):
        return WORDING.text(f"missed.{left_out.cause}", language, name=left_out.name)
    key = f"unread.{left_out.cause}"
    cause = WORDING.text(key if key in WORDING else "unread.unknown", language)
    return WORDING.text("limits.left_out", language, name=left_out.name, cause=cause)


def counts_text(counts: Counts, language: str) -> str:
    return WORDING.text("counts", language, **counts.model_dump())


def usage_text(usage: Usage, language: str) -> str:
    """Tokens, searches and cost. A part of the cost would pass for the whole, so it is all or none."""
    if usage.unpriced_tokens:
        cost = WORDING.text("usage.unpriced", language)
    elif 0 < usage.cost < 0.01:
        cost = WORDING.text("usage.under_a_cent", language)
    else:
        cost = WORDING.text("usage.cost", language, dollars=usage.cost)
    tokens = WORDING.text("usage.tokens", language, count=usage.tokens)
    searches = WORDING.text("usage.searches", language, count=usage.searches)
    return " · ".join([tokens, searches, cost])


def place_text(passage: Passage, language: str) -> str:
    """The page or sheet of an attached file. Empty for a passage that has neither."""
    if passage.locator is None:
        return ""
    names = passage.locator.names
    listed = WORDING.text("and", language).join(names)
    return WORDING.text(f"place.{passage.locator.unit}", language, name=listed, count=len(names))
