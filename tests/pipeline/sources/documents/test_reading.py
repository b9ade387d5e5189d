import asyncio
import signal

import docx
import pytest

from pipeline.sources.documents import MAX_BYTES, UnreadableFile, limits, office, read_document
from tests.pipeline.sources.documents.files import edited, read, saved, typeset, workbook

BOOK = saved(workbook(Notes=[["Otters hold hands."]]))
SHEET = "xl/worksheets/sheet1.xml"
MANY_CELLS = (b"1," * 199 + b"1\n") * 50_000


@pytest.fixture
def readers(monkeypatch):
    """The processes that are started, and the environment of each."""
    start, started = asyncio.create_subprocess_exec, {}

    async def watched(*arguments, **options):
        process = await start(*arguments, **options)
        started[process] = options["env"]
        return process

    monkeypatch.setattr(asyncio, "create_subprocess_exec", watched)
    return started


async def cause_of(name, data):
    with pytest.raises(UnreadableFile) as unreadable:
        await read_document(name, data)
    assert unreadable.value.name == name
    return unreadable.value.cause


async def test_every_kind_of_file_becomes_a_page_named_after_it_and_no_reader_sees_a_key(readers, monkeypatch):
    monkeypatch.setenv("TAVILY_API_KEY", "tvly-secret")
    document = docx.Document()
    document.add_paragraph("Otters hold hands.")
    files = {
        "报告.PDF": typeset("Otters hold hands."),
        "../a b.docx": saved(document),
        "book.xlsx": BOOK,
        "table.csv": b"Otters hold hands.",
        "-notes.md": b"Otters hold hands.",
    }

    pages = await asyncio.gather(*(read_document(name, data) for name, data in files.items()))

    assert [(page.url, page.title) for page in pages] == [("", name) for name in files]
    assert all(page.text.endswith("Otters hold hands.") for page in pages)
    assert [[mark.locator.name for mark in page.marks] for page in pages] == [["1"], [], ["Notes"], [], []]
    assert "tvly-secret" not in str(readers)


async def test_a_wrong_kind_or_size_is_refused_without_being_read(readers):
    assert await cause_of("slides.key", b"PK") == "unsupported"
    assert await cause_of("slides.PPT", office.COMPOUND_FILE) == "old_format"
    assert await cause_of("nothing.pdf", b"") == "empty"
    assert await cause_of("huge.txt", bytes(MAX_BYTES + 1)) == "too_large"
    assert not readers


@pytest.mark.parametrize("name", ["cut.pdf", "cut.docx", "cut.xlsx", "cut.pptx"])
def test_half_a_download_or_a_sign_in_page_is_damaged(name):
    whole = typeset("Text") if name.endswith("pdf") else BOOK

    assert read(name, whole[: len(whole) // 2]) == read(name, b"<html>Sign in</html>") == "damaged"


@pytest.mark.parametrize("name", ["locked.docx", "locked.xlsx", "locked.pptx"])
def test_a_locked_office_file_is_told_from_an_old_one(name):
    assert read(name, office.COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le")) == "encrypted"
    assert read(name, office.COMPOUND_FILE + "Workbook".encode("utf-16-le")) == "old_format"


def test_an_archive_that_unpacks_past_the_limit_is_not_opened(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_WORKBOOK_BYTES", 100_000)

    assert read("bomb.xlsx", edited(BOOK, SHEET, b"<sheetData>", b"<sheetData>" + b" " * 100_000)) == "too_complex"


def test_an_office_file_cannot_pull_in_another_file(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("private")
    document = docx.Document()
    document.add_paragraph("Public X")
    entity = f'<!DOCTYPE d [<!ENTITY x SYSTEM "{secret.as_uri()}">]><w:document'.encode()
    data = edited(
        edited(saved(document), "word/document.xml", b"<w:document", entity), "word/document.xml", b" X<", b"&x;<"
    )

    assert read("entity.docx", data).text == "Public"


async def test_a_file_that_needs_too_much_memory_ends_only_its_reader(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TABLE_MEMORY", 150 * 2**20)

    assert await cause_of("many.csv", MANY_CELLS) == "too_complex"


async def test_a_slow_file_has_its_reader_ended(readers, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TABLE_SECONDS", 0.1)

    assert await cause_of("many.csv", MANY_CELLS) == "too_slow"
    assert [process.returncode for process in readers] == [-signal.SIGKILL]


async def test_only_a_few_files_are_read_at_once_and_cancelling_ends_their_readers(readers):
    reading = [asyncio.create_task(read_document("many.csv", MANY_CELLS)) for _ in range(5)]
    while len(readers) < limits.MAX_AT_ONCE:  # noqa: ASYNC110
        await asyncio.sleep(0.02)
    await asyncio.sleep(0.05)

    for task in reading:
        task.cancel()
    await asyncio.wait(reading)

    assert [process.returncode for process in readers] == [-signal.SIGKILL] * limits.MAX_AT_ONCE
