"""Checks the sums that derived figures come with, such as `(120 - 80) / 80 * 100 = 50`."""

import ast
import math
import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal

from pipeline.checking.figures.known import KnownFigures
from pipeline.checking.figures.numerals import same_width
from pipeline.checking.figures.reading import Figure, Reading, figures_in
from pipeline.checking.figures.units import POSITION, Measure

LONGEST_EQUATION = 300
OPERATIONS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
CONVERSIONS = {7, 8, 12, 24, 30, 52, 60, 100, 365, 1000, 1024, 3600, 10**4, 10**6, 10**8, 10**9}
_CONVERTIBLE_UNITS = [
    family.split()
    for family in (
        "ns μs ms s min h day week month year", "bit byte kB MB GB TB Mbit Gbit", "nm μm mm cm m km", "mg g kg t",
        "W kW MW GW", "Hz kHz MHz GHz", "cent USD",
    )
]  # fmt: skip
_MOST_DECIMALS = 6
_SIGNS = str.maketrans({"×": "*", "÷": "/", "^": "**", "≈": "=", "[": "(", "]": ")"})


class _Unsupported(ValueError):
    """The sum is no plain arithmetic, or one of its operands is not in the evidence."""


def add_result(equation: str, known: KnownFigures) -> None:
    """Adds the equation's result to the known figures, if its operands are among them and it is right."""
    if len(equation) > LONGEST_EQUATION:
        return
    sides = sides_of(equation)
    results = figures_in(sides[-1])
    if len(sides) < 2 or len(results) != 1:
        return
    try:
        left = _LeftSide(spaced(sides[0]), known)
    except (ArithmeticError, SyntaxError, ValueError):
        return
    result = results[0]
    stated = [each for each in result.numbers if isinstance(each, Decimal) and left.measures_of(each, result.measures)]
    for number in [*stated, *(shorter for each in stated for shorter in roundings(each))]:
        if measures := left.measures_of(number, result.measures):
            known.unscaled[number].update(measures)
            for scale, unit in measures:
                known.add(Reading(number * scale, unit))


def builds_on(equation: str, earlier: str) -> bool:
    """Whether an operand of `equation` is the result of the `earlier` one."""
    results = _values(sides_of(earlier)[-1]) if len(sides_of(earlier)) > 1 else set()
    return any(results & _values(side) for side in sides_of(equation)[:-1])


def sides_of(equation: str) -> list[str]:
    return re.sub(r"(?<=[\d)] )x(?= )", "*", same_width(equation).translate(_SIGNS)).split("=")


def spaced(expression: str) -> str:
    """Spaces around the operators keep "5-3" from being read as a range, and "6/3" as a series."""
    return re.sub(r"\*\*|[*/]|(?<!\d[eE])[-+]", r"  \g<0>  ", expression)


def _values(side: str) -> set[Decimal]:
    """Each number as written and as scaled, and a percentage also as a fraction."""
    return {
        number * factor
        for figure in figures_in(spaced(side))
        for number in figure.numbers
        if isinstance(number, Decimal) and not figure.in_name
        for scale, unit in figure.measures
        for factor in (1, Decimal("0.01") if unit == "%" else scale)
    }


