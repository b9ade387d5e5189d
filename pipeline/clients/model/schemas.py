"""A reply's shape as a JSON schema, for a server that holds its model to one."""

import json
from functools import cache

from pydantic import BaseModel
from pydantic.json_schema import JsonSchemaValue

LONGEST_ENFORCED = 1_000
"""llama.cpp cannot compile a limit of 2,000 characters, and then ignores the whole schema without an error."""


class _NotStrict(Exception):
    """A part of the shape, such as a mapping or a tuple, has no strict schema."""


@cache
def loose_schema(shape: type[BaseModel]) -> JsonSchemaValue:
    """Long limits on strings are left to the prompt and to validation."""

    def without_long_limit(part: JsonSchemaValue) -> JsonSchemaValue:
        return {key: value for key, value in part.items() if key != "maxLength" or value <= LONGEST_ENFORCED}

    schema: JsonSchemaValue = json.loads(json.dumps(shape.model_json_schema()), object_hook=without_long_limit)
    return schema


@cache
def strict_schema(shape: type[BaseModel]) -> JsonSchemaValue | None:
    """Every key is required and no other is allowed. None for a shape that cannot be put that way.

    Limits and patterns are left to the prompt and to validation, since each provider refuses some of them.
    """
    schema = shape.model_json_schema()
    try:
        named = {name: _strict(part) for name, part in schema.get("$defs", {}).items()}
        return _strict(schema) | ({"$defs": named} if named else {})
    except _NotStrict:
        return None


def _strict(schema: JsonSchemaValue) -> JsonSchemaValue:
    match schema:
        case {"$ref": reference}:
            return {"$ref": reference}
        case {"anyOf": choices} | {"oneOf": choices}:
            return {"anyOf": [_strict(choice) for choice in choices]}
        case {"const": value, "type": kind}:
            return {"type": kind, "enum": [value]}
        case {"enum": values, "type": kind}:
            return {"type": kind, "enum": values}
        case {"items": dict(item)}:
            return {"type": "array", "items": _strict(item)}
        case {"properties": fields}:
            properties = {name: _property(field) for name, field in fields.items()}
            return {"type": "object", "properties": properties, "required": [*fields], "additionalProperties": False}
        case {"type": "string" | "integer" | "number" | "boolean" | "null" as kind}:
            return {"type": kind}
    raise _NotStrict


def _property(field: JsonSchemaValue) -> JsonSchemaValue:
    """The model cannot leave an optional key out, so it is told what to write instead. A `$ref` must stand alone."""
    if "default" not in field or "$ref" in field:
        return _strict(field)
    return _strict(field) | {"description": f"{json.dumps(field['default'], ensure_ascii=False)} if it does not apply"}
