from pathlib import Path

import pytest

import bot.wording
from pipeline.report.remarks import REMARKS
from pipeline.report.wording import WORDING, Catalogue, gap_text, left_out_text, usage_text
from pipeline.values.report import Gap, LeftOut
from pipeline.values.usage import Usage


def test_both_languages_have_the_same_phrases_with_the_same_blanks():
    assert WORDING.placeholders("zh") == WORDING.placeholders("en")
    assert REMARKS.placeholders("zh") == REMARKS.placeholders("en")


def test_a_gap_names_its_subject_and_each_query_once():
    gap = Gap(reason="not_found", subject="{price}", searched=["a", "b", "a"])
    assert gap_text(gap, "de") == "Nothing was found on “{price}”. Searched for: “a”, “b”."
    assert gap_text(gap, "zh-CN") == "未找到关于“{price}”的资料。已搜索：“a”、“b”。"


@pytest.mark.parametrize(
    ("usage", "text"),
    [
        (Usage(input_tokens=1200, searches=1, cost=0.314), "1,200 tokens · 1 search · about $0.31"),
        (Usage(output_tokens=1, searches=2, cost=0.001), "1 token · 2 searches · under $0.01"),
        (
            Usage(input_tokens=9, unpriced_tokens=9, cost=0.2),
            "9 tokens · 0 searches · cost unknown (no price is set for the model)",
        ),
    ],
)
def test_usage_never_gives_a_part_of_the_cost_as_the_whole(usage, text):
    assert usage_text(usage, "en") == text


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_cause_that_the_thread_gives_for_an_unread_file_has_wording_of_its_own(language):
    keys = Catalogue(Path(bot.wording.__file__).parent).placeholders(language)
    causes = [key.removeprefix("unread.") for key in keys if key.startswith("unread.")]
    texts = {left_out_text(LeftOut(name="a.pdf", cause=cause), language) for cause in [*causes, "a newer cause"]}
    assert len(texts) == len(causes) + 1 > 1
