"""Footnote beside GPT Researcher: calls in a row, wall time, and Footnote's own time beyond its waits."""

import asyncio
from collections import defaultdict
from pathlib import Path
from statistics import median

from performance import footnote, peer, peer_script, script, table
from performance.process import Process
from performance.rig import Pace, Rig, Run

EVEN = Pace(call=1)
BY_THE_TOKEN = Pace(call=1, token=1 / 60, search=1)
REVIEW_SECONDS = 2

AT_ONCE, REVIEWED, PEER = "Footnote, approved at once", "Footnote", "GPT Researcher"
Runs = dict[tuple[int | None, str], list[Run]]
"""By subtopics and product. No subtopics means `quick:` and `research_report`."""


async def main(corpus: Path, question: str, rounds: int, by_the_token: bool) -> None:
    rig = Rig(corpus, EVEN)
    rig.app.router.add_post("/v1/embeddings", peer_script.embed)
    async with rig, footnote.serving(rig), peer.serving(rig) as rival:
        first = [await _run(rig, rival, question, 3, product) for product in (REVIEWED, PEER)]
        cases = [(size, product) for size in (3, 5, 10) for product in (REVIEWED, AT_ONCE, PEER)]
        if by_the_token:
            rig.set_pace(BY_THE_TOKEN)
            cases = [(5, REVIEWED), (5, PEER)]
        runs: Runs = defaultdict(list)
        for size, product in [*cases, (None, REVIEWED), (None, PEER)] * rounds:
            runs[size, product].append(await _run(rig, rival, question, size, product))
    _print_runs(runs, by_the_token)
    print(f"\nThe first report after a start, of 3 subtopics at 1 s a call: Footnote {first[0].seconds:.1f} s,", end="")
    print(f" GPT Researcher {first[1].seconds:.1f} s.")
    if not by_the_token:
        table.targets(_results(runs))


async def _run(rig: Rig, rival: Process, question: str, size: int | None, product: str) -> Run:
    if product == PEER:
        return await peer.research(rig, rival, question, size)
    if size:
        review = REVIEW_SECONDS if product == REVIEWED else 0
        run = await footnote.research(rig, f"{question} in {size} subtopics", review)
    else:
        run = await footnote.ask_quickly(rig, question)
    script.require_rewrites(run.model, size or 1)
    return run


def _print_runs(runs: Runs, by_the_token: bool) -> None:
    counts = ("Calls in a row", "Calls", "Searches", "Tokens read", "Tokens written")
    table.heading("Subtopics", "Product", "Seconds", "Range", *counts)
    for (size, product), each in runs.items():
        seconds, last = sorted(run.seconds for run in each), each[-1]
        table.row(
            size or ("`research_report`" if product == PEER else "`quick:`"),
            product,
            f"{median(seconds):.1f}",
            f"{seconds[0]:.1f}-{seconds[-1]:.1f}",
            # Calls of unequal length can follow each other without one having waited for the other.
            "" if by_the_token else _chain(each),
            len(last.model),
            len(last.searches),
            f"{last.tokens('prompt_tokens'):,}",
            f"{last.tokens('completion_tokens'):,}",
        )


def _chain(runs: list[Run]) -> int:
    return max(run.calls_in_a_row for run in runs)


def _own_seconds(runs: list[Run]) -> list[float]:
    waits = min(run.calls_waited_for for run in runs) * EVEN.call
    return [run.seconds - waits for run in runs]


def _results(runs: Runs) -> list[table.Result]:
    def seconds(size: int, product: str) -> float:
        return median(run.seconds for run in runs[size, product])

    results = []
    for product, case in ((REVIEWED, "outline read first"), (AT_ONCE, "approved at once")):
        rows = [_chain(runs[size, product]) for size in (3, 5, 10)]
        same = len(set(rows)) == 1
        results.append((f"Calls in a row, {case}", "≤ 16, all alike", str(rows)[1:-1], same and rows[0] <= 16))
        for size, most in ((5, 0.75), (10, 0.5)):
            ratio = seconds(size, product) / seconds(size, PEER)
            results.append((f"Wall time, {size} subtopics, {case}", f"≤ {most}×", f"{ratio:.3f}×", ratio <= most))
    for size in (3, 5, 10):
        own = median([*_own_seconds(runs[size, REVIEWED]), *_own_seconds(runs[size, AT_ONCE])])
        results.append((f"Own time, {size} subtopics", "≤ 1.5 s", f"{own:.2f} s", own <= 1.5))
    return results


if __name__ == "__main__":
    parser = table.parser(__doc__)
    parser.add_argument("--question", default=footnote.QUESTION, help="one that the corpus covers")
    parser.add_argument("--rounds", type=table.count, default=3, help="runs of each case (default: 3)")
    parser.add_argument("--by-the-token", action="store_true", help="add 1/60 s a token written, and 1 s a search")
    options = parser.parse_args()
    peer.install()
    asyncio.run(main(options.corpus, options.question, options.rounds, options.by_the_token))
