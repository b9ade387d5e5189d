"""The size of a fresh install beside GPT Researcher's, and how long `footnote --help` takes in it."""

import argparse
import subprocess
import time
import venv
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from performance import peer, table

PROJECT = Path(__file__).resolve().parents[1]
RUNS = 11


def main() -> None:
    peer.install()
    with TemporaryDirectory() as folder:
        home = Path(folder)
        venv.create(home, with_pip=True)
        subprocess.run([home / "bin" / "pip", "install", "--quiet", PROJECT], check=True)
        seconds = median(_seconds([home / "bin" / "footnote", "--help"]) for _ in range(RUNS))
        ours, theirs = _megabytes(home), _megabytes(peer.VENV)
        table.heading("Product", "Packages", "MB")
        for name, place, size in (("Footnote", home, ours), ("GPT Researcher", peer.VENV, theirs)):
            table.row(name, len(list(place.glob("lib/*/site-packages/*.dist-info"))), f"{size:,.0f}")
    table.targets(
        [
            (f"`footnote --help`, median of {RUNS}", "< 0.5 s", f"{seconds:.2f} s", seconds < 0.5),
            ("Install size", "< 1/3 of GPT Researcher's", f"{ours / theirs:.2f}", ours < theirs / 3),
        ]
    )


def _seconds(command: list[Path | str]) -> float:
    began = time.monotonic()
    subprocess.run(command, check=True, capture_output=True)
    return time.monotonic() - began


def _megabytes(home: Path) -> float:
    return sum(file.stat().st_size for file in (home / "lib").rglob("*") if file.is_file()) / 1e6


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    main()
