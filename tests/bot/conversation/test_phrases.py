import pytest

from bot.conversation.phrases import phrase_of, without_quick
from pipeline.report.wording.language import language_of


@pytest.mark.parametrize(
    "text",
    ["approve", "OK.", "ＯＫ", "*LGTM*", "lgtm :+1:", "ok 👍", "Yes please!", "好的", "可以。", "开始吧", " 好的\n"],
)
def test_whole_message_approves_however_it_is_typed(text):
    assert phrase_of(text) in ("approval", "yes")


@pytest.mark.parametrize(
    "text",
    [
        *("ok, but add pricing", "ok?", "not ok", "don't start", "~approve~", "ok wait", "okay-ish", "token", "👍"),
        *("不可以", "可以吗", "好的，但是加上价格", "先别开始", "不行", "好的，等一下", "go deeper", "start with cost"),
    ],
)
def test_anything_more_or_less_does_not(text):
    assert phrase_of(text) not in ("approval", "yes")


@pytest.mark.parametrize("text", ["don't stop", "stop using Reddit", "不要停"])
def test_stop_within_a_sentence_stops_nothing(text):
    assert phrase_of(text) != "stop"


@pytest.mark.parametrize("opening", ["quick: ", "Quick:", "*quick:* ", "快速：", "快速: ", "QUICK ： "])
def test_quick_is_recognised_as_people_type_it(opening):
    assert without_quick(f"{opening}why?") == ("why?", True)


def test_quick_without_a_colon_is_part_of_the_question():
    assert without_quick("快速排序是什么") == ("快速排序是什么", False)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("对比 PostgreSQL、SQLite、Redis", "zh"),
        ("What does 美的 sell?", "en"),
        ("What does 华为 sell in Europe?", "en"),
        ("对比 React 和 Vue", "zh"),
        ("東京の人口は？", "en"),
        ("這份報告比較了三種任務佇列的吞吐量、延遲和運維成本，作者是約翰・史密斯。", "zh"),
        ("", "en"),
    ],
)
def test_fixed_wording_follows_the_language_of_the_question(text, language):
    assert language_of(text) == language
