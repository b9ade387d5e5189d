import json
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from pipeline.clients.model.client import Prompt
from pipeline.clients.model.schemas import strict_schema
from pipeline.clients.model.shapes import example
from tests.pipeline.clients.asking import Colours, formats


class Text(BaseModel):
    form: Literal["text"]
    title: str = Field("", max_length=9, description="Named like a keyword of JSON Schema")


class Grid(BaseModel):
    form: Literal["grid"]
    rows: list[list[float | None]] = Field(min_length=2, max_length=3)


class Section(BaseModel):
    blocks: list[Annotated[Text | Grid, Field(discriminator="form")]]
    lead: Text = Field(Text(form="text"), description="A reference with a default")
    chart: Literal["bar", "line"] | None = None
    grid: Grid | None
    within: list["Section"] = []


class Sheet(BaseModel):
    sections: list[Section]


async def test_a_nested_shape_with_defaults_and_choices_goes_as_a_strict_schema(services, model_of, accounts):
    section = {"blocks": [{"form": "grid", "rows": [[1], [None]]}], "chart": None, "grid": None, "within": []}
    services.model.reply = lambda messages: json.dumps({"sections": [section]})

    reply = await model_of("anthropic").ask("fast", Prompt("Write.", "Pumps"), Sheet, accounts.meter)

    [call] = services.model.calls
    assert call.arguments["response_format"]["json_schema"]["strict"]
    assert reply.sections[0].blocks[0].rows == [[1], [None]]


def test_a_strict_schema_keeps_types_and_choices_and_says_what_stands_for_a_key_left_out():
    named = strict_schema(Sheet)["$defs"]

    assert named["Text"]["properties"] == {
        "form": {"type": "string", "enum": ["text"]},
        "title": {"type": "string", "description": '"" if it does not apply'},
    }
    assert named["Section"]["properties"]["chart"]["anyOf"] == [
        {"type": "string", "enum": ["bar", "line"]},
        {"type": "null"},
    ]


async def test_a_shape_that_has_no_strict_schema_gets_the_next_format(services, model_of, accounts):
    class Counted(Colours):
        counts: dict[str, int] = {}

    await model_of("openai-reasoning").ask("fast", Prompt("Name colours.", "Which?"), Counted, accounts.meter)

    assert formats(call.arguments for call in services.model.calls) == ["json_object"]


def test_the_example_shows_each_required_key():
    shown = json.loads(example(Sheet).partition(": ")[2])

    assert shown == {"sections": [{"blocks": [{"form": "text"}], "grid": {"form": "grid", "rows": [[1]]}}]}
