from io import BytesIO

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.report.render import render
from pipeline.report.render.formulas import parse
from pipeline.values.report import Formula, Paragraph
from tests.pipeline.report.render.readers import FORMATS, markdown, read, tree
from tests.pipeline.report.render.samples import PAGE, holding, says, short

LOAD = r"\rho = \frac{\lambda}{\mu}"
EVERY_KIND = (
    r"\begin{aligned} \hat{A}_t &= \sqrt[3]{x} + \sqrt{2} \binom{n}{k} \\[4pt] \mathbb{E}_{x \sim p} &="
    r"\left[ \underbrace{a \, b}_{\text{奖励}} \overline{y} \right] \log \sum_{i=1}^{N} \end{aligned}"
)


def showing(*formulas):
    return holding(*(Formula(latex=latex, passage="p") for latex in formulas))


async def test_markdown_gets_the_latex_with_its_citation():
    assert f"$${LOAD}$$\n\n(Source: [docs.heron.example]({PAGE}) [1])" in await markdown(showing(f"\n{LOAD}\n"))


async def test_each_format_typesets_it_in_its_own_terms():
    report = showing(LOAD, EVERY_KIND)
    assert (await read(report, "pdf")).shows("𝜌 = 𝜆 𝜇")
    assert (await read(report, "pdf")).shows("奖励")
    page = tree(await render(report, "html"), "html")
    assert [part.text_content() for part in page.xpath("//math/mrow/mfrac/*")] == ["λ", "μ"]
    assert page.xpath("//math//mtable//mroot")
    word = docx.Document(BytesIO(await render(report, "docx"))).element
    assert word.xpath("//m:oMathPara//m:num//m:t/text()")[0] == "λ"
    assert word.xpath("//m:m//m:rad")


async def test_word_gets_a_picture_of_a_formula_that_would_run_off_its_page():
    latex = " + ".join([LOAD] * 16)
    assert docx.Document(BytesIO(await render(showing(latex), "docx"))).element.xpath("//wp:docPr/@descr") == [latex]


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        (r"The ratio $r_t(\theta)$ weighs $A$.", [r"r_t(\theta)", "A"]),
        (r"比率$\pi_{\text{old}}$为 $5。", [r"\pi_{\text{old}}"]),
        ("It costs $5, or $x$ a year.", ["x"]),
        ("It costs $5 to $9, $5-$9, US$5/US$9 or 5$ and 9$.", []),
        ("价格为$5，折后为4$。", []),
        ("Set $HOME/$USER, $PATH:$ or `$x$`.", []),
    ],
)
async def test_dollar_signs_make_a_formula_only_around_mathematics(text, formulas):
    assert tree(await render(short(text), "html"), "html").xpath("//math/@alttext") == formulas
    assert formulas or (await read(short(text), "md")).shows(text.replace("`", ""))


def test_a_row_that_ends_in_empty_cells_is_kept():
    cases = parse(r"\begin{cases} a & r=1 \\ \\ b & r=0 & & \end{cases}").parts[1].parts[0]
    assert [row.parts[0].text for row in cases.parts] == ["a", "b"]


@pytest.mark.parametrize("format", FORMATS)
async def test_latex_that_cannot_be_typeset_faithfully_is_shown_as_written(format):
    formulas = [
        r"\unknown{x}",
        r"\frac{a}",
        "a}b",
        "50% + x",
        r"\href{https://b.example}{x}",
        r"\phantom{-}1",
        r"\def\a{\a\a}\a",
        "{" * 40 + "x" + "}" * 40,
        "x+" * 1100,
    ]
    reading = await read(showing(*formulas), format)
    assert [latex for latex in formulas if not reading.shows(latex[:100])] == []
    assert reading.links == {PAGE}


@pytest.mark.parametrize("format", ["md", "html"])
@pytest.mark.parametrize("latex", [r"\text{<img src=x>}", "[a](b)", r"\text{www.b.example}", r"\text{a`b} \$ x"])
async def test_a_formula_brings_no_markup_even_to_a_viewer_without_formulas(format, latex):
    report = holding(Formula(latex=latex, passage="p"), Paragraph(entries=[says(f"So ${latex}$ holds.")]))
    assert not tree(await render(report, format), format).xpath("//img")
    assert (await read(report, format)).links == {PAGE}


COMMANDS = r"\frac \sqrt \left( \left. \right] \hat \text \mathbb \sum \underbrace \binom \\ \begin{cases} \end{cases}"
PIECES = [*COMMANDS.split(), "{x}", "{}", "{ab}", *"^_&|'<1x词🚀\u0301"]


@pytest.mark.parametrize("format", ["pdf", "html", "docx"])
@settings(max_examples=3)
@given(formulas=st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map(" ".join), min_size=30, max_size=30))
async def test_no_formula_costs_the_report(format, formulas):
    assert (await read(showing(*formulas), format)).shows("Each statement was checked")
