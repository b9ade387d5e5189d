import pytest

from pipeline.values.report import Chapter, Listing, Paragraph, Row, Section, Statement, Summary, Table
from pipeline.values.source import Locator
from tests.pipeline.report.render.readers import FORMATS, markdown, read
from tests.pipeline.report.render.samples import holding, rich, says, short

SO = says("So.", inference=True)
SUPPOSE = says("Suppose two.", example=True, inference=True)


@pytest.mark.parametrize("format", FORMATS)
async def test_a_run_of_analysis_has_one_mark_and_one_citation_for_all_its_sources(format):
    run = [Statement(text=f"So {key}.", passages=[key], inference=True) for key in ("commit", "bench")]
    summary = Summary(answer=[], sections=[Section(blocks=[Paragraph(entries=run)])])
    reading = await read(rich().model_copy(update={"summary": summary}), format)
    reading.text = reading.text.replace("\u2060", "")
    assert reading.shows("So commit. So bench.† (Sources: docs.heron.example [1]; queuelab.example [2])")
    assert reading.text.count("† marks this report’s own reasoning") == 1


@pytest.mark.parametrize("role", ["insights", "outlook", "recommendation", "finding", "risks", "options"])
async def test_analysis_is_marked_unless_the_section_or_its_parent_is_advice(role):
    blocks = [Paragraph(entries=[SO, says("They differ.", disputed=True)])]
    section = Section(role=role, blocks=blocks, subsections=[Section(heading="More", blocks=blocks)])
    text = await markdown(short(chapters=[Chapter(topic="A", sections=[section])]))
    assert text.count("So.†") == (0 if role in ("insights", "outlook", "recommendation") else 2)
    assert text.count("They differ. [disputed]") == 2


async def test_in_the_answer_each_inference_is_marked_and_the_mark_is_explained_there():
    text = await markdown(short(summary=Summary(answer=[SO, says("A fact."), says("Another."), SO], caveat=SO)))
    assert text.count("So.†") == 2
    assert "**Main caveat (analysis)**: So. (" in text
    assert text.count("† marks") == 1
    assert text.index("† marks") < text.index("## Sources")


@pytest.mark.parametrize(
    "block", [Listing(items=[[SO]] * 3), Table(columns=list("xyz"), rows=[Row(label="A", cells=[SO] * 3)])]
)
async def test_a_list_or_table_that_is_all_analysis_says_so_once(block):
    text = await markdown(holding(block))
    assert "†" not in text
    assert text.count("this report’s own reasoning") == 1


@pytest.mark.parametrize(
    ("blocks", "labels"),
    [
        ([Paragraph(entries=[SUPPOSE, SUPPOSE]), Paragraph(entries=[SUPPOSE])], 1),
        ([Paragraph(entries=[SUPPOSE, says("A fact."), SUPPOSE])], 2),
        ([Listing(items=[[SUPPOSE]] * 3)], 1),
        ([Listing(items=[[SUPPOSE], [says("A fact.")], [SUPPOSE]])], 2),
        ([Table(columns=["x", "y"], rows=[Row(label="A", cells=[SUPPOSE] * 2)])], 1),
        ([Paragraph(entries=[SUPPOSE]), Table(columns=["x"], rows=[Row(label="A", cells=[SUPPOSE])])], 1),
        ([Table(columns=["x", "y"], rows=[Row(label="A", cells=[says("1"), SUPPOSE])] * 2)], 2),
    ],
)
@pytest.mark.parametrize(("language", "label"), [("en", "**Worked example**"), ("zh", "**示例**")])
async def test_a_worked_example_is_labelled_once_for_a_run_even_among_advice(blocks, labels, language, label):
    text = await markdown(holding(*blocks, role="outlook", language=language))
    assert text.count(label) == labels


async def test_an_answer_that_is_mostly_analysis_says_so_once():
    text = await markdown(short(summary=Summary(answer=[SO, says("A fact."), SO], caveat=SO)))
    assert "†" not in text
    assert text.count("This answer is mostly this report’s own reasoning") == 1


async def test_a_table_with_some_analysis_says_so_in_the_heading_of_its_column():
    rows = [Row(label=label, cells=[says("A fact."), SO]) for label in "ABC"]
    text = await markdown(holding(Table(columns=["What", "When"], rows=rows)))
    assert "| What | When† |" in text
    assert "So.†" not in text and "† marks" in text


async def test_a_citation_names_each_sheet_once_and_calls_a_connected_source_internal_once():
    report = short()
    (web,), (passage,) = report.sources, report.passages.values()
    book = web.model_copy(update={"id": "b", "number": 2, "url": "", "site": "use.xlsx", "via": "file"})
    wiki = {"site": "wiki", "via": "connected", "connection": "wiki"}
    pages = [web.model_copy(update={**wiki, "id": f"w{number}", "number": number}) for number in (3, 4)]
    read_from = [("Use",), ("Use", "Quotes"), ("Fees",), ("Fees, net",)]
    sheets = [{"source": "b", "locator": Locator(unit="sheet", name=it[0], further=it[1:])} for it in read_from]
    changes = [*sheets, {"source": "w3"}, {"source": "w4"}]
    passages = {str(at): passage.model_copy(update={"id": str(at), **each}) for at, each in enumerate(changes)}
    summary = Summary(answer=[Statement(text="It pays.", passages=list(passages))])
    report = report.model_copy(update={"sources": [web, book, *pages], "passages": passages, "summary": summary})

    reading = await read(report, "html")

    places = "sheets Use, Quotes, sheet Fees, sheet Fees, net"
    assert reading.shows(f"(Sources: use.xlsx [2], {places}, internal; wiki [3] [4], internal)")


@pytest.mark.parametrize(("caption", "times"), [("Prices", 1), ("Prices by vendor", 2)])
async def test_a_caption_that_only_repeats_its_heading_is_left_out(caption, times):
    table = Table(columns=["x"], rows=[Row(label="A", cells=[says("A fact.")])], caption=caption)
    text = await markdown(short(chapters=[Chapter(topic="A", sections=[Section(heading="Prices", blocks=[table])])]))
    assert text.count("Prices") == times
