"""A page's headings, paragraphs, lists, tables and code."""

import re
from collections.abc import Iterator
from itertools import groupby

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from pipeline.sources.documents.html.hidden import drop_hidden
from pipeline.sources.documents.parts import RAISED, Block, Code, Heading, Part, Refused, check_length, one_line
from pipeline.sources.documents.plain import decode
from pipeline.sources.documents.tables import table_blocks

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = {"p", "div", "li", "ul", "ol", "dl", "dt", "dd", "blockquote", "hr", "address", "center", "pre", *HEADINGS}
BLOCKS |= {"main", "section", "article", "aside", "header", "footer", "figure", "figcaption", "details", "summary"}
BLOCKS |= {"form", "fieldset", "legend", "button", "textarea", "dialog", "table", "caption", "tr", "th", "td"}
ROWS = "./tr | ./*[not(self::table)]/tr"
MAX_COLUMNS = 1_000


def read(data: bytes) -> Iterator[Part]:
    # A browser reads on after these closing tags, and the library does not.
    text = re.sub(r"</(?:body|html)\s*>", "", decode(data), flags=re.IGNORECASE)
    parser = HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(text.encode(), parser)
    if parser.error_log.filter_from_fatals():
        raise Refused("too_complex")
    if root is None:
        return
    title = one_line(root.findtext("head/title") or "")
    has_scripts, has_pictures = root.xpath("//script | //iframe | //frame"), root.xpath("//img | //svg")
    drop_hidden(root)
    blocks = list(_blocks(root))
    if not blocks and (has_scripts or has_pictures):
        raise Refused("page_shell" if has_scripts else "pictures")
    if blocks and root.find(".//h1") is None:
        yield Heading(title, 1)
    yield from blocks


def _blocks(parent: HtmlElement) -> Iterator[Block | Code]:
    marker = ""
    for is_text, run in groupby(_pieces(parent), key=lambda piece: isinstance(piece, str)):
        if is_text:
            if text := "\n".join(filter(None, map(one_line, "".join(map(str, run)).split("\n")))):
                yield marker + text
                marker = ""
            continue
        for element in run:
            if isinstance(element, HtmlElement):
                marker = _marker(element) if element.tag == "li" else ""
                yield from _whole(element)


def _pieces(parent: HtmlElement) -> Iterator[str | HtmlElement | None]:
    """Text; None where a paragraph ends; a list's item as it opens; and each element that is read as a whole.

    Old pages leave tags open by the hundred, too deep for recursion.
    """
    walk = etree.iterwalk(parent, events=("start", "end"))
    for event, element in walk:
        if element.tag in BLOCKS:
            yield None
        if event == "end":
            yield from _spaced(element.tail if element is not parent else "")
        elif element is parent:
            yield from _spaced(element.text)
        elif element.tag == "pre" or element.tag in HEADINGS or _holds_data(element):
            walk.skip_subtree()
            yield element
        elif element.tag in ("sup", "math"):
            walk.skip_subtree()
            yield from _spaced(element.text_content().translate(RAISED) if element.tag == "sup" else _formula(element))
        else:
            if element.tag == "li":
                yield element
            yield from ["\n"] if element.tag == "br" else _spaced(element.text)


def _spaced(text: str | None) -> Iterator[str]:
    if text:
        yield text.replace("\n", " ")


def _whole(element: HtmlElement) -> Iterator[Block | Code]:
    if element.tag in HEADINGS:
        yield Heading(_words(element), int(element.tag[1]))
    elif element.tag == "pre":
        for line in element.xpath(".//br | .//div"):
            line.tail = f"\n{line.tail or ''}"
        named = re.search(r"\blang(?:uage)?-([\w+#-]+)", " ".join(element.xpath("./@class | ./code/@class")))
        yield Code(element.text_content(), named[1] if named else "")
    elif element.tag == "table":
        yield from filter(None, map(_words, element.findall("caption")))
        yield from table_blocks(_rows(element))


def _words(element: HtmlElement) -> str:
    pieces = (
        it if isinstance(it, str) else " " if it is None or it.tag == "li" else _words(it) for it in _pieces(element)
    )
    return one_line("".join(pieces))


def _formula(math: HtmlElement) -> str:
    """Its source, if the page has that. In a row, the signs of a fraction or a power would make another figure."""
    return str(math.get("alttext") or math.findtext(".//annotation") or "…")


def _marker(item: HtmlElement) -> str:
    """Numbers the item as it goes, for the next one to count on from."""
    has_text = bool(item.text_content().strip())
    if item.getparent().tag != "ol":
        return "• " if has_text else ""
    before = next(item.itersiblings("li", preceding=True), None)
    counted = _number(item.getparent(), "start") if before is None else _number(before, "value") + 1
    item.set("value", str(_number(item, "value", counted)))
    return f"{item.get('value')}. " if has_text else ""


def _holds_data(element: HtmlElement) -> bool:
    """Mail and old pages use tables to lay out everything else."""
    if element.tag != "table" or element.get("role") in ("presentation", "none"):
        return False
    if element.find(".//table") is not None or len(element.xpath(ROWS)) < 2:
        return False
    return element.find(".//th") is not None or next(element.iter("pre", *HEADINGS), None) is None


def _rows(table: HtmlElement) -> list[list[str]]:
    """A merged cell's text is repeated in each row and column that it covers."""
    rows = sorted(table.xpath(ROWS), key=lambda row: {"thead": -1, "tfoot": 1}.get(row.getparent().tag, 0))
    grid: list[dict[int, str]] = [{} for _ in rows]
    size = 0
    for top, row in enumerate(rows):
        left = 0
        for cell in row.iter("td", "th"):
            while left in grid[top]:
                left += 1
            text, width = _words(cell), min(_number(cell, "colspan") or 1, MAX_COLUMNS)
            for at in range(top, min(top + (_number(cell, "rowspan") or len(rows)), len(rows))):
                if rows[at].getparent() is row.getparent():
                    check_length(size := size + width * (len(text) + 1))
                    grid[at] |= dict.fromkeys(range(left, left + width), text)
    return [[cells.get(at, "") for at in range(max(cells, default=-1) + 1)] for cells in grid]


def _number(element: HtmlElement, attribute: str, default: int = 1) -> int:
    digits = re.match(r"\s*(\d{1,9})", element.get(attribute, ""))
    return int(digits[1]) if digits else default
