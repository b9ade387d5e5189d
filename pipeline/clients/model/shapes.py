"""Tells a model what shape its reply must have, in far fewer tokens than a JSON schema."""

import json
from functools import cache

from pydantic import BaseModel
from pydantic.json_schema import JsonSchemaValue

INSTRUCTION = (
    "Reply with one json object of the shape below, and nothing else. A key marked ? may be left out. "
    "The notes after // are for you: write no comments."
)
LIMITS = {
    "minItems": "at least {} items",
    "maxItems": "at most {} items",
    "maxLength": "at most {} characters",
    "minimum": "at least {}",
    "maximum": "at most {}",
    "format": "format: {}",
}


@cache
def describe(shape: type[BaseModel]) -> str:
    schema = shape.model_json_schema()
    named = [f"{name} is {_type(part)}{_note(part)}" for name, part in schema.get("$defs", {}).items()]
    return "\n".join([INSTRUCTION, _type(schema), *named])


@cache
def example(shape: type[BaseModel]) -> str:
    """Without an example, a model in JSON mode may write nothing but spaces."""
    schema = shape.model_json_schema()
    return f"An example of the form only: {_literal(_sample(schema, schema.get('$defs', {})))}"


def _sample(schema: JsonSchemaValue, named: dict[str, JsonSchemaValue]) -> object:
    match schema:
        case {"$ref": str(reference)}:
            name = reference.rpartition("/")[2]
            # A shape may hold itself, and is then shown only once.
            return _sample(named.get(name, {}), {key: part for key, part in named.items() if key != name})
        case {"const": value} | {"enum": [value, *_]}:
            return value
        case {"anyOf": [choice, *_]} | {"oneOf": [choice, *_]}:
            return _sample(choice, named)
        case {"items": item}:
            return [_sample(item, named)]
        case {"properties": fields}:
            return {name: _sample(fields[name], named) for name in schema.get("required") or fields}
    return {"string": "...", "integer": 1, "number": 1, "boolean": False, "array": []}.get(schema.get("type", ""), {})


def _type(schema: JsonSchemaValue) -> str:
    match schema:
        case {"$ref": str(reference)}:
            return reference.rpartition("/")[2]
        case {"const": value}:
            return _literal(value)
        case {"enum": values}:
            return " | ".join(map(_literal, values))
        case {"anyOf": choices} | {"oneOf": choices}:
            return " | ".join(map(_type, choices))
        case {"prefixItems": items}:
            return f"[{', '.join(map(_type, items))}]"
        case {"items": item}:
            return f"[{_type(item)}, ...]"
        case {"properties": fields}:
            return _object(fields, schema.get("required", []))
        case {"additionalProperties": dict(value)}:
            return f"{{string: {_type(value)}, ...}}"
    return str(schema.get("type", "any"))


def _object(fields: dict[str, JsonSchemaValue], required: list[str]) -> str:
    lines = []
    for number, (name, field) in enumerate(fields.items(), 1):
        optional = "" if name in required else "?"
        comma = "," if number < len(fields) else ""
        lines.append(f' "{name}"{optional}: {_type(field)}{comma}{_note(field)}')
    return "\n".join(["{", *lines, "}"])


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _note(schema: JsonSchemaValue) -> str:
    limits = [f"({wording.format(schema[key])})" for key, wording in LIMITS.items() if key in schema]
    words = [*schema.get("description", "").split(), *limits]
    return f" // {' '.join(words)}" if words else ""
