"""The figure rule: a figure in a statement must be in its evidence, or be derived from figures that are."""

from pipeline.checking.figures.rule import unsupported_figures

__all__ = ["unsupported_figures"]
