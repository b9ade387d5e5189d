"""The decision on what a message asks for, apart from what is then done."""

from typing import get_args

import pytest

from benchmarks.intents import SITUATIONS, Example, Result, examples, misses
from bot.conversation.intents import Meaning, decide, known
from pipeline.values.intent import Intent, Reading


@pytest.mark.parametrize(
    ("state", "intent", "texts"),
    [
        ("researching", "stop", ["No, stop!", "stop researching", "please stop this", "不对，停止", "never mind"]),
        ("researching", "stop", ["don't continue", "不要继续", "别继续了", "no, wait", "不对，等一下"]),
        ("researching", "status", ["how is it going?", "进展如何？"]),
        ("reviewing", "reject", ["ok 👎", "ok :-1::skin-tone-3:", "no", "don't start"]),
        ("reviewing", "revise", ["add pricing", "ok, but drop part 2", "好的，但是加上价格"]),
        ("clarifying", "skip", ["ok", "好的"]),
        ("clarifying", "answer", ["yes", "no"]),
        ("clarifying", "chatter", ["ok wait"]),
        ("paused", "resume", ["resume", "继续"]),
        ("done", "chatter", ["perfect", "ok thanks", "👍"]),
        ("done", "delete", ["delete this session", "删除这个会话"]),
        ("done", "export", ["send me the Word version", "发我 Word 版"]),
        ("none", "remember", ["remember: we run on AWS", "*remember:* we run on AWS", "记住：我们用阿里云"]),
        ("none", "research", ["quick: email etiquette", "How do heat pumps work?"]),
    ],
)
def test_code_knows_common_phrases(state, intent, texts):
    assert {text: known(text, SITUATIONS[state]).intent for text in texts} == dict.fromkeys(texts, intent)


@pytest.mark.parametrize("text", ["Sure", "go ahead and run it", "确定", "ok 👍"])
def test_plain_approval_is_sure(text):
    assert known(text, SITUATIONS["reviewing"]) == Meaning("approve")


@pytest.mark.parametrize("text", ["Looks great", "ja", "はい", "👍", "ok?", "ok 🤔", "ok...", "ok :/", "~go ahead~"])
def test_approval_with_any_doubt_is_not(text):
    assert known(text, SITUATIONS["reviewing"]) == Meaning("approve", sure=False)


@pytest.mark.parametrize(
    "text", ["don't stop", "别停", "stop using Reddit", "yes, delete this session", "don't wait", "no, continue"]
)
def test_code_leaves_what_it_could_misread_to_the_model(text):
    assert known(text, SITUATIONS["researching"]) is None


@pytest.mark.parametrize("text", ["how do I use this?", "How does it work?", "what's up", "这是什么"])
def test_question_that_may_be_about_the_bot_opens_no_session_unread(text):
    assert known(text, SITUATIONS["none"]) is None


@pytest.mark.parametrize("state", SITUATIONS)
def test_no_reading_is_sure(state):
    assert not any(decide("hm, well", SITUATIONS[state], Reading(intent=it)).sure for it in get_args(Intent))


@pytest.mark.parametrize(("text", "intent"), [("oh god stop, wrong topic", "stop"), ("stop using Reddit", "steer")])
def test_without_the_model_research_stops_in_doubt(text, intent):
    assert decide(text, SITUATIONS["researching"], None).intent == intent


def test_benchmark_covers_every_intent_and_names_no_held_out_miss():
    everything = examples()

    written = misses([Result(it, Meaning("other"), "model") for it in everything])

    assert {it.intent for it in everything} == set(get_args(Intent))
    assert min(sum(it.held_out == half for it in everything) for half in (True, False)) >= 100
    assert {Example(*row.split("\t")[:2], row.split("\t")[4]).held_out for row in written.splitlines()[1:]} == {False}
