import pytest

from pipeline.report.render import render
from pipeline.values.report import (
    Chapter,
    Chart,
    CitedSource,
    Gap,
    Listing,
    Paragraph,
    Row,
    Section,
    Series,
    Statement,
    Summary,
    Table,
)
from pipeline.values.source import Passage
from tests.pipeline.report.render.readers import FORMATS, markdown, read, tree
from tests.pipeline.report.render.samples import PAGE, holding, rich, says, short

CITED = f"(Source: [docs.heron.example]({PAGE}) [1])"


async def headings(report):
    return [line for line in (await markdown(report)).splitlines() if line.startswith("#")]


def finding(heading):
    return Section(heading=heading, blocks=[Paragraph(entries=[Statement(text="It holds.", passages=["p"])])])


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("language", ["en", "zh"])
async def test_every_format_holds_the_whole_report(language, format):
    report = rich(language)
    reading = await read(report, format)

    statements = [*report.summary.answer, report.summary.caveat, *report.summary.sections[1].blocks[0].items[0]]
    wanted = [report.title, report.question, *report.assumptions, *(statement.text for statement in statements)]
    wanted += [text for source in report.sources for text in (source.title, source.url)]
    wanted += ["heron.put(receipt, order.id)", "p99 wait", report.dropped[0].title]
    wanted += {
        "en": ["capacity-plan.pdf [3], page 4", "budget.xlsx [6], sheet Q2", "[7], excerpt only", "Not confirmed"],
        "zh": ["容量规划.pdf [3]，第 4 页", "预算.xlsx [6]，工作表 Q2", "[7]，仅摘录", "未能确认"],
    }[language]
    assert [text for text in wanted if not reading.shows(text)] == []
    assert reading.links == {source.url for source in report.sources if source.url}
    assert "**" not in reading.text
    assert "`" not in reading.text
    assert reading.shows(report.corrections[1].original) == (format == "html")


async def test_the_parts_come_in_order_and_findings_are_numbered():
    assert await headings(rich()) == [
        "# Choosing a job queue for the order service",
        "## Summary",
        "### Side by side",
        "### Risks",
        "### Recommendation",
        "## Delivery guarantees",
        "### 1. Heron commits a job with the data that caused it",
        "#### 1.1 Enqueueing",
        "#### 1.2 Retries",
        "### 2. Kestrel’s durability is contested",
        "### 3. Key insights",
        "### 4. Recommendations and outlook",
        "## Throughput",
        "### 1. Both queues that were measured far exceed your peak",
        "## Limits",
        "## Sources",
    ]


async def test_chinese_findings_are_numbered_in_chinese_past_ten():
    chapter = Chapter(topic="主题", sections=[finding("发现")] * 21)
    found = await headings(short(language="zh-CN", chapters=[chapter]))
    assert [found[2 + number] for number in (1, 10, 11, 21)] == [
        f"### {number}、发现" for number in ("一", "十", "十一", "二十一")
    ]


async def test_an_emptied_section_leaves_no_heading_and_no_hole_in_the_numbers():
    emptied = Section(heading="Gone", blocks=[Paragraph(entries=[])])
    chapters = [Chapter(topic="A", sections=[emptied, finding("")]), Chapter(topic="B", sections=[emptied])]
    text = await markdown(short(chapters=chapters))
    assert "Gone" not in text
    assert "### 1. Findings" in text
    assert "## B" not in text
    assert text.count("Could not confirm anything on “B”") == 1


async def test_a_report_opens_with_its_answer_and_the_question_and_assumptions_come_last():
    text = await markdown(rich())
    assert text.split("\n\n")[3].startswith("Choose Heron")
    assert text.index("## Limits") < text.index("The team already runs") < text.index(rich().question)


async def test_an_option_that_nothing_was_found_on_keeps_its_cell():
    row = tree(await render(rich(), "md"), "md").xpath("//tr")[2]
    assert [cell.text_content() for cell in row] == [
        "Jobs a second",
        "4,200 [2]",
        "31,000 [2]",
        "—",
    ]


async def test_neighbours_share_a_citation_only_if_their_marks_agree():
    entries = [Statement(text=text, passages=["p"], inference=text == "So.") for text in ("One.", "Two.", "So.")]
    summary = Summary(answer=[], sections=[Section(blocks=[Paragraph(entries=entries)])])
    text = await markdown(short(summary=summary))
    assert f"One. Two. {CITED} So.† {CITED}" in text
    assert "No short answer passed the check." in text


