"""Block Kit's shapes and limits. A block or element that is not described here is refused."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator, model_validator

Id = Annotated[str, Field(min_length=1, max_length=255)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)

    @field_validator("*")
    @classmethod
    def _not_null(cls, value: object) -> object:
        _ensure(value is not None, "must be left out rather than null")
        return value


class Plain(Strict):
    type: Literal["plain_text"]
    text: str = Field(min_length=1, max_length=3000)
    emoji: bool = True


class Mrkdwn(Strict):
    type: Literal["mrkdwn"]
    text: str = Field(min_length=1, max_length=3000)
    verbatim: bool = False


Text = Annotated[Plain | Mrkdwn, Field(discriminator="type")]


def _ensure(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def _ensure_distinct(values: Iterable[str | None], name: str) -> None:
    given = [value for value in values if value]
    _ensure(len(given) == len(set(given)), f"each {name} must be unique")


def _up_to(limit: int) -> AfterValidator:
    def check(text: Plain | Mrkdwn) -> Plain | Mrkdwn:
        _ensure(len(text.text) <= limit, f"must be less than {limit + 1} characters")
        return text

    return AfterValidator(check)


class Confirm(Strict):
    title: Annotated[Plain, _up_to(100)]
    text: Annotated[Text, _up_to(300)]
    confirm: Annotated[Plain, _up_to(30)]
    deny: Annotated[Plain, _up_to(30)]
    style: Literal["primary", "danger"] | None = None


class Option(Strict):
    text: Annotated[Text, _up_to(75)]
    value: str = Field(min_length=1, max_length=150)
    description: Annotated[Text, _up_to(75)] | None = None


class Element(Strict):
    action_id: Id | None = None
    confirm: Confirm | None = None


class Button(Element):
    type: Literal["button"]
    text: Annotated[Plain, _up_to(75)]
    value: str | None = Field(None, min_length=1, max_length=2000)
    url: str | None = Field(None, min_length=1, max_length=3000)
    style: Literal["primary", "danger"] | None = None
    accessibility_label: str | None = Field(None, max_length=75)


class Choice(Element):
    type: Literal["radio_buttons", "checkboxes", "static_select", "overflow"]
    options: list[Option] = Field(min_length=1)
    initial_option: Option | None = None
    initial_options: list[Option] | None = Field(None, min_length=1)
    placeholder: Annotated[Plain, _up_to(150)] | None = None

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        most, own_fields = {
            "radio_buttons": (10, {"initial_option"}),
            "checkboxes": (10, {"initial_options"}),
            "static_select": (100, {"initial_option", "placeholder"}),
            "overflow": (5, set()),
        }[self.type]
        foreign = self.model_fields_set & {"initial_option", "initial_options", "placeholder"} - own_fields
        _ensure(not foreign, f"invalid additional property: {foreign}")
        _ensure(len(self.options) <= most, f"no more than {most} options allowed")
        _ensure_distinct((option.value for option in self.options), "option value")
        initial = self.initial_options or ([self.initial_option] if self.initial_option else [])
        _ensure(all(option in self.options for option in initial), "an initial option must be one of the options")
        if self.type in ("static_select", "overflow"):
            _ensure(all(isinstance(option.text, Plain) for option in self.options), "menus take plain_text only")
        return self


class TextBox(Strict):
    type: Literal["plain_text_input"]
    action_id: Id | None = None
    placeholder: Annotated[Plain, _up_to(150)] | None = None
    initial_value: str | None = Field(None, max_length=3000)
    multiline: bool = False
    min_length: int = Field(0, ge=0, le=3000)
    max_length: int = Field(3000, ge=1, le=3000)
    focus_on_load: bool = False


Control = Annotated[Button | Choice, Field(discriminator="type")]


class Block(Strict):
    block_id: Id | None = None


class Section(Block):
    type: Literal["section"]
    text: Text | None = None
    fields: list[Annotated[Text, _up_to(2000)]] | None = Field(None, min_length=1, max_length=10)
    accessory: Control | None = None
    expand: bool = False

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        _ensure(self.text or self.fields, "must have text or fields")
        return self


class Header(Block):
    type: Literal["header"]
    text: Annotated[Plain, _up_to(150)]


class Context(Block):
    type: Literal["context"]
    elements: list[Text] = Field(min_length=1, max_length=10)


class Divider(Block):
    type: Literal["divider"]


class Actions(Block):
    type: Literal["actions"]
    elements: list[Control] = Field(min_length=1, max_length=25)

    @model_validator(mode="after")
    def _tells_elements_apart(self) -> Self:
        _ensure_distinct((element.action_id for element in self.elements), "action_id")
        return self


class FeedbackButton(Strict):
    text: Annotated[Plain, _up_to(75)]
    value: str = Field(min_length=1, max_length=2000)
    accessibility_label: str | None = None


class FeedbackButtons(Strict):
    type: Literal["feedback_buttons"]
    action_id: Id | None = None
    positive_button: FeedbackButton
    negative_button: FeedbackButton


class ContextActions(Block):
    type: Literal["context_actions"]
    elements: list[FeedbackButtons] = Field(min_length=1, max_length=5)

    @model_validator(mode="after")
    def _tells_elements_apart(self) -> Self:
        _ensure_distinct((element.action_id for element in self.elements), "action_id")
        return self


class Input(Block):
    type: Literal["input"]
    label: Annotated[Plain, _up_to(2000)]
    element: Choice | TextBox = Field(discriminator="type")
    hint: Annotated[Plain, _up_to(2000)] | None = None
    optional: bool = False
    dispatch_action: bool = False

    @model_validator(mode="after")
    def _holds_a_value(self) -> Self:
        _ensure(self.element.type != "overflow", "an overflow menu is no input")
        return self


class RawText(Strict):
    type: Literal["raw_text"]
    text: str = Field(min_length=1)


class ColumnSetting(Strict):
    align: Literal["left", "center", "right"] = "left"
    is_wrapped: bool = False


class Table(Block):
    type: Literal["table"]
    rows: list[Annotated[list[RawText], Field(min_length=1, max_length=20)]] = Field(min_length=1, max_length=100)
    column_settings: list[ColumnSetting] | None = Field(None, max_length=20)

    @model_validator(mode="after")
    def _is_small_enough(self) -> Self:
        _ensure(sum(len(cell.text) for row in self.rows for cell in row) <= 10_000, "no more than 10000 characters")
        return self


AnyBlock = Annotated[
    Section | Header | Context | Divider | Actions | ContextActions | Input | Table, Field(discriminator="type")
]


class Surface(Strict):
    blocks: list[AnyBlock] = Field(max_length=100)

    @model_validator(mode="after")
    def _tells_blocks_apart(self) -> Self:
        _ensure_distinct((block.block_id for block in self.blocks), "block_id")
        return self


class MessageSurface(Surface):
    blocks: list[AnyBlock] = Field(max_length=50)

    @model_validator(mode="after")
    def _has_one_table_at_most(self) -> Self:
        _ensure(sum(isinstance(block, Table) for block in self.blocks) <= 1, "only_one_table_allowed")
        return self


class ViewSurface(Surface):
    private_metadata: str = Field("", max_length=3000)
    callback_id: str = Field("", max_length=255)
    external_id: str = Field("", max_length=255)

    @model_validator(mode="after")
    def _has_no_table(self) -> Self:
        _ensure(not any(isinstance(block, Table) for block in self.blocks), "a table can only be in a message")
        return self


class HomeSurface(ViewSurface):
    type: Literal["home"]


class ModalSurface(ViewSurface):
    type: Literal["modal"]
    title: Annotated[Plain, _up_to(24)]
    submit: Annotated[Plain, _up_to(24)] | None = None
    close: Annotated[Plain, _up_to(24)] | None = None
    clear_on_close: bool = False

    @model_validator(mode="after")
    def _can_be_submitted(self) -> Self:
        _ensure(self.submit or not any(isinstance(block, Input) for block in self.blocks), "inputs require submit")
        return self
