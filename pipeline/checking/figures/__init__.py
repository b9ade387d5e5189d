"""The figure rule: a figure in a statement must be in its evidence, or be derived from figures that are."""

from pipeline.checking.figures.arithmetic import builds_on
from pipeline.checking.figures.rule import unsupported_figures

__all__ = ["builds_on", "unsupported_figures"]
