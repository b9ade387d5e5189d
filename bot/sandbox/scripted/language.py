"""Tells languages apart, and holds the stand-in's own few phrases."""

import re
from pathlib import Path

from pipeline.report.wording.catalogue import Catalogue

PHRASES = Catalogue(Path(__file__).parent / "phrases")

_ASKED_FOR = {"en": r"in English|用英[文语]", "zh": r"in Chinese|用中文", "de": r"in German|auf Deutsch"}
_SIGNS = {
    "ja": "[\u3040-\u30ff]",
    "ko": "[\uac00-\ud7af]",
    "zh": "[\u3400-\u9fff]",
    "de": r"\b(?:und|oder|für|welche[rs]?|wie|ist|sind|eine)\b",
}
_ACCORDING_TO = {"zh": "据 {}：", "ja": "{} によると：", "ko": "{}에 따르면: ", "de": "Laut {}: "}


def of_text(text: str) -> str:
    return next((tag for tag, sign in _SIGNS.items() if re.search(sign, text, re.IGNORECASE)), "en")


def asked_for(text: str) -> str | None:
    return next((tag for tag, wish in _ASKED_FOR.items() if re.search(wish, text)), None)


def of_report(question: str) -> str:
    return asked_for(question) or of_text(question)


def according_to(site: str, language: str) -> str:
    """The stand-in cannot translate, so it opens a sentence of another language with this."""
    return _ACCORDING_TO.get(language, "According to {}: ").format(site)
