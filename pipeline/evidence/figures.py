"""The figure rule: a figure in a statement must be in its evidence."""

import re
import unicodedata
from collections.abc import Sequence

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def unsupported_figures(
    text: str, evidence: list[str], *, arithmetic: Sequence[str] = (), proposal: bool = False
) -> list[str]:
    """The figures in `text` that the evidence lacks, as written."""
    known = {_plain(number) for piece in evidence for number in _NUMBER.findall(piece)}
    return [] if proposal else [number for number in _NUMBER.findall(text) if _plain(number) not in known]


def _plain(number: str) -> str:
    return unicodedata.normalize("NFKC", number).replace(",", "")
