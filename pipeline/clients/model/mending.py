"""Validates a reply so that one bad item of a list costs that item, and not the reply. No text is ever shortened.

Items close up when one is dropped, so a shape must not match items by their position: a table's cell names its column.
"""

from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel, JsonValue, ValidationError
from pydantic_core import ErrorDetails

Reply = TypeVar("Reply", bound=BaseModel)
Items = list[JsonValue]
Step = tuple[Items, int] | tuple[dict[str, JsonValue], str]
"""A list and a position in it, or an object and one of its keys."""


def validate(
    value: dict[str, JsonValue], shape: type[Reply], check: Callable[[Reply], None] | None, last_attempt: bool
) -> Reply:
    """Changes `value`. Raises a `ValueError` that names the faults if the model should be asked again."""
    mending = _Mending(value)
    while True:
        try:
            reply = shape.model_validate(value)
            break
        except ValidationError as error:
            if not mending.apply(error.errors()):
                raise ValueError(mending.faults) from None
    for name, field in shape.model_fields.items():
        items = value.get(field.alias or name)
        # An emptied list would read as "there is nothing". In the end, losing one item is better than losing the reply.
        if field.is_required() and items == [] and mending.lost[id(items)] > (1 if last_attempt else 0):
            raise ValueError(mending.faults)
    try:
        if check:
            check(reply)
    except ValueError as error:
        # The check may miss an item that was dropped, and the model can mend it only if it is told why.
        raise ValueError(f"{error} {mending.faults}".strip()) from None
    return reply


class _Mending:
    def __init__(self, value: dict[str, JsonValue]) -> None:
        self._value = value
        self._faults: dict[str, None] = {}
        self._surplus: list[tuple[Items, Items]] = []
        """Each list that was cut to its limit, with the items that were cut, which replace any that are dropped."""
        self.lost: Counter[int] = Counter()
        """By the id of a list, how many items with something in them it lost."""

    @property
    def faults(self) -> str:
        return "; ".join(self._faults)

    def apply(self, errors: list[ErrorDetails]) -> bool:
        """Whether anything changed. Items are dropped only once nothing is left to mend."""
        self._faults |= {f"{'.'.join(map(str, error['loc']))}: {error['msg']}": None for error in errors}
        if sum(self._mend(error) for error in errors):
            return True
        bad: dict[tuple[int, int], tuple[Items, bool]] = {}
        for error in errors:
            match [step for step in self._steps(error) if isinstance(step[0], list)]:
                case [*_, (list() as items, int(position))]:
                    bad[id(items), position] = items, not items[position] or error["type"] == "string_too_short"
                case _:
                    return False
        for (_, position), (items, blank) in sorted(bad.items(), reverse=True):
            self._drop(items, position, blank)
        return True

    def _mend(self, error: ErrorDetails) -> bool:
        """Changes that keep the meaning of what the model wrote."""
        steps, written = self._steps(error), error["input"]
        if not steps or _at(steps[-1]) is not written:
            return False
        if error["type"] == "too_long" and isinstance(written, list):
            limit = error["ctx"]["max_length"]
            self._surplus.append((written, surplus := written[limit:]))
            del written[limit:]
            return bool(surplus)
        if not any(isinstance(holder, list) for holder, _ in steps):
            return False
        match error["type"], written, steps[-1]:
            case _, None, (dict() as fields, str(key)):
                del fields[key]
            case "string_type", int(), step if not isinstance(written, bool):
                _put(step, str(written))
            case "list_type", str(), (dict(), _) as step:
                _put(step, [written] if written else [])
            case "literal_error", str(), step if (tidy := written.strip().lower()) != written:
                _put(step, tidy)
            case _:
                return False
        return True

    def _drop(self, items: Items, position: int, blank: bool) -> None:
        del items[position]
        self.lost[id(items)] += not blank
        for cut, surplus in self._surplus:
            if cut is items and surplus:
                items.append(surplus.pop(0))

    def _steps(self, error: ErrorDetails) -> list[Step]:
        """The way to a fault. Pydantic's location also names a missing key and a union's branch, which are skipped."""
        steps: list[Step] = []
        for part in error["loc"]:
            holder = _at(steps[-1]) if steps else self._value
            if isinstance(holder, list) and isinstance(part, int) and part < len(holder):
                steps.append((holder, part))
            if isinstance(holder, dict) and isinstance(part, str) and part in holder:
                steps.append((holder, part))
        return steps


def _at(step: Step) -> JsonValue:
    return step[0][step[1]]  # type: ignore[index]


def _put(step: Step, value: JsonValue) -> None:
    step[0][step[1]] = value  # type: ignore[index]
