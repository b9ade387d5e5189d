"""Writes to the terminal. Whatever is given here stays text: it cannot style, link or move the cursor."""

import re

from rich.console import Console
from rich.text import Text

OUT = Console(markup=False, emoji=False, highlight=False)
"""For results."""
ERR = Console(markup=False, emoji=False, highlight=False, stderr=True)
"""For everything else: questions, progress and errors."""

# Control characters, the overrides of text direction, and surrogates, which cannot be encoded.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def line(text: str, style: str = "") -> Text:
    return Text(_UNSAFE.sub("\ufffd", " ".join(text.split())), style)


def result(text: str, style: str = "") -> None:
    OUT.print(line(text, style), soft_wrap=True)


def note(text: str, style: str = "") -> None:
    ERR.print(line(text, style), soft_wrap=True)