@pytest.mark.parametrize("format", FORMATS)
async def test_a_summary_alone_has_no_contents_and_other_languages_get_english_labels(format):
    reading = await read(short("Größere Aufträge warten.", "de"), format)
    assert reading.shows("Größere Aufträge warten. (Source: docs.heron.example [1])")
    assert not reading.shows("Contents")


@pytest.mark.parametrize("format", FORMATS)
async def test_a_report_with_nothing_to_cite_still_renders(format):
    reading = await read(short(summary=Summary(answer=[]), sources=[], passages={}, cut_short=True), format)
    assert reading.shows("The budget ran out")
    assert not reading.shows("Sources")


@pytest.mark.parametrize("format", FORMATS)
async def test_a_citation_names_each_site_once_and_links_every_page(format):
    report = short(summary=Summary(answer=[Statement(text="It holds.", passages=["p1", "p2", "p3"])]))
    sites = {1: "a.example", 2: "b.example", 3: "a.example"}
    sources = [
        CitedSource(id=f"s{n}", number=n, url=f"https://{site}/{n}", title="Page", site=site)
        for n, site in sites.items()
    ]
    passages = {f"p{n}": Passage(id=f"p{n}", source=f"s{n}", text="It holds.") for n in sites}

    reading = await read(report.model_copy(update={"sources": sources, "passages": passages}), format)

    assert reading.shows("It holds. (Sources: a.example [1] [3]; b.example [2])")
    assert reading.links == {source.url for source in sources}


async def test_a_table_of_few_options_and_many_criteria_is_turned():
    rows = [
        Row(label=option, cells=[Statement(text=f"{option}{criterion}", passages=["p"]) for criterion in "wxyz"])
        for option in "AB"
    ]
    section = Section(role="comparison", blocks=[Table(columns=list("wxyz"), rows=rows)])

    grid = tree(await render(short(summary=Summary(answer=[], sections=[section])), "md"), "md").xpath("//tr")

    assert [[cell.text_content() for cell in row] for row in grid] == [
        ["", "A", "B"],
        *([criterion, f"A{criterion} [1]", f"B{criterion} [1]"] for criterion in "wxyz"),
    ]


@pytest.mark.parametrize("reason", ["corner", "chart"])
async def test_a_table_with_a_corner_or_a_chart_is_not_turned(reason):
    rows = [Row(label="A", cells=[says("1")] * 4)]
    table = Table(columns=list("wxyz"), rows=rows, corner="Queue" * (reason == "corner"), caption="Rates")
    chart = Chart(kind="bar", title="", unit="", labels=["A"], series=[Series(name="w", values=[1])], passages=["p"])
    text = await markdown(holding(table, *[chart] * (reason == "chart")))
    assert f"**Rates**\n\n| {table.corner} | w | x | y | z |" in text


async def test_the_dash_is_explained_once_and_an_unconfirmed_cell_says_so():
    cells = [Gap(reason="not_found"), Gap(reason="unconfirmed")]
    table = Table(columns=["x", "y"], rows=[Row(label="A", cells=cells)])
    text = await markdown(holding(table, table))
    assert text.count("| **A** | — | Not confirmed |") == 2
    assert text.count("A dash means") == 1


async def test_a_summary_alone_is_a_whole_report_with_its_deliverables_as_headings():
    sections = [finding(""), finding("A timeline"), finding("")]
    report = short(summary=Summary(answer=[says("It holds.")], sections=sections), title="Why?", question="Why?")
    assert await headings(report) == ["# Why?", "## A timeline", "## Further detail", "## Sources"]
    assert (await markdown(report)).count("Why?") == 1


async def test_lists_that_touch_stay_apart():
    steps = Listing(items=[[says("One.")], [says("Two.")]], ordered=True)
    page = tree(await render(holding(steps, steps), "md"), "md")
    assert [len(each) for each in page.xpath("//ol")] == [2, 2, 1]


@pytest.mark.parametrize("format", ["pdf", "html", "docx"])
async def test_a_listed_address_shows_its_chinese_and_keeps_its_other_escapes(format):
    url = "https://heron.example/%E9%87%8D%e8%af%95%20a%2F%E2%80%AE.md"
    reading = await read(short(source={"url": url}), format)
    assert reading.shows("https://heron.example/重试%20a%2F%E2%80%AE.md")
    assert reading.links == {"https://heron.example/重试 a/\u202e.md"}
