"""Keeps a formula or a list together, and with the sentence that introduces it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pipeline.sources.layout import SENTENCE_END, Span
from pipeline.sources.tokens import count_tokens

Role = Literal["sentence", "formula", "definition", "item", "resumed_list", "rest_of_item"]

_ITEM = re.compile(r"[ \t>]*+(?:[-*+•·][ \t]|\d{1,3}(?:[.)][ \t]|[、）]|\.(?=[^\x00-\x7f]))|[(（]\d{1,2}[)）])")
_LATER_ITEM = re.compile(r"\W*+(?!1\D)\d++[.)、）]")
_DEFINITION = re.compile(r"[\s>*]*+(?:(?:[Ww]here|[Hh]ere|with|in which)\b|其中|式中|上式中|这里|此处)")
_MOST_TOKENS: dict[Role, int] = {"definition": 300, "item": 300, "rest_of_item": 450, "formula": 450}
"""The size up to which a group takes in one more part. An item may run over, so that lists break between items."""
_LONGEST_LEAD_IN = 400


class Group(NamedTuple):
    """Text that no passage may divide."""

    start: int
    end: int
    lead_in: str = ""
    """Set if the sentence that introduces it is in an earlier group."""


@dataclass
class _Growing:
    start: int
    end: int
    lead_in: str
    prose_tokens: int = 0
    formula_tokens: int = 0

    def has_room(self, role: Role, tokens: int) -> bool:
        """The first formula does not count, so that a long one still has its lead-in and its definitions."""
        if role == "formula":
            return not self.formula_tokens or self.prose_tokens + self.formula_tokens + tokens <= _MOST_TOKENS[role]
        return role in _MOST_TOKENS and self.prose_tokens + tokens <= _MOST_TOKENS[role]


def groups(text: str, sentences: Iterable[Span]) -> Iterator[Group]:
    """The sentences, with each formula and list joined to what introduces it, as far as there is room."""
    group = introduction = None
    for span, role in _with_roles(text, sentences):
        tokens = count_tokens(text[span.start : span.end])
        if role == "resumed_list":
            introduction = None
        if not (group and group.has_room(role, tokens)):
            if group:
                yield Group(group.start, group.end, group.lead_in)
            carried = last_sentence(text, introduction) if introduction and role != "sentence" else ""
            group = _Growing(span.start, span.end, carried)
        group.end = span.end
        if role == "formula":
            group.formula_tokens += tokens
        else:
            group.prose_tokens += tokens
        if role in ("sentence", "definition"):
            introduction = span
    if group:
        yield Group(group.start, group.end, group.lead_in)


def last_sentence(text: str, span: Span) -> str:
    """The sentence that the span ends with. Empty if it is too long to repeat with every part of a table."""
    line = text[span.start : span.end].strip()
    start = max((end.end() for end in SENTENCE_END.finditer(line) if end.end() < len(line)), default=0)
    return line[start:].strip() if len(line) - start <= _LONGEST_LEAD_IN else ""


def _with_roles(text: str, sentences: Iterable[Span]) -> Iterator[tuple[Span, Role]]:
    role: Role = "sentence"
    in_list = False
    last_end = 0
    for span in sentences:
        opens_line = not last_end or text[span.start - 1] in "\r\n" or "\n" in text[last_end : span.start]
        if span.form == "formula":
            role = "formula"
        elif opens_line and _ITEM.match(text, span.start, span.end):
            # The text before item 3 belongs to item 2, and does not introduce the list.
            role = "resumed_list" if not in_list and _LATER_ITEM.match(text, span.start, span.end) else "item"
            in_list = True
        elif in_list and (not opens_line or text[span.start] in " \t"):
            role = "rest_of_item"
        elif role == "formula" and (not opens_line or _DEFINITION.match(text, span.start, span.end)):
            role = "definition"
        elif role != "definition" or opens_line:
            role, in_list = "sentence", False
        last_end = span.end
        yield span, role
