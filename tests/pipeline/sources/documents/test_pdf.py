import pytest

from pipeline.sources.documents.limits import MAX_PAGES
from tests.pipeline.sources.documents.files import bare_pdf, located, read, typeset

PROSE = (
    "The trial followed 742 households through two consecutive winters, and independently measured the efficiency "
    "of each installation. Performance deteriorated considerably wherever temperatures were uncharacteristically low."
)
PICTURE = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def words(text):
    return f"BT /F 10 Tf 50 50 Td ({text}) Tj ET"


def test_each_page_is_marked_with_its_number_and_blank_ones_are_passed_over():
    page = read("trial.pdf", typeset("First. #pagebreak() #pagebreak() Third."))

    assert located(page) == {"page 1": "First.", "page 3": "Third."}


@pytest.mark.parametrize(
    "layout", ["", "#set page(width: 7cm)\n#set par(justify: true)", "#set page(columns: 2, height: 5.5cm)"]
)
def test_lines_are_joined_into_the_paragraphs_that_were_written(layout):
    page = read("trial.pdf", typeset(f"{layout}\n= Results\n{PROSE}\n\n{PROSE}\n- Cheap\n- Quiet"))

    assert page.text.split("\n\n") == ["## Results", PROSE, PROSE, "• Cheap", "• Quiet"]


def test_a_compound_that_is_broken_at_its_hyphen_keeps_it():
    lines = "(It is well made and known to be the most well-) Tj 0 -12 Td (known pump of all that we tried.) Tj"

    assert "most well-known pump" in read("trial.pdf", bare_pdf(f"BT /F 10 Tf 50 700 Td {lines} ET")).text


def test_a_figure_stays_in_its_column_beside_an_empty_cell():
    cells = "[Model], [Price], [Noise], [Alpha 7], [£4,200], [41 dB], [Beta], [], [38 dB]"

    assert read("prices.pdf", typeset(f"#table(columns: 3, inset: 8pt, {cells})")).text == (
        "| Model | Price | Noise |\n| --- | --- | --- |\n| Alpha 7 | £4,200 | 41 dB |\n| Beta |  | 38 dB |"
    )


def test_a_raised_digit_does_not_join_the_number_before_it():
    page = read("trial.pdf", typeset("About 10#super(typographic: false)[6] readings."))

    assert page.text == "About 10⁶ readings."


@pytest.mark.parametrize("content", [PICTURE, f"{PICTURE} {words('Scanned with a phone')}"])
def test_a_scan_is_named_even_with_the_scanners_stamp_on_it(content):
    assert read("scan.pdf", bare_pdf(content, pages=2)) == "scanned"


def test_a_scan_with_recognised_text_is_read():
    assert read("scan.pdf", bare_pdf(f"{PICTURE} 3 Tr {words(PROSE[:90])}")).text == PROSE[:90].strip()


def test_a_pdf_that_needs_a_password_is_encrypted():
    lock = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>"

    assert read("locked.pdf", bare_pdf(words("Secret"), trailer=lock)) == "encrypted"


def test_a_blank_pdf_is_empty():
    assert read("blank.pdf", bare_pdf("")) == "empty"


def test_pages_are_read_up_to_the_limit():
    assert len(read("long.pdf", bare_pdf(words("Text"), MAX_PAGES)).marks) == MAX_PAGES
    assert read("long.pdf", bare_pdf(words("Text"), MAX_PAGES + 1)) == "too_long"


def test_a_dash_before_a_figure_is_no_bullet():
    assert read("trial.pdf", typeset("–5 °C was the lowest.")).text == "–5 °C was the lowest."
