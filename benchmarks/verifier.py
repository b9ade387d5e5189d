"""Measures verification on claims that people have labelled. docs/verification.md gives the method."""

import argparse
import asyncio
import json
import sys
from pathlib import Path

from verification import judged, offline
from verification.claims import Claim, read_claims, sample

from bot.settings import SettingError, load_settings
from pipeline.errors import ServiceDown

Miss = dict[str, object]


def main() -> None:
    options = _parser().parse_args()
    try:
        claims = sample(read_claims(options.file), options.sample, options.seed, options.skip)
        if not claims:
            sys.exit(f"{options.file} has no rows to measure.")
        if options.misses:
            options.misses.touch()  # A bad path should show before the model is paid.
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}")
    except ValueError as error:
        sys.exit(f"{options.file}: {error}")
    try:
        misses = _measure_offline(claims, options.seed) if options.offline else _measure_with_model(claims)
    except (SettingError, ServiceDown) as error:
        sys.exit(str(error))
    if options.misses:
        options.misses.write_text("".join(f"{json.dumps(miss, ensure_ascii=False)}\n" for miss in misses), "utf-8")


def _measure_offline(claims: list[Claim], seed: int) -> list[Miss]:
    trials = list(offline.run_trials(claims, seed))
    print(*offline.summary(trials), sep="\n")
    return [
        {"id": trial.claim.id, "measure": trial.measure, "claim": trial.claim.claim, "detail": trial.detail}
        for trial in trials
        if trial.is_miss and trial.claim.half == "tuning"
    ]


def _measure_with_model(claims: list[Claim]) -> list[Miss]:
    config = load_settings().model()
    print(f"Judging {len(claims)} claims with {config.reasoning_model}\n", flush=True)
    outcomes = asyncio.run(judged.judge(claims, config))
    print(*judged.summary(outcomes), sep="\n")
    return [
        {**outcome.verdict.model_dump(include={"ruling", "reason", "faults"}), **outcome.claim.model_dump()}
        for outcome in outcomes
        if outcome.is_miss or outcome.failed
    ]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="labelled claims, as JSON Lines")
    parser.add_argument("--offline", action="store_true", help="measure only the parts that need no model")
    parser.add_argument("--sample", type=_count, metavar="N", help="take N rows, stratified by set and label")
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="for the sample and the changed figures")
    parser.add_argument("--skip", type=_count, default=0, metavar="N", help="leave out the rows that --sample N takes")
    parser.add_argument("--misses", type=Path, metavar="FILE", help="write the misses and their reasons here")
    return parser


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("give a number of rows")
    return int(text)


if __name__ == "__main__":
    main()
