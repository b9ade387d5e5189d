import pytest
from hypothesis import given

from pipeline.sources.passages import cut
from pipeline.sources.tokens import count_tokens
from pipeline.values.source import Locator, Mark, Page
from tests.pipeline.sources.fixtures import filler, page, scrambled


def test_a_passage_carries_the_headings_above_it():
    text = "Wren\n====\nA queue.\n\n## [Set-up](#set-up)\n\n### Linux\nUse apt.\n\n## 价格\n每月20元。"

    assert [(passage.headings, passage.text) for passage in cut(page(text))] == [
        (["Wren"], "A queue."),
        (["Wren", "Set-up", "Linux"], "Use apt."),
        (["Wren", "价格"], "每月20元。"),
    ]


@pytest.mark.parametrize(
    ("sentence", "end"),
    [("Dr. Lee timed run {} at 3.5 ms, e.g. on disk. ", "disk."), ("第{}次测试的延迟为3.5毫秒，结果稳定。", "稳定。")],
)
def test_a_long_paragraph_is_cut_between_sentences(sentence, end):
    passages = cut(page("".join(map(sentence.format, range(60)))))

    assert 5 < len(passages) < 30
    assert all(passage.text.endswith(end) for passage in passages)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_every_part_of_a_long_table_keeps_its_header(newline):
    rows = [f"| plan {number} | ${number} |" for number in range(200)]

    passages = cut(page(newline.join(["| Plan | Price |", "|---|---|", *rows])))

    assert len(passages) > 1
    assert {(passage.form, passage.header) for passage in passages} == {("table", "| Plan | Price |")}
    assert [row for passage in passages for row in passage.text.splitlines()] == rows


def test_a_code_block_stays_whole_and_holds_no_headings():
    code = "\n".join(f"    # step {number}\n\n    run({number})" for number in range(60))

    before, block, after = cut(page(f"# Use\nRun this.\n```python\n{code}\n```\nThat is all."))

    assert (block.form, block.text) == ("code", code)
    assert before.headings == block.headings == after.headings == ["Use"]


def test_a_fence_that_never_closes_does_not_turn_the_page_into_code():
    assert {passage.form for passage in cut(page(f"```\n{filler(5)}"))} == {"prose"}


def test_menus_and_images_are_left_out():
    text = "* [Home](/) | [Docs](/docs)\n\n![pixel](https://t.example/p.gif)\n\nSee [the guide](/guide) first."

    assert [passage.text for passage in cut(page(text))] == ["See [the guide](/guide) first."]


def test_a_heading_with_nothing_under_it_is_not_lost():
    assert cut(page("# Pro\n## $20 a month\n# Team\nAsk us."))[0].text == "$20 a month"


def test_no_passage_runs_across_the_pages_of_a_file():
    marks = [Mark(offset=offset, locator=Locator(unit="page", name=name)) for offset, name in [(0, "1"), (7, "2")]]

    passages = cut(page("First. Second.", url="", marks=marks))

    assert [(passage.locator.name, passage.text) for passage in passages] == [("1", "First."), ("2", "Second.")]


def test_no_passage_joins_the_fragments_of_an_excerpt():
    passages = cut(page("Wren is [...] the fastest.", excerpt_only=True))

    assert [passage.text for passage in passages] == ["Wren is", "the fastest."]


def test_an_id_comes_from_the_source_and_the_words_and_not_from_the_place():
    [alone] = cut(page("# B\nSecond."))

    assert cut(page("# A\nFirst.\n# B\nSecond."))[1].id == alone.id
    assert cut(page("# B\nSecond.", "https://other.example/"))[0].id != alone.id


@pytest.mark.parametrize("piece", ["a", "字", "a ", "a\n", "1,", "[a](", "| a ", "# a", "```\na"])
def test_text_without_sentences_still_gives_passages_that_a_small_model_can_read(piece):
    passages = cut(page(piece * 10_000))

    assert passages
    assert max(count_tokens(passage.text) for passage in passages) <= 2_500


@given(scrambled)
def test_a_passage_is_always_the_pages_own_text(text):
    passages = cut(page(text))

    assert all(passage.text.strip() and passage.text in text for passage in passages)
    assert len({passage.id for passage in passages}) == len(passages)


@given(scrambled)
def test_no_markup_makes_a_later_paragraph_vanish(text):
    assert any("The last word." in passage.text for passage in cut(page(f"{text}\n\nThe last word.")))


def test_code_keeps_the_language_that_its_fence_names():
    page = Page(url="https://a.example", title="", text="```js {2}\nlet a\n```\n\nOr:\n\n```\nb\n```\n\n```<b>\nc\n```")
    assert [each.language for each in cut(page) if each.form == "code"] == ["js", "", ""]
