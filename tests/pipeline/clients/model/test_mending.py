import json
from typing import Annotated, Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from pipeline.clients.model.client import Prompt
from pipeline.clients.model.replies import read_reply
from pipeline.errors import MalformedReply


class Line(BaseModel):
    text: str = Field(min_length=1, max_length=20)
    cites: list[Annotated[str, Field(min_length=1)]] = Field([], max_length=2)
    weight: Literal["high", "low"] = "low"
    disputed: bool = False


class Part(BaseModel):
    lines: list[Line] = Field(min_length=1, max_length=3)
    grid: list[list[int]] | None = None


class Essay(BaseModel):
    title: str = Field(max_length=20)
    parts: list[Part] = Field(min_length=1)
    caveats: list[Line]


ONE, TWO, LONG = {"text": "One."}, {"text": "第二。"}, {"text": "It holds, but only in winter."}


def essay(*lines, **fields):
    return json.dumps({"title": "Pumps", "parts": [{"lines": lines}], "caveats": []} | fields)


def texts(reply):
    return [[line.text for line in part.lines] for part in reply.parts]


@pytest.mark.parametrize(
    "bad", [{"text": ""}, LONG, {"text": None}, {"text": 1.10}, {}, None, "Three.", [], ONE | {"disputed": "perhaps"}]
)
def test_a_bad_item_is_dropped_and_no_text_is_shortened(bad):
    assert texts(read_reply(essay(ONE, bad, TWO), Essay)) == [["One.", "第二。"]]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ({"cites": ["P1", "", "P2"]}, {"cites": ["P1", "P2"]}),
        ({"cites": ["P1", "P2", "P3"]}, {"cites": ["P1", "P2"]}),
        ({"cites": "P1"}, {"cites": ["P1"]}),
        ({"cites": [7]}, {"cites": ["7"]}),
        ({"cites": None, "weight": None, "disputed": None}, {}),
        ({"weight": "High "}, {"weight": "high"}),
    ],
)
def test_an_item_whose_meaning_is_plain_is_mended(written, meant):
    assert read_reply(essay(ONE | written), Essay).parts[0].lines == [Line(**ONE | meant)]


def test_a_list_is_cut_to_its_first_good_items():
    assert texts(read_reply(essay(LONG, ONE, {}, TWO, LONG, ONE, TWO), Essay)) == [["One.", "第二。", "One."]]


def test_an_item_goes_with_the_last_of_the_items_that_it_needs():
    parts = [{"lines": [LONG]}, {"lines": [TWO], "grid": [[1, 2], "none", [3, 4]]}]

    [part] = read_reply(essay(parts=parts), Essay).parts

    assert (part.lines, part.grid) == ([Line(**TWO)], [[1, 2], [3, 4]])


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (essay(LONG), "parts.0.lines.0.text: String should have at most 20"),
        (essay(ONE, title="A title that goes on and on"), "title: String should have at most 20"),
        (essay(ONE, caveats="None."), "caveats: Input should be a valid list"),
        (essay(ONE, caveats=[LONG]), "caveats.0.text"),
        (essay(ONE, TWO)[:-30], "not valid"),
    ],
)
def test_a_reply_that_would_lose_more_than_an_item_is_rejected_with_the_first_cause(text, problem):
    with pytest.raises(ValueError, match=problem):
        read_reply(text, Essay)


def test_a_check_that_misses_a_dropped_item_also_says_why_it_was_dropped():
    def two_lines(reply):
        if len(reply.parts[0].lines) != 2:
            raise ValueError("Write two lines.")

    with pytest.raises(ValueError, match=r"Write two lines\. parts.0.lines.1.text: String should have at most 20"):
        read_reply(essay(ONE, LONG), Essay, two_lines)


@pytest.mark.parametrize(("caveat", "calls"), [({"text": ""}, 1), (LONG, 3)])
async def test_one_bad_item_never_loses_the_reply(services, new_model, accounts, caveat, calls):
    services.model.reply = lambda messages: essay(ONE, caveats=[caveat])

    reply = await new_model().ask("fast", Prompt("Write.", "Pumps"), Essay, accounts.meter)

    assert (texts(reply), reply.caveats, len(services.model.calls)) == ([["One."]], [], calls)


async def test_a_list_of_nothing_but_bad_items_does_not_pass_as_empty(services, new_model, accounts):
    services.model.reply = lambda messages: essay(ONE, caveats=[LONG, LONG])

    with pytest.raises(MalformedReply):
        await new_model().ask("fast", Prompt("Write.", "Pumps"), Essay, accounts.meter)


JUNK = st.recursive(
    st.sampled_from([None, True, 3, 1.5, "", "HIGH", "One.", LONG["text"]]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from([*Line.model_fields, *Part.model_fields]), inner),
    max_leaves=12,
)


@settings(max_examples=60, deadline=None)
@given(JUNK, JUNK)
def test_whatever_stands_beside_a_good_item_it_is_kept(line, part):
    assert texts(read_reply(essay(parts=[{"lines": [TWO, line]}, part]), Essay))[0][0] == "第二。"
