"""The words that texts are matched by. Chinese, Japanese and Thai have no spaces, so theirs are character pairs."""

import re
import unicodedata
from functools import lru_cache

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
"""The scripts that are written without spaces, for use inside a character class."""

# Korean has spaces, but its particles are joined to the word.
_PAIRED = UNSPACED + "\uac00-\ud7af"
_RUN = re.compile(f"[{_PAIRED}]+")
_WORD = re.compile(r"[^\W_]+")
_LINK_TARGET = re.compile(r"\]\([^\s()]*+")
_ASCII_BREAKS = {code: chr(code).lower() if chr(code).isalnum() else " " for code in range(128)}
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ations?|at(?:e[sd]?|ing)|ments?|ings?|ie[sd]|e[sd]?|ly|y|(?<![su])s)$")
_DOUBLED = re.compile(r"([b-df-hj-np-tv-z])\1$")
_FILLER = re.compile(
    "a|an|and|are|as|at|be|been|but|by|can|did|do|does|for|from|had|has|have|he|her|his|how|if|in|into|is|it|its|of|on"
    "|or|s|she|so|than|that|the|their|there|these|they|this|to|was|were|what|when|where|which|who|why|will|with|you"
)


def terms(text: str) -> list[str]:
    """Stemmed words without fillers, then character pairs. Case, width and the targets of links do not count."""
    text = _LINK_TARGET.sub(" ", text)
    if text.isascii():
        return list(filter(None, map(_stem, text.translate(_ASCII_BREAKS).split())))
    text = unicodedata.normalize("NFKC", text).casefold()
    found = list(filter(None, map(_stem, _WORD.findall(_RUN.sub(" ", text)))))
    for run in _RUN.findall(text):
        found += map(str.__add__, run, run[1:]) if len(run) > 1 else [run]
    return found


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    if _FILLER.fullmatch(word):
        return ""
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word.replace("isation", "ization")))
