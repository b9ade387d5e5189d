from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.conversation.events import Refused
from bot.wording import CATALOGUE, escape, link, width
from pipeline.errors import Service
from pipeline.report.wording import WORDING
from pipeline.sources.documents import Cause
from pipeline.values.brief import Kind
from pipeline.values.check import Doubt, Problem, Result
from pipeline.values.intent import FileFormat
from pipeline.values.outline import Priority
from pipeline.values.progress import Progress
from pipeline.values.report import Chart
from pipeline.values.shape import Shape
from pipeline.values.source import Locator
from pipeline.values.watch import Change
from storage.session import Pause, State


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


def values_of(kind):
    return [kind] if isinstance(kind, str) else [value for each in get_args(kind) for value in values_of(each)]


def field(model, name):
    return model.model_fields[name].annotation


WORDED_BY_VALUE = [
    (CATALOGUE, "stage", field(Progress, "stage")),
    (CATALOGUE, "unread", Cause),
    (CATALOGUE, "kind", Kind),
    (CATALOGUE, "priority", Priority),
    (CATALOGUE, "length", field(Shape, "length")),
    (CATALOGUE, "service", Service),
    (CATALOGUE, "status", State),
    (CATALOGUE, "state", State),
    (CATALOGUE, "pause", field(Pause, "reason")),
    (CATALOGUE, "terminal.pause", field(Pause, "reason")),
    (CATALOGUE, "refused", field(Refused, "reason")),
    (CATALOGUE, "format", FileFormat),
    (CATALOGUE, "check.count", Result),
    (CATALOGUE, "check.doubt", Doubt),
    (CATALOGUE, "check.kind", field(Problem, "kind")),
    (CATALOGUE, "watch.kind", field(Change, "kind")),
    (WORDING, "unread", Cause),
    (WORDING, "kind", Kind),
    (WORDING, "place", field(Locator, "unit")),
    (WORDING, "chart", field(Chart, "kind")),
]


@pytest.mark.parametrize(("catalogue", "table", "kind"), WORDED_BY_VALUE, ids=[row[1] for row in WORDED_BY_VALUE])
def test_each_value_that_is_shown_by_its_name_has_wording(catalogue, table, kind):
    assert values_of(kind)
    assert [value for value in values_of(kind) if f"{table}.{value}" not in catalogue] == []
