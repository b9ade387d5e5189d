"""Rates, with what they were counted from and how far they can be trusted."""

from math import hypot, sqrt

_Z = 1.96


def share(count: int, total: int) -> str:
    return f"{count}/{total} ({count / total:.1%})" if total else "-"


def share_with_interval(count: int, total: int) -> str:
    """With Wilson's 95% interval."""
    return (
        "{}/{} ({:.1%}, {:.1%}-{:.1%})".format(count, total, count / total, *map(abs, _wilson(count, total)))
        if total
        else "-"
    )


def balanced_accuracy(*classes: tuple[int, int]) -> tuple[float, float, float]:
    """The mean of each class's `(right, total)`, and the ends of its 95% interval.

    Wilson's intervals for the classes are combined by Newcombe's method, which keeps a width when a class has no miss.
    """
    rates = [right / total for right, total in classes]
    ends = [_wilson(*counts) for counts in classes]
    below = hypot(*(rate - low for rate, (low, _) in zip(rates, ends, strict=True)))
    above = hypot(*(high - rate for rate, (_, high) in zip(rates, ends, strict=True)))
    return sum(rates) / len(rates), (sum(rates) - below) / len(rates), (sum(rates) + above) / len(rates)


def _wilson(right: int, total: int) -> tuple[float, float]:
    middle = right + _Z**2 / 2
    margin = _Z * sqrt(right * (total - right) / total + _Z**2 / 4)
    return (middle - margin) / (total + _Z**2), (middle + margin) / (total + _Z**2)
