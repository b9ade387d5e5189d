import hashlib
import re

import pypdfium2
import pytest

from pipeline.report.render import MissingFont, fonts, render
from pipeline.values.report import Quotation, Row, Section, Statement, Summary, Table
from tests.pipeline.report.render.readers import read, texts_of
from tests.pipeline.report.render.samples import PAGE, rich, says, short

THAI = "ระบบจะลองทำงานที่ล้มเหลวใหม่อีกห้าครั้งก่อนที่จะหยุดและแจ้งเตือนผู้ดูแล"


def test_the_cjk_font_is_the_very_file_that_debian_ships():
    digest = hashlib.sha256(fonts.cjk_font().read_bytes()).hexdigest()
    assert digest == "b76b0433203017ca80401b2ee0dd69350349871c4b19d504c34dbdd80541690a"
    assert fonts.check_fonts() is None


def test_a_damaged_font_is_named_with_its_remedy(monkeypatch, tmp_path):
    (tmp_path / "font.ttc").write_bytes(b"half")
    monkeypatch.setattr(fonts, "cjk_font", lambda: tmp_path / "font.ttc")
    assert "pip install" in fonts.check_fonts()


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("zh", "失败的任务会重试五次。"),
        ("zh-TW", "失敗的任務會重試五次。"),
        ("ja", "失敗したジョブは五回まで再試行されます。"),
        ("ko", "실패한 작업은 다섯 번 다시 시도됩니다."),
        ("en", "It is called 重试 in the manual."),
    ],
)
async def test_chinese_japanese_and_korean_have_real_glyphs(language, text):
    assert b"NotoSansCJK" in await render(short(text, language), "pdf")
    assert (await read(short(text, language), "pdf")).shows(text)


@pytest.mark.parametrize("text", ["Задание повторяется.", "Η εργασία.", "Việc được thử lại.", "8 μs ≤ ½ € → ✓"])
async def test_other_alphabets_and_symbols_have_them_too(text):
    assert (await read(short(text), "pdf")).shows(text)


@pytest.mark.parametrize(
    ("language", "text"),
    [("th", THAI), ("ar", "تتم إعادة المحاولة خمس مرات " * 2), ("hi", "काम दोबारा चलता है " * 4)],
    ids=["th", "ar", "hi"],
)
async def test_a_script_with_no_font_is_refused_and_the_other_formats_are_not(language, text):
    with pytest.raises(MissingFont) as refusal:
        await render(short(text, language), "pdf")
    assert set(refusal.value.characters) <= {*text, " "}
    assert (await read(short(text, language), "docx")).shows(text)


async def test_an_emoji_or_a_foreign_title_is_boxed_and_explained():
    reading = await read(short("It ships 🚀 today.", source={"title": THAI}), "pdf")
    assert reading.shows("It ships □ today.")
    assert reading.shows("□" * len(THAI))
    assert reading.shows("□ stands for a character")


async def test_the_contents_give_the_right_pages_and_each_page_its_number():
    pdf = pypdfium2.PdfDocument(await render(rich(), "pdf"))
    pages = texts_of(pdf)
    chapters = {mark.get_title(): mark.get_dest().get_index() + 1 for mark in pdf.get_toc() if mark.level == 0}

    assert list(chapters) == ["Summary", "Delivery guarantees", "Throughput", "Limits", "Sources"]
    assert all(re.search(rf"{title}[ .]+{page}\b", "".join(pages)) for title, page in chapters.items())
    assert all(f"{number} / {len(pages)}" in page for number, page in enumerate(pages, 1))
    assert pdf.get_metadata_value("Title") == rich().title


async def test_long_words_wide_tables_and_endless_addresses_stay_on_the_page():
    word = "0123456789abcdef" * 12
    says = Statement(text=word, passages=["p"])
    table = Table(columns=["Internationalisation"] * 9, rows=[Row(label="Row", cells=[says] * 9)])
    report = short(
        title=word,
        summary=Summary(answer=[says], sections=[Section(blocks=[table, Quotation(passage="p")])]),
        source={"url": f"{PAGE}?{word * 45}"},
        passage={"text": f"{word}\n\n{word}", "form": "code"},
    )
    for page in pypdfium2.PdfDocument(await render(report, "pdf")):
        text = page.get_textpage()
        assert max(text.get_charbox(index)[2] for index in range(text.count_chars())) < page.get_width() - 60


def with_table(rows, sentences):
    cells = [f"Start{row}. {'Heron retries a job. ' * sentences}End{row}." for row in range(rows)]
    table = Table(
        columns=["Retries"], rows=[Row(label="Row", cells=[Statement(text=c, passages=["p"])]) for c in cells]
    )
    answer = [Statement(text="Heron retries.", passages=["p"])]
    return short(summary=Summary(answer=answer, sections=[Section(blocks=[table])]))


async def pages_of(report):
    return texts_of(pypdfium2.PdfDocument(await render(report, "pdf")))


async def test_a_short_row_is_not_split_between_pages():
    pages = await pages_of(with_table(rows=26, sentences=24))
    assert len(pages) > 3
    assert all(re.findall(r"Start(\d+)", page) == re.findall(r"End(\d+)", page) for page in pages)


async def test_a_short_table_is_not_split_between_pages():
    tables = with_table(rows=4, sentences=5).summary.sections * 14
    pages = await pages_of(short(summary=Summary(answer=[says("Heron retries.")], sections=tables)))
    assert len(pages) > 2
    assert all(page.count("Start0") == page.count("End3") for page in pages)


async def test_a_row_taller_than_a_page_runs_on_to_the_next():
    pages = await pages_of(with_table(rows=1, sentences=600))
    assert [number for number, page in enumerate(pages) if "Start0" in page] == [0]
    assert [number for number, page in enumerate(pages) if "End0" in page] == [2]
