import io
from datetime import date

import pytest
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI

from pipeline.report.render.passage import as_plain_text
from pipeline.sources.passages import cut
from tests.pipeline.report.render import readers
from tests.pipeline.sources.documents.decks import TITLE_AND_LIST, add_slide, add_table, add_text, box, new_deck
from tests.pipeline.sources.documents.files import edited, located, read, saved
from tests.pipeline.sources.documents.test_as_written import quoting

SLIDE = "ppt/slides/slide1.xml"


def lines(deck):
    page = read("deck.pptx", deck if isinstance(deck, bytes) else saved(deck))
    return [line for passage in cut(page) for line in as_plain_text(passage).splitlines()]


def test_slides_keep_their_numbers_and_their_notes_are_a_place_of_their_own():
    deck = new_deck()
    first = add_slide(deck, "Churn fell to 3%", TITLE_AND_LIST, notes="Trials are not counted.")
    first.placeholders[1].text = "Support answers sooner\n价格未变"
    add_text(first, "Out of sight")._element.nvSpPr.cNvPr.set("hidden", "1")
    add_slide(deck, "Last year's draft", notes="Do not show.").element.set("show", "0")
    add_slide(deck)
    add_slide(deck, "Thank you")

    assert located(read("deck.pptx", saved(deck))) == {
        "slide 1": "# Churn fell to 3%\n\nChurn fell to 3%\n\n• Support answers sooner\n• 价格未变",
        "slide_notes 1": "# Churn fell to 3%\n\n## Speaker notes\n\nTrials are not counted.",
        "slide 4": "# Thank you\n\nThank you",
    }


def test_a_figure_is_read_next_to_its_label_whatever_was_drawn_first():
    deck = new_deck()
    slide = add_slide(deck, "Results")
    add_text(slide, "", 0, 0, 10, 7.5)
    add_text(slide, "Source: billing", 1, 6.5, 8)
    group = slide.shapes.add_group_shape()
    add_text(group, "Margin", 7, 3.5)
    add_text(group.shapes.add_group_shape(), "61%", 7, 3)
    for place in [("Growth", 4, 3.45), ("Churn", 1, 3.5), ("30%", 4, 2.95), ("3%", 1, 3)]:
        add_text(slide, *place)

    assert lines(deck) == ["Results", "3%", "Churn", "30%", "Growth", "61%", "Margin", "Source: billing"]


def test_a_merged_cell_counts_for_all_that_it_covers():
    deck = new_deck()
    rows = [["Region", "Sales", ""], ["", "Q1", "Q2"], ["North", "12", "14"], ["", "15", "16"]]
    table = add_table(add_slide(deck), rows)
    for first, last in [((0, 0), (1, 0)), ((0, 1), (0, 2)), ((2, 0), (3, 0))]:
        table.cell(*first).merge(table.cell(*last))

    assert lines(deck) == ["Region: North · Sales Q1: 12 · Sales Q2: 14", "Region: North · Sales Q1: 15 · Sales Q2: 16"]


def test_a_chart_is_a_table_of_its_values_as_they_are_formatted():
    deck = new_deck()
    dated, grouped = CategoryChartData(number_format="0.0%"), CategoryChartData()
    dated.categories = [date(2026, 1, 1), date(2026, 2, 1)]
    dated.add_series("Churn", [0.125, 0.1])
    dated.add_series("Target", [None, 0.08])
    year = grouped.add_category("FY26")
    year.add_sub_category("Q1"), year.add_sub_category("Q2")
    grouped.add_series("Seats", [40, 55])
    add_slide(deck).shapes.add_chart(XL_CHART_TYPE.LINE, *box(), dated)
    chart = add_slide(deck).shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *box(), grouped).chart
    chart.value_axis.axis_title.text_frame.text = "Thousands"
    chart.series[0].data_labels.number_format = '0" k"'

    assert lines(deck) == [
        "2026-01-01 · Churn: 12.5%",
        "2026-02-01 · Churn: 10.0% · Target: 8.0%",
        *["Thousands"] * 2,
        "FY26 Q1 · Seats: 40 k",
        "FY26 Q2 · Seats: 55 k",
    ]


def test_a_power_and_an_equation_make_no_other_figure():
    deck = new_deck()
    paragraph = add_text(add_slide(deck), "About 10").text_frame.paragraphs[0]
    power = paragraph.add_run()
    power.text = "6"
    power.font._element.set("baseline", "30000")
    paragraph.add_run().text = " rows, or "
    slide = deck.slides[0].part.blob.decode()
    shape = slide[slide.rindex("<p:sp>") : slide.rindex("</p:spTree>")]
    equation = '<m xmlns="http://schemas.microsoft.com/office/drawing/2010/main"><a:t>12</a:t></m></a:p>'
    both = (
        '<AlternateContent xmlns="http://schemas.openxmlformats.org/markup-compatibility/2006">'
        f"<Choice>{shape.replace('</a:p>', equation)}</Choice><Fallback>{shape}</Fallback></AlternateContent>"
    )

    assert lines(edited(saved(deck), SLIDE, shape.encode(), both.encode())) == ["About 10⁶ rows, or …"]


def test_the_words_of_a_smart_art_diagram_are_read():
    deck = new_deck()
    slide = add_slide(deck)
    steps = "".join(f"<pt><t><a:p><a:r><a:t>{step}</a:t></a:r></a:p></t></pt>" for step in ("Plan", "Ship"))
    model = f'<dataModel xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main">{steps}</dataModel>'
    part = Part(PackURI("/ppt/diagrams/data1.xml"), "application/xml", deck.part.package, model.encode())
    add_table(slide, [[""]])
    (frame,) = slide.element.xpath("//a:graphicData")
    frame.set("uri", "http://schemas.openxmlformats.org/drawingml/2006/diagram")
    relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    frame[:] = [
        frame.makeelement("relIds", {f"{{{relations}}}dm": slide.part.relate_to(part, f"{relations}/diagramData")})
    ]

    assert lines(deck) == ["Plan", "Ship"]


def test_a_deck_of_pictures_is_told_from_an_empty_one():
    deck = new_deck()
    slide = add_slide(deck)
    assert read("deck.pptx", saved(deck)) == "empty"
    Image.new("RGB", (4, 4)).save(picture := io.BytesIO(), "PNG")

    slide.shapes.add_picture(picture, 0, 0)

    assert read("deck.pptx", saved(deck)) == "pictures"


@pytest.mark.parametrize("format", ["md", "html", "pdf", "docx"])
async def test_a_report_cites_the_slide_in_either_language(format):
    deck = new_deck()
    add_slide(deck)
    add_slide(deck, "Churn fell", notes="Trials are not counted.")
    report = quoting(cut(read("deck.pptx", saved(deck))))

    english = await readers.read(report, format)
    chinese = await readers.read(report.model_copy(update={"language": "zh"}), format)

    assert english.shows(", slide 2") and english.shows(", notes to slide 2")
    assert chinese.shows("第 2 张幻灯片）") and chinese.shows("第 2 张幻灯片的备注）")


def test_a_price_that_is_struck_out_is_not_read():
    deck = new_deck()
    paragraph = add_text(add_slide(deck), "Now").text_frame.paragraphs[0]
    for text, strike in (" $120", "sngStrike"), (" $90", "noStrike"):
        run = paragraph.add_run()
        run.text = text
        run.font._element.set("strike", strike)

    assert read("deck.pptx", saved(deck)).text == "Now $90"
