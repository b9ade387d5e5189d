"""What the installed code offers to programs, and what it demands of them, as lines that two versions can compare."""

import typer
from pydantic import TypeAdapter

import pipeline
from bot.cli import app
from bot.settings import Settings

AT_LEAST = ("minimum", "exclusiveMinimum", "minLength", "minItems")
AT_MOST = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
EXACTLY = ("pattern", "multipleOf")


def surface():
    """For each command, class and so on: what it `offers`, and its `demands` with their values."""
    record = pipeline.Record.model_json_schema()
    classes = {"Record": record, **record["$defs"]}
    commands = typer.main.get_command(app).commands
    return {
        "pipeline": {"offers": [name for name in pipeline.__all__ if hasattr(pipeline, name)], "demands": {}},
        "settings": describe(Settings.model_json_schema()),
        **{f"footnote {name}": describe(_parameters(command)) for name, command in commands.items()},
        **{f"class {name}": describe(schema) for name, schema in classes.items()},
    }


def describe(schema):
    part = {"offers": [], "demands": {f"{name} required": True for name in schema.get("required", [])}}
    for name, field in schema.get("properties", {}).items():
        _add(part, name, field)
    return part


def breaches(released, today):
    """What a program that was written for the release would trip over. Additions are none of it."""
    found = []
    for name, old in released.items():
        if not (new := today.get(name)):
            found.append(f"{name} is gone")
            continue
        found += [f"{name} has lost {offer}" for offer in old["offers"] if offer not in new["offers"]]
        fields = {offer.split()[0] for offer in old["offers"]}
        for demand, value in new["demands"].items():
            field, rule = demand.split()
            if (field in fields or rule == "required") and _is_stricter(rule, value, old["demands"].get(demand)):
                found.append(f"{name} now demands {demand}: {value}")
    return found


def _is_stricter(rule, value, before):
    return before is None or (
        value > before if rule in AT_LEAST else value < before if rule in AT_MOST else value != before
    )


def _add(part, name, schema):
    part["demands"] |= {f"{name} {rule}": schema[rule] for rule in (*AT_LEAST, *AT_MOST, *EXACTLY) if rule in schema}
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        for choice in choices:
            _add(part, name, choice)
    elif "$ref" in schema:
        part["offers"].append(f"{name} as {schema['$ref'].rpartition('/')[2]}")
    elif "enum" in schema or "const" in schema:
        part["offers"] += [f"{name} = {value}" for value in schema.get("enum") or [schema["const"]]]
    else:
        part["offers"].append(f"{name} as {schema.get('format') or schema.get('type', 'anything')}")
    for key, suffix in ("items", "[]"), ("additionalProperties", "[]"), ("propertyNames", "[key]"):
        if isinstance(schema.get(key), dict):
            _add(part, name + suffix, schema[key])


def _parameters(command):
    """A command's flags and arguments as a JSON schema. An argument is known by its place, not by its name."""
    schema = {"properties": {}, "required": []}
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    for parameter in command.params:
        field = TypeAdapter(parameter.type_descriptor.annotation).json_schema()
        bounds = {"minimum": getattr(parameter, "min", None), "maximum": getattr(parameter, "max", None)}
        field |= {rule: bound for rule, bound in bounds.items() if bound is not None}
        flags = [*parameter.opts, *parameter.secondary_opts]
        for name in [f"argument-{arguments.index(parameter) + 1}"] if parameter in arguments else flags:
            schema["properties"][name] = field
            schema["required"] += [name] * parameter.required
    return schema
