import json
from typing import Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from pipeline.clients.model.replies import read_reply
from pipeline.clients.model.shapes import describe
from tests.pipeline.clients.asking import GOOD, Colours


class Verdict(BaseModel):
    ruling: Literal["yes", "no"] = Field(description="Whether it holds.")
    reason: str | None = None


class Verdicts(BaseModel):
    verdicts: list[Verdict] = Field(default=[], max_length=4)


@pytest.mark.parametrize(
    "text",
    [
        GOOD,
        f"```json\n{GOOD}\n```",
        f"Here it is, with {{braces}}:\n{GOOD}\nAsk again for more, or send {{}}.",
        f'<think>Perhaps {{"colours": ["blue"]}}? No: {{"colours": </think>{GOOD}',
        f'Perhaps {{"colours": ["blue"]}}? No: {{"colours": </think>\n{GOOD}',
        f"\ufeff\n\n{GOOD}",
        '{"colours": ["r\\u0000e\\ud83dd"]}',
    ],
)
def test_a_whole_object_is_read_whatever_surrounds_it(text):
    assert read_reply(text, Colours).colours == ["red"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Red, I think.", "no JSON object"),
        ("    ", "no JSON object"),
        (f"<think>{GOOD}", "before its thinking"),
        (f"{GOOD}</think>", "no JSON object"),
        ('{"colours": ["red"],}', "not valid"),
        ('{"colours": []}', "colours: List should have at least 1 item"),
        (f'{{"reply": {GOOD}}}', "must have these keys: colours"),
        pytest.param('{"colours": ' + "[" * 50_000, "nested too deeply", id="deep"),
    ],
)
def test_any_other_reply_is_rejected_with_what_to_mend(text, problem):
    with pytest.raises(ValueError, match=problem):
        read_reply(text, Colours)


def test_no_beginning_of_a_reply_passes_as_the_whole():
    text = '{"verdicts": [{"ruling": "yes"}, {"verdicts": [], "ruling": "no", "reason": "{}"}]}'
    assert len(read_reply(text, Verdicts).verdicts) == 2
    for length in range(len(text)):
        with pytest.raises(ValueError, match="JSON"):
            read_reply(text[:length], Verdicts)


@settings(max_examples=50)
@given(st.lists(st.sampled_from(["<think>", "</think>", "```", '{"', "}", "\n", "\\", "红"])).map("".join))
def test_tags_and_fences_inside_a_string_are_text(text):
    assert read_reply(json.dumps({"colours": [text]}), Colours).colours == [text]


def test_a_shape_is_described_with_its_choices_limits_and_notes():
    assert describe(Verdicts).splitlines()[1:] == [
        "{",
        ' "verdicts"?: [Verdict, ...] // (at most 4 items)',
        "}",
        "Verdict is {",
        ' "ruling": "yes" | "no", // Whether it holds.',
        ' "reason"?: string | null',
        "}",
    ]
