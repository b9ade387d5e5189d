"""Links that open a page at a passage, by a text fragment (`#:~:text=start,end`)."""

import re
from urllib.parse import quote

from pipeline.report.render.document import text_of
from pipeline.report.render.passage import cells, code, prose
from pipeline.report.render.text import one_line, web_url
from pipeline.values.report import CitedSource
from pipeline.values.source import Passage

# A browser matches a term only within one block of the page, so a term never crosses a line or a cell. Nor does it
# cross what the page may not have shown: half of a pair of markers, a note's number, a tag, a search engine's cut.
_BREAK = re.compile(r"\n|\||\*+|`+|\]\([^)\s]*\)?|\[(?:\^?\d+|\.\.\.|edit)\]|[\[\]]|</?\w[^<>]*>|\.\.\.|…|\{#[^{}]*\}")
# It also matches whole words only. Chinese words cannot be told without a dictionary, but a clause ends in one.
_WORD = re.compile(r"[^\s，。；：！？、]+[\s，。；：！？、]*")
_TERM_BYTES = 48


def plain(passage: Passage) -> str:
    """The passage without Markdown. A table's cells are set apart by bars."""
    if passage.form == "code":
        return code(passage.text).text
    if passage.form == "table":
        return "\n".join(" | ".join(map(text_of, row)) for row in cells(passage.text))
    return text_of(prose(passage.text))


def link_to(source: CitedSource, passage: Passage) -> str:
    """Empty for an attached file, and for any address that is not http(s)."""
    url = web_url(source.url).partition(":~:")[0].removesuffix("#")
    terms = _terms(passage, stitched=source.excerpt_only)
    if not url or not terms:
        return url
    directive = ",".join(quote(term, safe="").replace("-", "%2D") for term in terms)
    return f"{url}{'' if '#' in url else '#'}:~:text={directive}"


def _terms(passage: Passage, *, stitched: bool) -> list[str]:
    text = plain(passage)
    pieces = text.split("\n") if passage.form == "code" else _BREAK.split(text)
    if stitched:
        # The fragments of an excerpt need not be neighbours on the page, or even in its order.
        pieces = [max((part for piece in pieces for part in re.split(r"\. |。", piece)), key=len)]
    runs = [_WORD.findall(run) for run in map(one_line, pieces) if any(map(str.isalnum, run))]
    if not runs:
        return []
    start = _first(runs[0])
    rest = runs[-1] if len(runs) > 1 else runs[0][len(start) :]
    end = _first(rest[::-1])[::-1]
    return ["".join(words).strip() for words in (start, end) if words]


def _first(words: list[str]) -> list[str]:
    """Enough words to be unlikely to occur twice on a page."""
    size = 0
    for count, word in enumerate(words, 1):
        size += len(word.encode())
        if size >= _TERM_BYTES:
            return words[:count]
    return words
