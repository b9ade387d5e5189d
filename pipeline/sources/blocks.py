"""Divides somebody's text into paragraphs, headings, list items, table rows, code and references, and loses none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pipeline.sources.layout import fenced_blocks, with_next
from pipeline.sources.markup import UNRAISED, addresses_in, readable
from pipeline.values.check import Form

_LINE = re.compile(r"\S[^\r\n]*+")
_RULE = re.compile(r"[\s|:=*_~`─—-]++")
_UNDERLINE = re.compile(r"(?:={3,}|-{3,})\s*")
_MARKERS: dict[Form, re.Pattern[str]] = {
    "heading": re.compile(r"#{1,6}[ \t\u00a0\u3000]++"),
    "quotation": re.compile(r">[> ]*+"),
    "item": re.compile(
        r"(?:[-*+–][ \t]|[•◦▪·●])\s*+(?:\[[ xX]\] )?|\[\^[^\s\]]++\]:\s*+"
        r"|(?:\d{1,3}(?:[.)](?=\s|[\u3400-\u9fff])|[、．）](?!\d))|[(（]\d{1,3}[)）]|[一二三四五六七八九十]{1,3}、)\s*+"
    ),
}
_DEFINITION = re.compile(r"\[(?P<name>[^\[\]]{1,80})\]:\s*+<?\S++(?:\s++[\"'(].*)?\s*")
_NUMBERED = re.compile(
    r"(?:[-*] )?(?:\\?[\[【［]\^?(?P<name>[^\s\[\]【】\\]{1,40})\\?[\]】］](?!\()|(?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹]+))"
    r"|[(（]?(?P<listed>\d{1,3})[.)、）]"
)
_REFERENCES = re.compile(
    r"[\W\d]*+(?:references?|sources?|bibliography|works cited|citations|(?:foot|end)?notes|links"
    r"|参考(?:文献|资料|来源|链接)?|(?:资料|信息|引用)?来源|引用|注释|脚注)\W*+",
    re.IGNORECASE,
)
_STOP_AHEAD = re.compile(r"(?:(?!\n\s*\n).){0,1200}?(?:[.!?:](?![\w/])|[。！？：])", re.DOTALL)
_WRAPPED_WIDTHS = range(50, 125)


@dataclass
class Block:
    form: Form
    start: int
    end: int


def blocks_of(text: str) -> list[Block]:
    blocks: list[Block] = []
    in_references = False
    for line in _lines(text):
        written = text[line.start : line.end]
        last = blocks[-1] if blocks and _touch(text, blocks[-1].end, line.start) else None
        if line.form == "heading" or (line.form == "prose" and _REFERENCES.fullmatch(written)):
            in_references = bool(_REFERENCES.fullmatch(written))
            line.form = "heading"
        elif line.form in ("prose", "item") and _is_reference(written, in_references):
            line.form = "reference"
        if last and last.form == "prose" and _UNDERLINE.fullmatch(written) and _is_title(text[last.start : last.end]):
            last.form = "heading"
        if last and _goes_on(last, line, text):
            last.end = line.end
        else:
            blocks.append(line)
    return blocks


def marker_of(text: str, form: Form) -> str:
    """The signs that open a block and make it a heading, a quotation or a list item."""
    found = _MARKERS[form].match(text) if form in _MARKERS else None
    return found[0] if found else ""


def notes_of(text: str, blocks: list[Block]) -> dict[str, list[str]]:
    """The addresses in each numbered reference, footnote and link definition, by its name."""
    notes: dict[str, list[str]] = {}
    for block in blocks:
        written = text[block.start : block.end]
        found = _DEFINITION.fullmatch(written) or _NUMBERED.match(written)
        if found and (block.form == "reference" or written.startswith("[^")):
            name = next(filter(None, found.groups())).removeprefix("^").casefold()
            notes.setdefault(name.translate(UNRAISED), addresses_in(written, {}))
    return notes


def _lines(text: str) -> Iterator[Block]:
    """A fenced block of code counts as one line."""
    ends = {
        at + len(text[at:end]) - len(text[at:end].lstrip()): end for at, (_, end) in fenced_blocks(text, 0, len(text))
    }
    done, row_end = 0, None
    for line, following in with_next(_LINE.finditer(text)):
        if line.start() < done:
            continue
        done = len(text[line.start() : ends.get(line.start(), line.end())].rstrip()) + line.start()
        is_header = following and "|" in following[0] and _RULE.fullmatch(following[0])
        in_table = is_header or line[0].startswith("|") or (row_end is not None and _touch(text, row_end, line.start()))
        is_row = bool(in_table) and "|" in line[0]
        row_end = done if is_row else None
        yield Block("code" if line.start() in ends else _form(line[0], is_row), line.start(), done)


def _form(line: str, is_row: bool) -> Form:
    if _RULE.fullmatch(line):
        return "rule"
    return "row" if is_row else next((form for form, marker in _MARKERS.items() if marker.match(line)), "prose")


def _is_reference(line: str, in_references: bool) -> bool:
    if not addresses_in(line, {}):
        return False
    numbered = _NUMBERED.match(line)
    is_numbered = numbered and not numbered["listed"] and (numbered["name"] or numbered["raised"]).isdigit()
    return bool(_DEFINITION.fullmatch(line)) or (not line.startswith("[^") and (in_references or bool(is_numbered)))


def _touch(text: str, end: int, start: int) -> bool:
    """Whether no empty line lies between two places."""
    return len(f"{text[end:start]} ".splitlines()) <= 2


def _is_title(text: str) -> bool:
    return len(text) <= 80 and "\n" not in text and not text.endswith((".", "。"))


def _goes_on(block: Block, line: Block, text: str) -> bool:
    """People wrap a paragraph's lines, but also type one statement a line, with no full stop."""
    if block.form not in ("prose", "item", "quotation") or line.form not in ("prose", "quotation"):
        return False
    if line.form == "quotation" and block.form != "quotation":
        return False
    written = text[line.start : line.end]
    above, below = text[max(text.rfind("\n", 0, block.end), block.start) : block.end].strip(), written.lstrip("> ")
    width = sum(1 + (character >= "\u2e80") for character in above)
    if above.endswith((",", "，", "、")) or below.startswith(("(", "（", "http")):
        return True
    is_wrapped = below[:1].islower() or (width in _WRAPPED_WIDTHS and not readable(above).endswith((":", "：")))
    return is_wrapped and bool(_STOP_AHEAD.match(text, line.start))