class _LeftSide:
    """The left side of an equation, evaluated, with the units that its result may have."""

    def __init__(self, expression: str, known: KnownFigures) -> None:
        self._known = known
        self._operands = figures_in(expression)
        self._units: set[str] = set()
        self._scales = {1}
        self._sourced = self._converted = self._divided = False
        for at, figure in reversed(list(enumerate(self._operands))):
            expression = f"{expression[: figure.start]} n{at} {expression[figure.end :]}"
        if re.search(r"[^\sn\d()*/+-]", expression):
            raise _Unsupported
        self.value = abs(self._evaluate(ast.parse(expression.strip(), mode="eval").body, set()))
        if not self._sourced or not math.isfinite(self.value):
            raise _Unsupported

    def measures_of(self, number: Decimal, stated: list[Measure]) -> set[Measure]:
        """What the result may be an amount of. Nothing, if it is wrong."""
        units = self._units | {""}
        if self._divided:
            units |= {"%", "times"}
        if "%" in self._units:
            units |= {"pp"}
        if self._converted:
            units |= {unit for family in _CONVERTIBLE_UNITS if self._units.intersection(family) for unit in family}
        if any(1500 < float(figure.numbers[0]) < 2200 for figure in self._operands):
            units |= {"year"}
        found = set()
        for scale, unit in stated:
            factors = [scale, 0.01] if unit == "%" else [scale, *([1] if scale in self._scales else [])]
            if any(rounds_to(self.value / factor, number) for factor in factors):
                scales = self._scales if scale == 1 else {scale}
                found |= {Measure(each, name) for each in scales for name in units if unit in ("", name)}
        return found

    def _evaluate(self, node: ast.expr, constants: set[int]) -> float:
        match node:
            case ast.Name(id=name) if re.fullmatch(r"n\d+", name) and int(name[1:]) < len(self._operands):
                return self._operand(self._operands[int(name[1:])], constants)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return -self._evaluate(operand, constants)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATIONS:
                self._divided |= isinstance(op, ast.Div)
                return OPERATIONS[type(op)](
                    self._evaluate(left, self._constants(op, right, divisor=False)),
                    self._evaluate(right, self._constants(op, left, divisor=isinstance(op, ast.Div))),
                )
        raise _Unsupported

    def _constants(self, op: ast.operator, other: ast.expr, *, divisor: bool) -> set[int]:
        """The numbers that need no source beside `other`: a factor between units, a mean's count, a ratio's 1."""
        parts = list(ast.walk(other))
        if isinstance(op, ast.Add | ast.Sub):
            if any(isinstance(part, ast.Div) for part in parts):
                return {1}
            return {1, 100} if any(self._is_percentage(part) for part in parts) else set()
        addends = 1 + sum(isinstance(part, ast.Add) for part in parts)
        return CONVERSIONS | {1, addends if divisor else 1}

    def _is_percentage(self, node: ast.AST) -> bool:
        figures = [figure for at, figure in enumerate(self._operands) if getattr(node, "id", "") == f"n{at}"]
        return any(self._known.holds(Reading(Decimal(f.numbers[0]) * k, "%")) for f in figures for k in (1, 100))

    def _operand(self, figure: Figure, constants: set[int]) -> float:
        for number in map(Decimal, figure.numbers):
            scale, unit = figure.measures[0]
            value = number * scale
            found = {Measure(1, name) for name, _ in self._known.units.get(value, ())}
            found |= self._known.unscaled.get(value, set())
            if value < 1 and self._known.holds(Reading(100 * value, "%")):
                found.add(Measure(1, "%"))
            found = {measure for measure in found if measure.unit != POSITION and unit in ("", measure.unit)}
            self._converted |= value > 1 and value in constants
            self._sourced |= bool(found)
            self._units |= {measure.unit for measure in found}
            self._scales |= {scale} | {measure.scale for measure in found}
            if found or value in constants:
                return float(value / 100 if unit == "%" else value)
        raise _Unsupported


def roundings(number: Decimal) -> list[Decimal]:
    """How running text may give a result: with fewer decimals, as long as that hides no more than a twentieth."""
    shorter = (number.scaleb(places).to_integral(ROUND_HALF_UP).scaleb(-places) for places in range(_MOST_DECIMALS))
    return [each for each in shorter if each != number and abs(each - number) <= number / 20]


def rounds_to(value: float, stated: Decimal) -> bool:
    """Zeros at the end of a whole number may be rounding, as long as they hide no more than a twentieth."""
    error = abs(Decimal(value) - stated)
    last_place = Decimal(10) ** min(int(stated.as_tuple().exponent), 0)
    last_digit = Decimal(10) ** int(stated.normalize().as_tuple().exponent)
    half = Decimal("0.500001")
    return error <= last_place * half or (stated % 10 == 0 and error <= min(last_digit * half, stated / 20))
