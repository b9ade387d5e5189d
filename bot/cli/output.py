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
_COPIED = re.compile("/|footnote |=")
"""An address, a path, a command or a setting."""


def line(text: str, style: str = "") -> Text:
    return Text(_UNSAFE.sub("\ufffd", " ".join(text.split())), style)


def show(console: Console, text: Text) -> None:
    """A terminal gets prose wrapped at words. A pipe gets whole lines, as does anything that a person may copy."""
    console.print(text, soft_wrap=not console.is_terminal or bool(_COPIED.search(text.plain)))


def result(text: str, style: str = "") -> None:
    show(OUT, line(text, style))


def note(text: str, style: str = "") -> None:
    show(ERR, line(text, style))
