"""A chart as SVG, which a browser shows, the PDF embeds and Word gets as a picture."""

import math
import re
from dataclasses import dataclass
from itertools import groupby, pairwise
from xml.etree.ElementTree import Element, SubElement, tostring

from pipeline.report.render.text import one_line, width_of
from pipeline.values.report import Chart

_WIDTH = 620
_DIGIT = 7.2
"""The width of a digit in the chart's type."""
_LINE = 16
_MOST_BARS = 40
_MOST_POINTS = 400
# Told apart by readers who are colour-blind. Lines also differ in their dashes, for print.
_COLOURS = ("#2f74c0", "#e08a00", "#009e73", "#cc79a7", "#7d8896", "#56b4e9", "#d55e00", "#8f7a1e")
_DASHES = ("none", "7 3", "2 3", "9 3 2 3")
_RULE, _AXIS = "#7d889655", "#7d8896"


@dataclass(frozen=True)
class _Series:
    name: str
    values: list[float | None]
    colour: str


def draw(chart: Chart) -> str | None:
    """None for a chart with nothing to show, or with too much to be legible. Its table has the figures."""
    labels = [one_line(label) for label in chart.labels]
    series = [
        _Series(one_line(each.name), [_finite(value) for value in each.values[: len(labels)]], colour)
        for each, colour in zip(chart.series, _COLOURS, strict=False)
    ]
    values = [value for each in series for value in each.values if value is not None]
    most = _MOST_BARS if chart.kind == "bar" else _MOST_POINTS
    if not values or len(chart.series) > len(_COLOURS) or len(labels) * len(series) > most:
        return None
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": "Noto Sans CJK SC", "font-size": "12"})
    top = _legend(svg, series) if any(each.name for each in series) else 4
    # The axis always holds zero, so that no difference looks larger than it is.
    low, high = min(0, *values), max(0, *values)
    bottom = (_bars if chart.kind == "bar" else _lines)(svg, labels, series, top, low, high if high > low else 1)
    svg.set("viewBox", f"0 0 {_WIDTH} {bottom + 4:.0f}")
    return tostring(svg, encoding="unicode")


def number_text(value: float) -> str:
    return f"{value:,.15g}"


def _finite(value: float | None) -> float | None:
    return value if value is not None and (value == 0 or 1e-100 < abs(value) < 1e100) else None


def _legend(svg: Element, series: list[_Series]) -> float:
    x, y = 0.0, 14
    for each in series:
        name = _wrapped(each.name, _WIDTH - 40, 1)[0]
        width = width_of(name) * _DIGIT + 34
        if x and x + width > _WIDTH:
            x, y = 0, y + _LINE + 2
        _add(svg, "rect", x=x, y=y - 10, width=11, height=11, fill=each.colour)
        _write(svg, [name], x + 16, y, "start")
        x += width
    return y + 14


def _bars(svg: Element, labels: list[str], series: list[_Series], top: float, low: float, high: float) -> float:
    """They lie on their sides, which leaves room for long labels, and each has its figure at its end."""
    names = [_wrapped(label, 190, 3) for label in labels]
    left = max(width_of(line) for name in names for line in name) * _DIGIT + 12
    figures = [number_text(value) for each in series for value in each.values if value is not None]
    scale = (_WIDTH - left - max(map(width_of, figures)) * _DIGIT - 10) / (high - low)
    zero, y = left - low * scale, top
    for at, name in enumerate(names):
        height = max(len(name) * _LINE, len(series) * 18) + 10
        _write(svg, name, left - 8, y + (height - len(name) * _LINE) / 2 + 12, "end")
        for index, each in enumerate(series):
            bar = y + (height - len(series) * 18) / 2 + index * 18
            value = each.values[at] if at < len(each.values) else None
            if value:
                length = abs(value) * scale
                _add(svg, "rect", x=zero + min(value, 0) * scale, y=bar + 1, width=length, height=16, fill=each.colour)
            figure = "—" if value is None else number_text(value)
            _write(svg, [figure], zero + max(value or 0, 0) * scale + 5, bar + 13, "start")
        y += height
    _add(svg, "line", x1=zero, x2=zero, y1=top, y2=y, stroke=_AXIS)
    return y


