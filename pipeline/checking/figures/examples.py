"""Evaluates the equations of a worked example, which may choose its own inputs: `n = 3`, `min(2 * n, 5) = 5`."""

import ast
import math
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal
from statistics import fmean

from pipeline.checking.figures.arithmetic import LONGEST_EQUATION, OPERATIONS, roundings, rounds_to, sides_of, spaced
from pipeline.checking.figures.reading import Figure, figures_in

_FUNCTIONS: dict[str, Callable[..., float]] = {
    "min": min,
    "max": max,
    "abs": abs,
    "sqrt": math.sqrt,
    "exp": math.exp,
    "log": math.log,
    "ln": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "ceil": math.ceil,
    "floor": math.floor,
    "clip": lambda value, low, high: min(max(value, low), high),
    "mean": lambda *values: fmean(values),
    "sum": lambda *values: math.fsum(values),
}
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*+")
_LABEL = re.compile(r"[^\W\d][\w']*+(?: [^\W\d]\w*+)*+(?:\((?:[^\W\d]\w*+,? ?)++\))?")
_CALL = re.compile(rf"(?:{'|'.join(_FUNCTIONS)})\(")
_WORDS_AFTER = re.compile(r"(?:\s*+(?:/\s*+)?[^\W\d]\w*+(?!\s*\())++")
_SUPERSCRIPTS = str.maketrans({"²": "^2", "³": "^3", "·": "*", "√": " sqrt"})


class Example:
    def __init__(self, equations: Iterable[str]) -> None:
        self._names: dict[str, list[float]] = {"e": [math.e], "pi": [math.pi], "π": [math.pi]}
        self._numbers: set[Decimal] = set()
        self.wrong = [equation for equation in equations if not self._take(equation)]
        """The equations that are false, or that code cannot evaluate."""

    def has(self, figure: Figure) -> bool:
        """Whether the figure is an operand or result of a right equation. Those are mostly written without units."""
        return not self._numbers.isdisjoint(_forms(figure))

    def _take(self, equation: str) -> bool:
        sides = [side.strip() for side in sides_of(equation.translate(_SUPERSCRIPTS))]
        if len(sides) < 2 or len(equation) > LONGEST_EQUATION:
            return False
        is_named = _LABEL.fullmatch(sides[0]) and not _CALL.match(sides[0])
        name = sides.pop(0) if is_named else ""
        # The comma of "max(100,200)" parts two numbers, and that of "max(1,200, 900)" does not.
        for comma in r",(?!\d{3}(?!\d))", ",":
            with suppress(ArithmeticError, SyntaxError, TypeError, ValueError):
                worked = [_Side(re.sub(comma, " ,  ", side), self._names) for side in sides]
                if all(side.gives(worked[-1]) for side in worked[:-1]):
                    self._numbers.update(form for side in worked for figure in side.figures for form in _forms(figure))
                    if len(worked) > 1:
                        results = (form for figure in worked[-1].figures for form in _forms(figure))
                        self._numbers.update(shorter for form in results for shorter in roundings(form))
                    self._names[name] = worked[0].values
                    return True
        return False


class _Side:
    """One side of an equation, evaluated. It has several values if it is a list, such as `[1, 0, 0, 1]`."""

    def __init__(self, text: str, names: dict[str, list[float]]) -> None:
        self._names = names
        text = spaced(re.sub(r"\|([^|]+)\|", r"abs(\1)", text))
        # Known names are hidden from the reader of figures, which would find a 2 in "log2".
        hidden = _NAME.sub(lambda name: "\0" * len(name[0]) if self._is_known(name[0]) else name[0], text)
        self.figures = [figure for figure in figures_in(hidden) if figure.spelling == "digits"]
        for figure in reversed(self.figures):
            words = _WORDS_AFTER.match(hidden, figure.end)
            text = f"{text[: figure.start]}{_value(figure)!r}{text[words.end() if words else figure.end :]}"
        self._tree = ast.parse(text.strip(), mode="eval").body
        self.values = self._evaluate(self._tree)
        if not self.values or not all(map(math.isfinite, self.values)):
            raise ValueError(text)

    def gives(self, result: "_Side") -> bool:
        """Whether this side equals `result`, as precisely as that is written."""
        if len(result.figures) != len(result.values) or any(isinstance(n, ast.BinOp) for n in ast.walk(result._tree)):
            return all(math.isclose(*pair) for pair in zip(self.values, result.values, strict=True))
        is_in_percent = any(_value(figure) == 100 for figure in self.figures)
        for value, stated, figure in zip(self.values, result.values, result.figures, strict=True):
            factors = [float(_factor(figure)), *([1.0] if is_in_percent and figure.measures[0].unit == "%" else [])]
            signed = -value if stated < 0 else value
            if not any(rounds_to(signed / factor, Decimal(figure.numbers[0])) for factor in factors):
                return False
        return True

    def _is_known(self, name: str) -> bool:
        return name in self._names or name in _FUNCTIONS

    def _evaluate(self, node: ast.expr) -> list[float]:
        match node:
            case ast.Constant(value=float(value)):
                return [value]
            case ast.Name(id=name) if name in self._names:
                return self._names[name]
            case ast.Tuple(elts=items):
                return self._each(items)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
                [value] = self._evaluate(operand)
                return [-value if isinstance(sign, ast.USub) else value]
            case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATIONS:
                [first], [second] = self._evaluate(left), self._evaluate(right)
                return [OPERATIONS[type(op)](first, second)]
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in _FUNCTIONS:
                return [float(_FUNCTIONS[name](*self._each(arguments)))]
        raise ValueError(ast.dump(node))

    def _each(self, nodes: list[ast.expr]) -> list[float]:
        values = [value for node in nodes for value in self._evaluate(node)]
        # A list that names earlier lists could otherwise grow a hundredfold with each equation.
        if len(values) > LONGEST_EQUATION:
            raise ValueError("too many values")
        return values


def _factor(figure: Figure) -> Decimal:
    scale, unit = figure.measures[0]
    return Decimal(scale) / (100 if unit == "%" else 1)


def _value(figure: Figure) -> float:
    return float(Decimal(figure.numbers[0]) * _factor(figure))


def _forms(figure: Figure) -> set[Decimal]:
    """The number as written and its value: 20 and 0.2 for `20%`."""
    numbers = [number for number in figure.numbers if isinstance(number, Decimal)]
    return {*numbers, *(number * _factor(figure) for number in numbers)}
