"""What the outline, the progress and the answer show. Each must pass the stand-in's check of Block Kit."""

import pytest

from bot.sandbox.slack.block_kit import MessageSurface, ModalSurface
from bot.sandbox.slack.markup import as_read, links_in, pings_in
from bot.sandbox.slack.surfaces import accept, texts
from bot.slack.blocks.evidence import evidence_modal
from bot.slack.blocks.outline import outline_message
from bot.slack.blocks.progress import progress_message
from bot.slack.blocks.report import report_message
from bot.work.progress import JobProgress
from pipeline.values.progress import ChiefFinding, Progress
from pipeline.values.report import Chart, Formula, Gap, Row, Series, Table
from pipeline.values.shape import Deliverable, Shape
from tests.bot.values import PARTS, outline, report, session, statement, table

MARKUP = "*a* <!channel> & <https://b.example|c>"
PRICES = Table(
    caption=f"Prices {MARKUP}",
    columns=["Price", "Speed"],
    rows=[
        Row(label="SQLite", cells=[statement(MARKUP), Gap(reason="not_found", subject="speed", searched=["q"])]),
        Row(label="Redis", cells=[statement("$5", "p2", disputed=True), statement("Fast", inference=True)]),
    ],
)


class Shown:
    def __init__(self, surface, shape=MessageSurface):
        self.blocks = accept(surface, shape, "invalid_blocks")["blocks"]
        self.text = "\n".join(map(as_read, texts(self.blocks)))
        self.links = [link for text in texts(self.blocks) for link in links_in(text)]
        self.tables = [[list(map(as_read, row)) for row in it["rows"]] for it in self.blocks if it["type"] == "table"]
        assert {ping for text in texts(self.blocks) for ping in pings_in(text)} <= {"U1"}


def answer(of, language="en"):
    return Shown({"blocks": report_message(session(language), of, "report-1", with_files=True).blocks})


@pytest.mark.parametrize(
    ("language", "written_in", "shape", "line"),
    [
        ("en", "en", Shape(), "Length: standard"),
        ("en", "en", Shape(length="brief"), "Length: brief"),
        ("en", "en", Shape(length="thorough", size=1200), "Length: about 1,200 words"),
        ("en", "zh-CN", Shape(size=800), "Length: about 800 characters"),
        ("zh", "zh", Shape(size=800), "篇幅 ：约 800 字"),
        ("zh", "en", Shape(size=800), "篇幅 ：约 800 词"),
        ("en", "en", Shape(audience="the board <!here>"), "Written for: the board <!here>"),
        (
            "en",
            "en",
            Shape(
                deliverables=[
                    Deliverable(name="a table", form="table", rows=["A", "B"]),
                    Deliverable(name="a timeline", form="list"),
                ]
            ),
            "It will include: a table (A; B) · a timeline",
        ),
    ],
)
def test_outline_shows_its_shape(language, written_in, shape, line):
    message = outline_message(session(language, written_in), outline(shape=shape), "outline-1")

    assert line in Shown({"blocks": message.blocks}).text


def test_progress_shows_each_finding_under_its_chapter_with_its_source():
    findings = [
        ChiefFinding(text="It is <!here> fast.", site="lab.example", url="https://lab.example/a"),
        ChiefFinding(text="&" * 5_000, site="prices.xlsx", url=""),
    ]
    parts = {
        it.id: Progress(part=it.id, stage="done", finding=finding) for it, finding in zip(PARTS, findings, strict=True)
    }

    shown = Shown({"blocks": progress_message(session(), outline(), "progress-1", JobProgress(parts)).blocks})

    assert "Speed — done\n↳ It is <!here> fast. (lab.example)\n✅ Cost" in shown.text
    assert "… (prices.xlsx)" in shown.text and shown.links == ["https://lab.example/a"]


def test_answer_shows_the_first_table_with_its_marks_and_sources_and_cells_stay_text():
    shown = answer(report(PRICES, table()))

    ((heading, sqlite, redis),) = shown.tables
    assert heading == ["–", "Price", "Speed"]
    assert sqlite[:2] == ["SQLite", f"{MARKUP} [1]"] and sqlite[2].startswith("Not found")
    assert redis == ["Redis", "$5 (disputed) [2]", "Fast (analysis) [1]"]
    assert "Sources of the table: [1] lab.example [2] vendor.example" in shown.text
    assert {link.split("/")[2] for link in shown.links} == {"lab.example", "vendor.example"}


@pytest.mark.parametrize(
    ("largest", "too_large"),
    [
        (table(rows=99), table(rows=100)),
        (table(columns=19), table(columns=20)),
        (table(1, 1, "字" * 9_993), table(1, 1, "字" * 9_994)),
    ],
    ids=["rows", "columns", "characters"],
)
def test_table_that_does_not_fit_is_left_to_the_report(largest, too_large):
    assert answer(report(largest)).tables

    shown = answer(report(too_large))

    assert not shown.tables and "does not fit here" in shown.text


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        (
            "en",
            [
                "A (analysis)",
                "B (disputed)",
                "C (worked example)",
                "one publisher, Lab <!here>",
                "before the length",
                "“part 2”",
                "2 more",
            ],
        ),
        ("zh", ["A （分析）", "B （有争议）", "C （算例）", "一个发布方：Lab <!here>", "篇幅", "part 2", "另有 2 项"]),
    ],
)
def test_answer_without_chapters_is_frank_about_what_it_rests_on_and_lacks(language, expected):
    lines = [statement("A", inference=True), statement("B", disputed=True), statement("C", example=True)]
    gaps = [Gap(reason="not_found", subject=f"part {n}") for n in range(5)]

    shown = answer(report(answer=lines, main_publisher="Lab <!here>", short_of_length=True, unanswered=gaps), language)

    assert [words for words in expected if words not in shown.text] == []
    assert "⚠️" not in answer(report(), language).text


def test_evidence_covers_the_cells_and_formulas_of_a_summary_with_a_chart():
    chart = Chart(kind="bar", title="T", unit="$", labels=["a"], series=[Series(name="s", values=[5])], passages=["p2"])
    formula = Formula(latex=r"a_1 *b* < \frac{c}{d}", passage="p2")

    shown = Shown(evidence_modal(report(PRICES, chart, formula), "en"), ModalSurface)

    assert "Redis · Price\n$5 (disputed)" in shown.text
    assert shown.text.partition(formula.latex)[2].endswith("“What vendor.example wrote.”")


def test_evidence_of_a_large_table_is_cut_to_what_a_modal_holds():
    shown = Shown(evidence_modal(report(table(rows=50, columns=10)), "en"), ModalSurface)

    assert "SQLite ran 900" in shown.text and "The rest does not fit" in shown.text
