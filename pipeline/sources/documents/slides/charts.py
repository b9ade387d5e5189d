"""A chart as a table of the values that were saved with it. The library's own classes lack 3-D and stock charts."""

from collections import defaultdict
from collections.abc import Iterator

from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel
from pptx.oxml.ns import qn
from pptx.oxml.xmlchemy import BaseOxmlElement

from pipeline.sources.documents.cells import as_shown
from pipeline.sources.documents.parts import Block, Table, one_line
from pipeline.sources.documents.slides.text import paragraphs

Points = dict[int, str]


def chart_blocks(chart: BaseOxmlElement) -> Iterator[Block]:
    # An axis's title often holds the unit.
    titles = [" ".join(paragraphs(title)) or title.findtext(f".//{qn('c:v')}") for title in chart.iter(qn("c:title"))]
    if caption := " · ".join(filter(None, titles)):
        yield caption
    by_labels: dict[tuple[tuple[int, str], ...], list[tuple[str, Points]]] = defaultdict(list)
    for series in chart.xpath(".//c:plotArea/*/c:ser"):
        labels_format = "".join(series.xpath("./c:dLbls/c:numFmt[not(@sourceLinked='1')]/@formatCode"))
        if values := _points(series, "c:val", "c:yVal", shown_as=labels_format):
            name = one_line(" ".join(series.xpath("./c:tx//c:v/text()")))
            by_labels[tuple(_labels(series).items())].append((name, values))
    for labels, columns in by_labels.items():
        named, used = dict(labels), sorted({at for _, values in columns for at in values})
        rows = [[named.get(at, ""), *(values.get(at, "") for _, values in columns)] for at in used]
        yield Table(["", *(name for name, _ in columns)], rows)


def _labels(series: BaseOxmlElement) -> Points:
    """Categories may be grouped, as quarters are by year. A group is named at its first member only."""
    levels = [{int(it.get("idx")): _text(it) for it in level} for level in series.xpath("./c:cat//c:lvl")]
    if not levels:
        return _points(series, "c:cat", "c:xVal")
    return {
        at: " ".join(level[max(earlier)] for level in reversed(levels) if (earlier := [it for it in level if it <= at]))
        for at in levels[0]
    }


def _points(series: BaseOxmlElement, *tags: str, shown_as: str = "") -> Points:
    points = series.xpath(" | ".join(f"./{tag}//c:pt" for tag in tags))
    is_mac = series.xpath("/*/c:date1904[not(@val) or @val='1' or @val='true']")
    found = {}
    for point in points:
        text, cache = _text(point), point.getparent()
        code = shown_as or point.get("formatCode") or cache.findtext(qn("c:formatCode")) or "General"
        if cache.tag in (qn("c:numCache"), qn("c:numLit")) and text and not text.startswith("#"):
            number = float(text)
            value = from_excel(number, MAC_EPOCH if is_mac else WINDOWS_EPOCH) if is_date_format(code) else number
            text = as_shown(value, code)
        found[int(point.get("idx"))] = text
    return found


def _text(point: BaseOxmlElement) -> str:
    return one_line(point.findtext(qn("c:v")) or "")
