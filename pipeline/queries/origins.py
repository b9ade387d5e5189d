"""Where a value in a query's result comes from, and how that passes through arithmetic."""

import math
from dataclasses import dataclass, replace
from enum import IntEnum

from pipeline.checking.figures.arithmetic import CONVERSIONS

_CONSTANTS = {1, 2, 0.01, *CONVERSIONS}
CURRENCIES = tuple("$€£¥₹₩")


class Kind(IntEnum):
    """Where a value may be one of several, it is of the last of their kinds. Only `DATA` is evidence."""

    NOTHING = 0
    """Zero, NULL or an empty string."""
    DATA = 1
    FLAG = 2
    """One or nothing, as a condition holds. Summed, it counts rows."""
    CONSTANT = 3
    """One that converts units, as 100 and 12 do."""
    GIVEN = 4
    """A figure that people wrote."""
    WRITTEN = 5
    """Anything else that the query supplies, and all that is worked out from it."""


@dataclass(frozen=True)
class Origin:
    kind: Kind
    scale: float = 1
    """A constant's value, or the product of the constants that data was multiplied by. A percentage has 100."""
    unit: str = ""
    heading: str = ""
    whole: bool = False
    truncated: bool = False
    """It comes from dividing one integer by another, of which SQLite drops the remainder."""
    is_text: bool = False
    """A column's text or date, which SQLite would take for 0 or for the digits that it opens with."""

    @property
    def shown_unit(self) -> str:
        if self.is_rescaled:
            is_share = not self.unit and (self.truncated or not self.whole)
            return "%" if is_share and math.isclose(self.scale, 100) else ""
        return self.unit

    @property
    def is_rescaled(self) -> bool:
        """Dollars times 12 are dollars, and dollars over 1000 are not."""
        power = math.log10(self.scale)
        return round(power) != 0 and math.isclose(power, round(power))

    @property
    def is_one(self) -> bool:
        """Also as a percentage."""
        return self.kind in (Kind.FLAG, Kind.CONSTANT) and self.scale in (1, 100)


NOTHING = Origin(Kind.NOTHING, whole=True)
FLAG = Origin(Kind.FLAG, whole=True)
COUNT = Origin(Kind.DATA, whole=True)
WRITTEN = Origin(Kind.WRITTEN)


def of_number(value: float, whole: bool, is_given: bool) -> Origin:
    if not value:
        return Origin(Kind.NOTHING, whole=whole)
    if value in _CONSTANTS:
        return Origin(Kind.CONSTANT, value, whole=whole)
    return Origin(Kind.GIVEN, whole=whole) if is_given else WRITTEN


def one_of(choices: list[Origin]) -> Origin:
    """Of CASE, COALESCE or UNION. Choices that differ in their unit have none."""
    real = [each for each in choices if each.kind != Kind.NOTHING] or [NOTHING]
    first, kinds = real[0], {each.kind for each in real}
    if Kind.DATA in kinds and len(kinds) > 1:
        # It may be a constant in the place of data, so it can be a factor at most.
        return Origin(max(*kinds, Kind.GIVEN))
    is_alike = all((each.unit, each.scale) == (first.unit, first.scale) for each in real)
    return Origin(
        Kind.GIVEN if max(kinds) in (Kind.FLAG, Kind.CONSTANT) and not is_alike else max(kinds),
        first.scale if is_alike else 1,
        first.unit if is_alike else "",
        first.heading if all(each.heading == first.heading for each in real) else "",
        all(each.whole for each in choices),
        any(each.truncated for each in choices),
        any(each.is_text for each in choices),
    )


def added(left: Origin, right: Origin) -> Origin:
    """Data may be moved by other data, by a person's figure, or by the one of `growth - 1`."""
    data, other = sorted((left, right), key=lambda each: each.kind)
    if data.kind == Kind.NOTHING or data.kind == other.kind == Kind.DATA:
        return one_of([left, right])
    if data.kind == Kind.DATA and (other.is_one or other.kind == Kind.GIVEN):
        return replace(data, whole=data.whole and other.whole)
    return Origin(Kind.GIVEN) if other.kind == Kind.GIVEN else WRITTEN


def multiplied(left: Origin, right: Origin, dividing: bool) -> Origin:
    kinds = {left.kind, right.kind}
    scale = left.scale / right.scale if dividing else left.scale * right.scale
    if kinds & {Kind.NOTHING, Kind.WRITTEN} or not 1e-30 < scale < 1e30:
        return WRITTEN
    whole = left.whole and right.whole
    truncated = left.truncated or right.truncated or (dividing and whole)
    if Kind.DATA not in kinds:
        is_flag = Kind.FLAG in kinds and left.is_one and right.is_one
        return Origin(Kind.FLAG if is_flag else max(kinds), scale, whole=whole, truncated=truncated)
    # Pieces times a price are no pieces, so beside another measure only a currency stays.
    measures = [each for each in (left, right) if each.unit or each.heading]
    kept = [each for each in measures if not dividing or each is left]
    if dividing and ((left.unit and left.unit == right.unit) or left.heading == right.heading):
        kept = []
    unit = next((each.unit for each in kept if each.unit.endswith(CURRENCIES) or len(measures) == 1), "")
    heading = " ".join(each.heading for each in kept)
    return Origin(Kind.DATA, scale, unit, heading, whole, truncated)
