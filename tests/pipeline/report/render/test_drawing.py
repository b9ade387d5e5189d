from io import BytesIO
from xml.etree.ElementTree import fromstring

import docx
import pytest

from pipeline.report.render import render
from pipeline.report.render.drawing import draw
from pipeline.values.report import Chart, Series
from tests.pipeline.report.render.readers import markdown, read, tree
from tests.pipeline.report.render.samples import holding, rich


def chart(kind, labels, values):
    series = [Series(name="Rate", values=values)]
    return Chart(kind=kind, title="Rates", unit="jobs/s", labels=labels, series=series, passages=["p"])


def drawn(chart, tag, attribute):
    return [float(shape.get(attribute)) for shape in fromstring(draw(chart)).findall(f"{{*}}{tag}")]


def test_bars_are_in_proportion_and_start_from_zero_on_either_side():
    bars = chart("bar", list("ABCD"), [100, 50, None, -25])
    (_, whole, half, negative), (_, zero, _, left) = drawn(bars, "rect", "width"), drawn(bars, "rect", "x")
    assert [half * 2, negative * 4, left + negative] == pytest.approx([whole, whole, zero], abs=0.5)


def test_years_stand_at_their_true_distances_and_a_missing_figure_breaks_the_line():
    line = chart("line", ["2016", "2020", "2021", "2022"], [1, 2, None, 4])
    first, second, last = drawn(line, "circle", "cx")
    assert second - first == pytest.approx(2 * (last - second), abs=0.5)
    assert [len(run.get("points").split()) for run in fromstring(draw(line)).findall("{*}polyline")] == [2, 1]


@pytest.mark.parametrize(
    ("language", "title", "description"),
    [
        ("en", "Sustained rate with empty jobs (jobs/s)", "Jobs a second: Heron 4,200, Kestrel 31,000."),
        ("zh", "空任务下的持续速率（个/秒）", "每秒任务数：Heron 4,200，Kestrel 31,000。"),
    ],
)
async def test_a_chart_has_its_unit_source_and_alternative_text_and_markdown_only_its_table(
    language, title, description
):
    report = rich(language)
    [figure] = tree(await render(report, "html"), "html").xpath("//figure")
    [alternative] = figure.xpath("div[@role='img']/@aria-label")
    assert title in alternative
    assert alternative.endswith(description)
    assert "queuelab.example" in figure.xpath("p")[0].text_content()
    assert docx.Document(BytesIO(await render(report, "docx"))).element.xpath("//wp:docPr/@descr") == [alternative]
    assert (await read(report, "pdf")).shows(title)
    assert title not in await markdown(report)


async def test_odd_figures_and_labels_cost_nothing():
    odd = [[0, 0], [5], [1e-9, 1e30], [float("nan"), float("inf")], [-3, -3], [1, 2, 3]]
    charts = [chart(kind, ["x" * 500, ""], values) for kind in ("bar", "line") for values in odd]
    assert (await read(holding(*charts), "pdf")).text.count("Rates (jobs/s)") == 10


def test_more_bars_than_can_be_read_are_left_to_the_table():
    assert draw(chart("bar", ["A"] * 41, [1] * 41)) is None
