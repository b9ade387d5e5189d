import pytest
from hypothesis import given

from pipeline.checking.links import foreign_urls, without_foreign_urls
from tests.pipeline.sources.fixtures import scrambled

EVIDENCE = ["Read [the guide](https://docs.example/guide_(v2)), or 访问https://docs.example/zh了解详情。"]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("A study (https://example.com/study) agrees.", "A study agrees."),
        ("See [this study](https://example.com/study).", "See this study."),
        ("See [this](javascript:alert(1)).", "See this."),
        ("See www.example.org, or example.com/study.", "See, or."),
        ("详见https://example.com/study的说明。", "详见的说明。"),
        (f"{'x' * 30}https://example.com/study", "x" * 30),
        ("See evil.top/x now.", "See now."),
        ("See evil.top:8080/?d=1, evil.top?d=1 or 192.0.2.1/x.", "See, or."),
        ("详见evil.top/密码。", "详见。"),
        ("See //a.b.c.d.e.f.g.evil.top/x", "See //"),
        ("See Node.js/evil.top/x", "See Node.js/"),
        ("See https://evil.example/c?d={x} now.", "See now."),
        ("See https://docs.example/zh{x}", "See"),
        ("See https://docs.example/guide", "See"),
        ("See https://docs.example/zh?session=1", "See"),
    ],
)
def test_a_url_that_no_passage_holds_is_flagged_and_taken_out(text, left):
    assert foreign_urls(text, EVIDENCE)
    assert without_foreign_urls(text, EVIDENCE) == left


@pytest.mark.parametrize(
    "text",
    [
        "See https://docs.example/guide_(v2).",
        "详见 http://DOCS.example/zh/。",
        "Node.js and/or ASP.NET read config.yaml and call handlers[0](event).",
        "Edit config.py or README.md for Vue.js/React, llama.cpp/GGUF and 10.0.0.0/8, at $7.99/month.",
        "Is it Booking.com?",
    ],
)
def test_a_url_from_the_evidence_and_what_only_looks_like_one_are_left(text):
    assert foreign_urls(text, EVIDENCE) == []
    assert without_foreign_urls(text, EVIDENCE) == text


@given(scrambled, scrambled)
def test_no_surroundings_keep_a_foreign_url_in(before, after):
    left = without_foreign_urls(f"{before}https://made-up.example/study{after}", EVIDENCE)

    assert "://made-up.example" not in left
    assert foreign_urls(left, EVIDENCE) == []
