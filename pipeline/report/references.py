"""Tells from a statement's words whether it needs the text before or after it."""

import re

_BACK = re.compile(
    r"(?:Here|This|That|These|Those|It|Its|They|Their|Such|So|Hence|Therefore|Thus|The (?:former|latter|reason))\b"
    r"|[这它该其此]|因此|所以|于是|前者|后者|原因"
)
_AHEAD = re.compile(r"\b(?:below|following|as follows)\b|如下|以下|下面|下式|下列")


def points_back(text: str) -> bool:
    return bool(_BACK.match(text))


def announces(text: str) -> bool:
    """Whether it makes no sense unless something follows."""
    return text.endswith((":", "："))


def may_point_ahead(text: str) -> bool:
    """A guess, since "below" and "following" have other meanings too."""
    return announces(text) or bool(_AHEAD.search(text))
