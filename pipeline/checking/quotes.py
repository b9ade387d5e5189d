"""Finds the quotations that a model typed and its evidence does not hold."""

import re
import unicodedata

from pipeline.sources.layout import label
from pipeline.sources.terms import UNSPACED

_QUOTED = re.compile(
    r"„([^„“”]++)[“”]|“([^“”]++)”|「([^「」]++)」|『([^『』]++)』|«([^«»]++)»|»([^«»]++)«"
    r'|(?<![0-9A-Za-z])"([^"]++)"'
    r"|(?<![0-9A-Za-z])['‘]((?:[^'‘’]|(?<=[A-Za-z])['’](?=[a-z]))++)['’](?![A-Za-z])"
)
_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_CHARACTER = re.compile(f"[{UNSPACED}]")
_SENTENCE_WORDS = 6
_CHARACTERS_A_WORD = 2


def foreign_quotations(text: str, evidence: list[str]) -> list[str]:
    """The quoted spans of a sentence's length whose words no piece of evidence has in that order."""
    quoted = [span for found in _QUOTED.finditer(text) if _is_sentence(span := found[found.lastindex or 0])]
    if not quoted:
        return []
    sources = "\n".join(_wording(label(piece)) for piece in evidence)
    return [span for span in dict.fromkeys(quoted) if _wording(span) not in sources]


def _is_sentence(span: str) -> bool:
    characters = len(_CHARACTER.findall(span))
    words = [word for word in _CHARACTER.sub(" ", span).split() if _WORD.search(word)]
    is_title = not characters and all(not word[0].islower() for word in words if len(word) > 4)
    if is_title and sum(word[0].isupper() for word in words) > len(words) / 2:
        return False
    return len(words) + characters / _CHARACTERS_A_WORD >= _SENTENCE_WORDS


def _wording(text: str) -> str:
    """The words alone, since case, punctuation and emphasis change when a sentence is quoted."""
    return f" {' '.join(_WORD.findall(unicodedata.normalize('NFKC', text).casefold()))} "
