import pytest

from tests.pipeline.sources.documents.files import bare_pdf, read, typeset

ROWS = [
    ["Plan", "What the price covers", "Price", "Support"],
    ["Starter plan for small teams", "Five seats and one shared project with daily backups", "$40", "Email"],
    ["Team", "Fifty seats", "$350", "Email and chat on all working days"],
    ["Enterprise", "Any number of seats with an audit log", "$2,000", "A named engineer"],
]
BEFORE, AFTER = "These are the prices that we were quoted.", "All of them are before tax."


def table(rows, options):
    cells = ", ".join(f'"{cell}"' for row in rows for cell in row)
    return f"#table({options}, {cells})"


def rows_in(page):
    return [line[2:-2].split(" | ") for line in page.text.splitlines() if line.startswith("| ") and "---" not in line]


@pytest.mark.parametrize(
    "style",
    [
        "inset: 2pt",
        "align: horizon",
        "align: bottom + right",
        "fill: (_, y) => if calc.odd(y) { silver }",
        "stroke: none",
        "stroke: none, align: horizon + center",
        "stroke: (x: none)",
        "stroke: (x, y) => (left: if x > 0 { 1pt }, top: if y > 0 { 1pt })",
    ],
)
def test_each_row_keeps_its_own_cells_when_they_wrap(style):
    wrapped = table(ROWS, f"columns: (2.6cm, 3.2cm, 2cm, 3cm), {style}")

    page = read("prices.pdf", typeset(f"{BEFORE}\n{wrapped}\n{AFTER}"))

    assert rows_in(page) == ROWS
    assert page.text.startswith(f"{BEFORE}\n\n|") and page.text.endswith(f"|\n\n{AFTER}")


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_table_that_is_set_sideways_is_read_upright(angle):
    turned = f"#rotate({angle}deg, reflow: true)[{table(ROWS, 'columns: (2.6cm, 3.2cm, 2cm, 3cm)')}]"

    assert rows_in(read("prices.pdf", typeset(turned))) == ROWS


def test_a_merged_cell_labels_each_row_that_it_covers():
    cells = "[Region], [Year], [Units], table.cell(rowspan: 2)[North], [First], [12], [Second], [15]"

    page = read("sales.pdf", typeset(f"#table(columns: 3, {cells})"))

    assert rows_in(page)[1:] == [["North", "First", "12"], ["North", "Second", "15"]]


def test_rows_with_no_line_between_them_stay_apart():
    rows = [["Region", "Units"], ["North", "12"], ["South", "15"], ["West", "9"]]
    boxed = table(rows, "columns: 2, inset: 8pt, stroke: (_, y) => (x: 1pt, top: if y < 2 { 1pt }, bottom: 1pt)")

    assert rows_in(read("sales.pdf", typeset(boxed))) == rows


def test_a_table_that_was_written_line_by_line_is_read_by_its_rules():
    lines = {690: ["Plan", "Covers"], 670: ["Starter for", "Five seats"], 658: ["small teams", "and backups"]}
    text = " ".join(
        f"BT /F 10 Tf {x} {y} Td ({cell}) Tj ET"
        for y, row in lines.items()
        for x, cell in zip((55, 155), row, strict=True)
    )
    across = " ".join(f"50 {y} 200 0.5 re f" for y in (702, 684, 652))
    down = " ".join(f"{x} 652 0.5 50 re f" for x in (50, 150, 250))

    page = read("prices.pdf", bare_pdf(f"{across} {down} {text}"))

    assert rows_in(page) == [["Plan", "Covers"], ["Starter for small teams", "Five seats and backups"]]


def test_a_frame_around_prose_makes_no_table():
    page = read("note.pdf", typeset(f"#table(columns: 1, [Note], [{BEFORE}\n\n{AFTER}])"))

    assert page.text.split("\n\n") == ["Note", BEFORE, AFTER]


def test_graph_paper_is_not_searched_for_cells():
    lines = " ".join(f"{at} 0 m {at} 800 l 0 {at} m 600 {at} l" for at in range(0, 600, 4))

    assert read("plan.pdf", bare_pdf(f"{lines} S BT /F 10 Tf 50 50 Td (Ground floor) Tj ET")).text == "Ground floor"
