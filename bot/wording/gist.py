"""The part of a passage that shows a change, so that nobody has to compare two paragraphs by eye."""

from itertools import groupby

from pipeline.report.render.passage import as_plain_text
from pipeline.report.render.text import sentences
from pipeline.sources.layout import SENTENCE_END
from pipeline.sources.versions import likeness
from pipeline.values.source import Passage

CHARACTERS = 300
"""Within so many it may have more than one sentence or row."""


def gist(passage: Passage, other: Passage | None, statement: str) -> str:
    """Its sentences or rows that `other` lacks, and of many those most like the statement. "…" marks what is cut."""
    pieces, shared = _pieces(passage), set(_pieces(other) if other else [])
    differing = [piece for piece in pieces if piece not in shared] or pieces
    kept: list[str] = []
    for piece in sorted(differing, key=lambda each: -likeness(each, statement)):
        if kept and len(piece) + sum(map(len, kept)) > CHARACTERS:
            break
        kept.append(piece)
    parts = [part for is_kept, run in groupby(pieces, kept.__contains__) for part in (run if is_kept else ["…"])]
    return sentences(parts) if passage.form == "prose" else "\n".join(parts)


def _pieces(passage: Passage) -> list[str]:
    text = as_plain_text(passage)
    if passage.form == "prose":
        text = SENTENCE_END.sub(lambda end: f"{end[0]}\n", text)
    return [line.strip() for line in text.split("\n") if line.strip()]
