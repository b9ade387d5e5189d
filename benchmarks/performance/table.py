"""The command line and the Markdown tables that the benchmarks have in common."""

import argparse
import os
from collections.abc import Iterable
from pathlib import Path

from bot.sandbox.tavily.corpus import CorpusError, read_corpus

Result = tuple[str, str, str, bool | None]
"""A measure, its target, its figure and whether that meets the target, if there is one."""


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    made.add_argument("corpus", type=_corpus, help="the pages to search, as for `footnote sandbox --corpus`")
    return made


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def heading(*columns: str) -> None:
    print(f"\nLoad average {os.getloadavg()[0]:.2f} on {os.cpu_count()} cores.\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def targets(results: Iterable[Result]) -> None:
    heading("Measure", "Target", "Measured", "Result")
    for *cells, met in results:
        row(*cells, "" if met is None else "met" if met else "**missed**")


def _corpus(text: str) -> Path:
    try:
        read_corpus(Path(text))
    except CorpusError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return Path(text)
