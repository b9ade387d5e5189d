import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.sources.sentences import split

PIECES = [
    *"aB1 .。!?|>#-*`[]()（）“”\n\r\t\u3000热",
    "```",
    "\n\n",
    "[1]",
    "[^n]: ",
    "](http://a.example)",
    "Dr. ",
    "1. ",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_the_sentences_are_all_of_the_text_as_it_was_written(text):
    at = 0
    for sentence in split(text):
        assert sentence.text and text[sentence.start : sentence.end] == sentence.text
        assert sentence.start >= at and not text[at : sentence.start].strip()
        at = sentence.end
    assert not text[at:].strip()


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. J. Smith paid $3.50 in the U.S. on Jan. 5, e.g. for tea. ", "He left the U.S. ", "The end."],
        ['"Why?" he asked. ', 'She said "Go." ', "Redis runs `a. B` at https://a.example/x.Y?z=1 today."],
        ["It is fast. ([a](https://a.example/x)) ", "It is cheap. ", "[Redis](https://r.example) is not."],
        ["It costs $5.[1][2] ", "It is old.[^a] ", "It is small.¹ ", "Done."],
        ["他说：“很好。”", "价格是3.5元！", "见《你好！世界》。（来源：[站](https://z.example/中文)）", "完"],
        ["A paragraph that was wrapped by hand goes on for long enough to reach\r\nSeattle and back. ", "Yes."],
        ["Postgres 16 was released in September 2023 by its developers\n", "SQLite is small\n", "redis is quick"],
        [
            "# One. Two\n",
            "1. First. ",
            "Second.\n",
            "• Third\n",
            "| a. B | c |\n",
            "|---|---|\n",
            "```\nA. B\n\nC\n```",
        ],
    ],
)
def test_a_text_is_split_where_a_reader_would_split_it(sentences):
    assert [each.text for each in split("".join(sentences))] == [each.strip() for each in sentences]


def test_a_sentence_cites_its_links_and_those_of_the_notes_that_it_refers_to():
    text = (
        "One ([a](https://a.example/x_(y))). Two [1-2]. Three.[^n] Four [docs][d]. Five `https://code.example` "
        "![](https://picture.example/p.png). 见https://z.example/a了解更多。\n\n"
        "[^n]: Smith, https://n.example\n[d]: https://d.example\n\n"
        "## References\n[1] First. https://one.example\n2. [Second](https://two.example)"
    )

    assert [each.links for each in split(text)[:6]] == [
        ["https://a.example/x_(y)"],
        ["https://one.example", "https://two.example"],
        ["https://n.example"],
        ["https://d.example"],
        [],
        ["https://z.example/a"],
    ]


def test_a_text_with_no_full_stop_is_cut_into_pieces_that_a_prompt_can_hold():
    assert max(len(each.text) for each in split("word " * 2_000)) <= 1_200
