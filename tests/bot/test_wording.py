from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.wording import CATALOGUE, escape, link, width
from pipeline.report.wording import WORDING
from pipeline.sources.documents import Cause


def test_both_languages_have_the_same_phrases_with_the_same_blanks():
    assert CATALOGUE.placeholders("zh") == CATALOGUE.placeholders("en")


@settings(max_examples=200)
@given(st.text("<>&|!@ a\n😀中"), st.integers(1, 30))
def test_escaped_text_fits_and_holds_no_markup_or_half_an_entity(text, limit):
    escaped = escape(text, limit)

    assert width(escaped) <= limit
    assert not set("<>&") & set(escaped.replace("&lt;", "").replace("&gt;", "").replace("&amp;", ""))


def test_only_a_web_address_becomes_a_link_and_it_cannot_break_out():
    assert link("javascript:alert(1)", "x") == "x"
    assert link("https://a.example/|><!here>", "<b>") == "<https://a.example/%7C%3E%3C!here%3E|&lt;b&gt;>"


@pytest.mark.parametrize("cause", get_args(Cause))
def test_each_cause_of_an_unread_file_is_worded_for_the_thread_and_the_report(cause):
    assert f"unread.{cause}" in CATALOGUE and f"unread.{cause}" in WORDING
