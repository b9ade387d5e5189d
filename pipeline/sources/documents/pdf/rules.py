"""The tables that a PDF's page draws with lines."""

from collections.abc import Iterator, Sequence
from ctypes import c_float, c_int
from itertools import islice, pairwise

import pypdfium2 as pdfium
from pdfplumber import table as plumber
from pypdfium2 import raw

from pipeline.sources.documents.pdf.lines import Box, upright

THICKEST_RULE = 3
"""In points. A thicker shape is a cell's shading or a picture."""
TOLERANCE = 3
"""In points: lines that come this close are taken to meet."""
MOST_SEGMENTS = 20_000
MOST_RULES = 600
MOST_CROSSINGS = 2_500
"""A page with more of any of these is a drawing, and the search for its cells could take minutes."""


def ruled_tables(page: pdfium.PdfPage, turns: int) -> list[list[Box]]:
    """The cells of each table.

    pdfplumber is handed the lines that PDFium read. Its own parser is so much slower that a long report would run
    out of time.
    """
    paths = list(islice(page.get_objects([raw.FPDF_PAGEOBJ_PATH]), MOST_SEGMENTS))
    if sum(raw.FPDFPath_CountSegments(path.raw) for path in paths) >= MOST_SEGMENTS:
        return []
    edges = [edge for rule in _rules(paths) if (edge := _edge(upright(rule, turns)))]
    merged = plumber.merge_edges(edges, TOLERANCE, TOLERANCE, TOLERANCE, TOLERANCE)
    rules = [edge for edge in merged if max(edge["x1"] - edge["x0"], edge["bottom"] - edge["top"]) > THICKEST_RULE]
    crossings = plumber.edges_to_intersections(rules, TOLERANCE, TOLERANCE) if len(rules) <= MOST_RULES else {}
    if len(crossings) > MOST_CROSSINGS:
        return []
    tables = plumber.cells_to_tables(plumber.intersections_to_cells(crossings))
    return [[Box(left, -bottom, right, -top) for left, top, right, bottom in table] for table in tables]


def _edge(rule: Box) -> dict[str, float | str] | None:
    """In pdfplumber's terms, where heights count downwards. None for a slanted line or a broad shape."""
    width, height = rule.right - rule.left, rule.top - rule.bottom
    if min(width, height) > THICKEST_RULE or max(width, height) < 1:
        return None
    x, y = rule.centre
    left, bottom, right, top = (rule.left, y, rule.right, y) if width > height else (x, rule.bottom, x, rule.top)
    extent = {"x0": left, "x1": right, "top": -top, "bottom": -bottom, "doctop": -top}
    return {**extent, "width": right - left, "height": top - bottom, "orientation": "h" if width > height else "v"}


def _rules(paths: list[pdfium.PdfObject]) -> Iterator[Box]:
    """The extent of each straight stroke and each filled shape. Word draws its lines as thin rectangles."""
    fill, stroke = c_int(), c_int()
    for path in paths:
        raw.FPDFPath_GetDrawMode(path.raw, fill, stroke)
        for points in _shapes(path):
            if stroke.value:
                yield from map(_around, pairwise(points))
            elif fill.value:
                yield _around(points)


def _shapes(path: pdfium.PdfObject) -> Iterator[list[tuple[float, float]]]:
    """The corners of each run of straight lines, in the page's own coordinates."""
    matrix, holder = path.get_matrix(), path
    while holder := holder.container:
        matrix = matrix.multiply(holder.get_matrix())
    x, y = c_float(), c_float()
    points: list[tuple[float, float]] = []
    for index in range(raw.FPDFPath_CountSegments(path.raw)):
        segment = raw.FPDFPath_GetPathSegment(path.raw, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            if len(points) > 1:
                yield points
            points = []
        points.append(matrix.on_point(x.value, y.value))
    if len(points) > 1:
        yield points


def _around(points: Sequence[tuple[float, float]]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))
