"""Keeps the names that hash a value what they were in format 1, whatever fields the value has gained since."""

from typing import Any

from pipeline.values.brief import Answer, Brief, Request
from pipeline.values.outline import Outline, Scope, Subtopic
from pipeline.values.value import Value
from pipeline.values.verdict import Checked, Claim, Judged, Verdict

_FIELDS: dict[type[Value], str] = {
    Request: "question asked_on discussion",
    Answer: "question answer",
    Brief: "request kind language answers replies assumptions asked",
    Scope: "include_domains exclude_domains start_date end_date",
    Subtopic: "topic explain priority",
    Outline: "version main_topic research_questions sub_topics options criteria scope feedback changes",
    Claim: "text passages form lead about arithmetic disputed",
    Verdict: "ruling reason passages shown faults",
    Checked: "claim verdict rewrite",
    Judged: "claim verdict",
}


def stable_json(value: Value) -> str:
    """The value's JSON, in which a field that format 1 lacked appears only if it is not at its default."""
    return value.model_dump_json(exclude=_unused_fields(value))


def _unused_fields(value: object) -> dict[Any, Any]:
    if isinstance(value, list):
        return {at: _unused_fields(item) for at, item in enumerate(value)}
    if not isinstance(value, Value):
        return {}
    released = next((fields.split() for kind, fields in _FIELDS.items() if isinstance(value, kind)), [])
    return {
        name: (name not in released and getattr(value, name) == field.get_default(call_default_factory=True))
        or _unused_fields(getattr(value, name))
        for name, field in type(value).model_fields.items()
    }
