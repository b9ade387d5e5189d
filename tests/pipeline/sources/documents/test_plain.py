import pytest

from pipeline.sources.documents.limits import MAX_CHARACTERS
from tests.pipeline.sources.documents.files import read

ENGLISH = "# Notes\n\nIt’s on Zoë’s résumé: the pump costs €4,200."
CHINESE = "热泵在低温下的能效比为 2.1。\n\n第二段：成本约为三万元。"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((ENGLISH, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        *((CHINESE, encoding) for encoding in ("utf-8", "utf-16", "utf-16-be", "utf-32", "gbk")),
        ("你好", "gbk"),
        ("朱镕基在低温下测得能效比为 2.1，成本约为三万元。", "gbk"),
        ("ヒートポンプの効率は低温で下がります。", "cp932"),
        ("히트펌프의 효율은 저온에서 떨어집니다.", "cp949"),
        ("Эффективность насоса падает при низкой температуре.", "cp1251"),
        ("✓✓ ★★ ┌──┐ 😀", "utf-8"),
    ],
)
def test_text_reads_the_same_however_it_was_saved(text, encoding):
    assert read("notes.txt", text.replace("\n", "\r\n").encode(encoding)).text == text


@pytest.mark.parametrize(("end", "encoding"), [(CHINESE, "utf-8"), (ENGLISH, "utf-8"), (ENGLISH, "cp1252")])
def test_a_long_file_is_not_taken_for_ascii_by_its_beginning(end, encoding):
    text = "A line of plain text.\n" * 12_000 + end

    assert read("notes.md", text.encode(encoding)).text.endswith(end)


def test_what_shows_nothing_is_left_out():
    assert read("log.txt", "\x1b[1;32mPassed\x1b[0m all 12 ef\xadfi\u200bciency tests".encode()).text == (
        "Passed all 12 efficiency tests"
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b" \r\n\t", "empty"), (b"\xef\xbb\xbf", "empty"), (bytes(range(256)) * 4, "not_text")],
    ids=["spaces", "mark", "binary"],
)
def test_a_file_without_text_is_named_with_the_cause(data, cause):
    assert read("notes.txt", data) == cause


def test_a_text_past_the_limit_is_refused_and_not_cut():
    assert len(read("notes.txt", b"a" * MAX_CHARACTERS).text) == MAX_CHARACTERS
    assert read("notes.txt", b"a" * (MAX_CHARACTERS + 1)) == "too_long"


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_a_log_full_of_colour_codes_reads_as_on_the_terminal(encoding):
    line = "\x1b[2K\x1b[1m\x1b[38;5;2mOK\x1b(B\x1b[m \x1b]8;;file:///a\x07测试通过\x1b]8;;\x07 \x1b[33m12\x1b[0m"

    assert read("build.log", f"{line}\n".encode(encoding)).text == "OK 测试通过 12"
