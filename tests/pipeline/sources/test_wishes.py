import pytest

from pipeline.sources.wishes import may_limit_sources, rules_out_web


@pytest.mark.parametrize(
    "text",
    [
        "Answer from the attached handbook only, no web",
        "What is our leave policy? Please don’t search the web.",
        "Total by region (NO WEB SEARCH)",
        "stop using the internet from now on",
        "use only the attached file",
        "年假有几天？不要联网",
        "只根据附件回答：年假有几天",
        "预算是多少 不要联网 https://a.example/x",
        "请勿上网搜索。",
    ],
)
def test_code_knows_the_plain_ways_to_rule_out_the_web(text):
    assert rules_out_web(text) and may_limit_sources(text)


@pytest.mark.parametrize(
    "text",
    [
        "How do I install Python packages without internet?",
        "Why do some people never use the web?",
        "No web framework is faster than Go's net/http, right?",
        "不联网的智能家居有哪些？",
        "Keep this off the net",
        "Bitte ohne Internet",
    ],
)
def test_a_subject_or_a_less_plain_wish_is_left_to_the_model(text):
    assert may_limit_sources(text) and not rules_out_web(text)


@pytest.mark.parametrize("text", ["Compare web frameworks", "Only official docs, not Reddit", "对比三种神经网络"])
def test_an_ordinary_question_does_not_wait_for_the_model(text):
    assert not may_limit_sources(text)