def _lines(svg: Element, labels: list[str], series: list[_Series], top: float, low: float, high: float) -> float:
    ticks = _ticks(low, high)
    left = max(width_of(number_text(tick)) for tick in ticks) * _DIGIT + 10
    bottom = top + 220

    def height(value: float) -> float:
        return bottom - 210 * (value - ticks[0]) / (ticks[-1] - ticks[0])

    for tick in ticks:
        _add(svg, "line", x1=left, x2=_WIDTH, y1=height(tick), y2=height(tick), stroke=_RULE if tick else _AXIS)
        _write(svg, [number_text(tick)], left - 6, height(tick) + 4, "end")
    room = max((_WIDTH - left) / len(labels), 76)
    xs = [left + room / 2 + share * (_WIDTH - left - room) for share in _positions(labels)]
    for index, each in enumerate(series):
        points = [None if value is None else (x, height(value)) for x, value in zip(xs, each.values, strict=False)]
        # A line breaks where the table has no figure.
        for _, run in groupby(points, bool):
            if path := " ".join(f"{x:.1f},{y:.1f}" for x, y in filter(None, run)):
                dashes = {"stroke-dasharray": _DASHES[index % len(_DASHES)], "stroke-width": "2"}
                _add(svg, "polyline", points=path, fill="none", stroke=each.colour, **dashes)
        for x, y in filter(None, points):
            _add(svg, "circle", cx=x, cy=y, r=3.2, fill=each.colour)
    taken, tallest = -math.inf, 1
    for x, label in zip(xs, labels, strict=True):
        name = _wrapped(label, room - 6, 3)
        half = max(map(width_of, name)) * _DIGIT / 2
        if x - half > taken + 6:
            _add(svg, "line", x1=x, x2=x, y1=bottom, y2=bottom + 4, stroke=_AXIS)
            _write(svg, name, x, bottom + 18, "middle")
            taken, tallest = x + half, max(tallest, len(name))
    return bottom + 4 + tallest * _LINE


def _positions(labels: list[str]) -> list[float]:
    """From 0 to 1. Rising numbers, such as years, stand at their true distances, to keep the slopes true."""
    found = [re.fullmatch(r"(\d{1,15}(?:\.\d+)?) ?年?", label.replace(",", "")) for label in labels]
    places = [float(number[1]) for number in found if number]
    if len(places) < len(labels) or any(first >= second for first, second in pairwise(places)):
        places = list(map(float, range(len(labels))))
    return [(place - places[0]) / (places[-1] - places[0] or 1) for place in places]


def _ticks(low: float, high: float) -> list[float]:
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(power * times for times in (1, 2, 5, 10) if power * times * 6 >= high - low)
    return [float(f"{at * step:.12g}") for at in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _wrapped(text: str, room: float, most_lines: int) -> list[str]:
    """Broken between words or Chinese characters, and cut short with an ellipsis if it needs more lines."""
    lines = [""]
    for piece in re.findall(rf"[!-\u024f]{{1,{int(room / _DIGIT / 1.1)}}}|.", text[:300]):
        if lines[-1] and piece != " " and width_of(lines[-1] + piece) * _DIGIT > room:
            lines.append("")
        lines[-1] += piece
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = [lines[most_lines - 1].rstrip()[:-1] + "…"]
    return [line.strip() for line in lines]


def _write(svg: Element, lines: list[str], x: float, y: float, anchor: str) -> None:
    for index, line in enumerate(lines):
        _add(svg, "text", x=x, y=y + index * _LINE, fill="#1c2128", **{"text-anchor": anchor}).text = line


def _add(svg: Element, tag: str, **attributes: str | float) -> Element:
    return SubElement(svg, tag, {name: v if isinstance(v, str) else f"{v:.1f}" for name, v in attributes.items()})
