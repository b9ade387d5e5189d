"""Measures verification on labelled claims, or on errors planted in drafts. docs/verification.md gives the method."""

import argparse
import asyncio
import json
import sys
from pathlib import Path

from pydantic import TypeAdapter
from verification import judged, offline, planting
from verification.claims import LabelledClaim, read_claims, sample
from verification.drafts import ChapterDraft, read_drafts

from bot.settings import SettingError, load_settings
from pipeline.errors import ServiceDown

Miss = dict[str, object]
_DRAFTS = TypeAdapter(list[ChapterDraft])


def main() -> None:
    options = _parser().parse_args()
    try:
        if options.misses:
            options.misses.touch()  # A bad path should show before the model is paid.
        misses = _measure(options)
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}")
    except (SettingError, ServiceDown) as error:
        sys.exit(str(error))
    except ValueError as error:
        sys.exit(f"{options.file}: {error}")
    if options.misses:
        options.misses.write_text("".join(f"{json.dumps(miss, ensure_ascii=False)}\n" for miss in misses), "utf-8")


def _measure(options: argparse.Namespace) -> list[Miss]:
    if options.plant_in:
        asyncio.run(_plant(options.plant_in, options.errors, options.seed, options.file))
        return []
    if options.planted:
        return asyncio.run(_measure_planted(_DRAFTS.validate_json(options.file.read_bytes())))
    claims = sample(read_claims(options.file), options.sample, options.seed, options.skip)
    if not claims:
        sys.exit(f"{options.file} has no rows to measure.")
    return _measure_offline(claims, options.seed) if options.offline else _measure_with_model(claims)


async def _plant(folders: list[Path], count: int, seed: int, file: Path) -> None:
    drafts = [draft for folder in folders for draft in await read_drafts(folder)]
    with file.open("xb") as out:
        async with judged.contexts(load_settings().model()) as context:
            await planting.plant(drafts, count, seed, context)
        out.write(_DRAFTS.dump_json(drafts))
    print(f"Planted {sum(len(draft.planted) for draft in drafts)} errors in {len(drafts)} drafts.")


async def _measure_planted(drafts: list[ChapterDraft]) -> list[Miss]:
    async with judged.contexts(load_settings().model()) as context:
        verdicts = await planting.judge(drafts, context)
    print(*planting.summary(drafts, verdicts), sep="\n")
    return planting.misses(drafts, verdicts)


def _measure_offline(claims: list[LabelledClaim], seed: int) -> list[Miss]:
    trials = list(offline.run_trials(claims, seed))
    print(*offline.summary(trials), sep="\n")
    return [
        {"id": trial.claim.id, "measure": trial.measure, "claim": trial.claim.claim, "detail": trial.detail}
        for trial in trials
        if trial.is_miss and trial.claim.half == "tuning"
    ]


def _measure_with_model(claims: list[LabelledClaim]) -> list[Miss]:
    config = load_settings().model()
    print(f"Judging {len(claims)} claims with {config.reasoning_model}\n", flush=True)
    comparisons = asyncio.run(judged.judge(claims, config))
    print(*judged.summary(comparisons), sep="\n")
    return [
        {**each.verdict.model_dump(include={"ruling", "reason", "faults"}), **each.claim.model_dump()}
        for each in comparisons
        if each.is_miss or each.failed
    ]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="labelled claims as JSON Lines, or drafts with planted errors")
    parser.add_argument("--offline", action="store_true", help="measure only the parts that need no model")
    parser.add_argument("--sample", type=_count, metavar="N", help="take N rows, stratified by set and label")
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="for the sample and the changed figures")
    parser.add_argument("--skip", type=_count, default=0, metavar="N", help="leave out the rows that --sample N takes")
    parser.add_argument("--misses", type=Path, metavar="FILE", help="write the misses and their reasons here")
    parser.add_argument(
        "--plant-in", type=Path, nargs="+", metavar="DIR", help="write the file from these data folders' drafts"
    )
    parser.add_argument("--errors", type=_count, default=40, metavar="N", help="how many to plant (default: 40)")
    parser.add_argument("--planted", action="store_true", help="judge the drafts in the file")
    return parser


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("give a number of rows")
    return int(text)


if __name__ == "__main__":
    main()
