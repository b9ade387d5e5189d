"""Footnote beside GPT Researcher: wall time, calls in a row, and Footnote's own time beyond its waits.

by-the-token  a call takes 1 s and 1/60 s for each token that it writes, and a search takes 1 s
thinking      the same, and each call to the reasoning model first thinks for 600 tokens
in-a-row      counts Footnote's calls in a row
by-the-call   a call takes 1 s, and a search none. It needs an idle machine, and includes in-a-row
"""

import asyncio
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path
from statistics import median

from performance import footnote, peer, script, table
from performance.comparison import FOLLOW_UP, QUICK, QUICK_REWRITTEN, Case, Footnote, Peer, Product, warm
from performance.rig import Pace, Run

BY_THE_CALL = Pace(call=1)
BY_THE_TOKEN = Pace(call=1, token=1 / 60, search=1)
THINKING = replace(BY_THE_TOKEN, thoughts=600)
COUNTING = Pace(call=5)
"""So slow that one subtopic cannot get a whole call ahead of another, which would count as one more in a row."""
TOKEN_PACES = {"thinking": THINKING, "by-the-token": BY_THE_TOKEN}
PARTS = ("by-the-token", "thinking", "in-a-row", "by-the-call")
SECONDS_BETWEEN_STARTS = 4
SIZES = (3, 5, 10)
REPORT = Case("report", 5)

Runs = dict[tuple[Case, type[Product]], list[Run]]
Series = tuple[type[Product], list[tuple[Pace, Case]]]
"""What one process is asked, one case after another."""


async def main(corpus: Path, question: str, rounds: int, parts: list[str]) -> None:
    results: list[table.Result] = []
    paces = {name: pace for name, pace in TOKEN_PACES.items() if name in parts}
    steps = [(pace, case) for pace in paces.values() for case in (REPORT, QUICK)]
    # A report with thinking takes about as long as all the rest, so it gets a process of its own.
    shares = [steps[:1], steps[1:]] if len(paces) > 1 else [steps]
    series = [(product, share) for product in (Peer, Footnote) for share in shares if share]
    by_pace = await _side_by_side(corpus, question, [each for each in series for _ in range(rounds)])
    for name, pace in reversed(paces.items()):
        _print_runs(name, by_pace[pace])
        _print_chain(by_pace[pace][REPORT, Footnote])
        results += _token_results(by_pace[pace], pace)
    if {"in-a-row", "by-the-call"} & {*parts}:
        counts = await _calls_in_a_row(corpus, question)
        results += _count_results(counts)
        if "by-the-call" in parts:
            runs = await _in_turn(corpus, question, rounds)
            _print_runs("by-the-call", runs)
            results += _call_results(runs, counts)
    table.targets(results)


async def _side_by_side(corpus: Path, question: str, series: list[Series]) -> dict[Pace, Runs]:
    """For runs that mostly wait. They start once all are warm, and apart, so that their work seldom meets."""
    by_pace: dict[Pace, Runs] = defaultdict(lambda: defaultdict(list))
    all_warm = asyncio.Barrier(len(series) or 1)
    warming = asyncio.Semaphore(os.cpu_count() or 1)

    async def play(position: int, product: type[Product], steps: list[tuple[Pace, Case]]) -> None:
        async with AsyncExitStack() as stack:
            async with warming:
                started = await stack.enter_async_context(warm(product, corpus, question))
            await all_warm.wait()
            await asyncio.sleep(position * SECONDS_BETWEEN_STARTS)
            for pace, case in steps:
                started.rig.set_pace(pace)
                by_pace[pace][case, product].append(await started.run(case))

    async with asyncio.TaskGroup() as group:
        for position, each in enumerate(series):
            group.create_task(play(position, *each))
    return by_pace


async def _calls_in_a_row(corpus: Path, question: str) -> dict[Case, int]:
    cases = [[QUICK, QUICK_REWRITTEN, FOLLOW_UP], *([Case("approved at once", size)] for size in SIZES)]
    series: list[Series] = [(Footnote, [(COUNTING, case) for case in each]) for each in cases]
    runs = (await _side_by_side(corpus, question, series))[COUNTING]
    return {case: run.calls_in_a_row for (case, _), (run,) in runs.items()}


async def _in_turn(corpus: Path, question: str, rounds: int) -> Runs:
    runs: Runs = defaultdict(list)
    async with warm(Footnote, corpus, question) as ours, warm(Peer, corpus, question) as theirs:
        for product in (ours, theirs):
            product.rig.set_pace(BY_THE_CALL)
        kinds = ((ours, "report"), (ours, "approved at once"), (theirs, "report"))
        cases = [(product, Case(kind, size)) for size in SIZES for product, kind in kinds]
        for product, case in [*cases, (ours, QUICK), (theirs, QUICK)] * rounds:
            runs[case, type(product)].append(await product.run(case))
    return runs


def _print_runs(name: str, runs: Runs) -> None:
    counts = ("Tokens on the longest chain", "Calls", "Searches", "Tokens read", "Tokens written", "Statements checked")
    table.heading(f"Case, {name}", "Product", "Seconds", "Range", *counts)
    for case, product in sorted(runs, key=lambda key: (key[0].subtopics or max(SIZES) + 1, key[1].name)):
        seconds, run = sorted(run.seconds for run in runs[case, product]), _middle(runs[case, product])
        table.row(
            "`research_report`" if (case, product) == (QUICK, Peer) else case,
            product.name,
            f"{median(seconds):.1f}",
            f"{seconds[0]:.1f}-{seconds[-1]:.1f}",
            f"{sum(tokens for _, tokens in run.longest_chain):,}",
            len(run.model),
            len(run.searches),
            f"{run.tokens('prompt_tokens'):,}",
            f"{run.tokens('completion_tokens'):,}",
            script.statements_checked(run.model),
        )


def _print_chain(runs: list[Run]) -> None:
    steps = (f"{script.task_of(call)} {tokens:,}" for call, tokens in _middle(runs).longest_chain)
    print(f"\nFootnote's longest chain, in tokens: {', '.join(steps)}.")


def _middle(runs: list[Run]) -> Run:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def _ratio(measure: str, runs: Runs, case: Case, most: float | None) -> table.Result:
    ours, theirs = (median(run.seconds for run in runs[case, product]) for product in (Footnote, Peer))
    figure = f"{ours / theirs:.3f}× ({ours:.1f} s against {theirs:.1f} s)"
    return (measure, f"≤ {most}×", figure, ours / theirs <= most) if most else (measure, "None", figure, None)


def _token_results(runs: Runs, pace: Pace) -> Iterator[table.Result]:
    name = f"By the token, after {pace.thoughts} of thought" if pace.thoughts else "By the token"
    for case, against, most in ((REPORT, "`detailed_report`", 0.55), (QUICK, "`research_report`", 0.6)):
        yield _ratio(f"{name}, {case}, against {against}", runs, case, None if pace.thoughts else most)


def _count_results(counts: dict[Case, int]) -> Iterator[table.Result]:
    reports = [counts[Case("approved at once", size)] for size in SIZES]
    yield "Calls in a row, 3, 5 and 10 subtopics, approved at once", "≤ 14", str(reports)[1:-1], max(reports) <= 14
    for case, most in ((QUICK, 3), (QUICK_REWRITTEN, 5), (FOLLOW_UP, 3)):
        yield f"Calls in a row, {case}", f"≤ {most}", str(counts[case]), counts[case] <= most


def _call_results(runs: Runs, counts: dict[Case, int]) -> Iterator[table.Result]:
    for size, most in zip(SIZES, (1.0, 0.7, 0.42), strict=True):
        yield _ratio(f"At 1 s a call, {size} subtopics, the outline read first", runs, Case("report", size), most)
    for size in SIZES:
        at_once = Case("approved at once", size)
        # The queries are written while the outline is being read, which takes one call off the clock.
        waits = {at_once: counts[at_once], Case("report", size): counts[at_once] - 1}
        own = median(
            run.seconds - calls * BY_THE_CALL.call for it, calls in waits.items() for run in runs[it, Footnote]
        )
        target, met = ("≤ 1.5 s", own <= 1.5) if size == REPORT.subtopics else ("None", None)
        yield f"Own time beyond the waits, {size} subtopics", target, f"{own:.2f} s", met


if __name__ == "__main__":
    parser = table.parser(__doc__)
    parser.add_argument("--question", default=footnote.QUESTION, help="one that the corpus covers")
    parser.add_argument("--rounds", type=table.count, default=3, help="runs of each case (default: 3)")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="some of the parts")
    options = parser.parse_args()
    if set(options.only) != {"in-a-row"}:
        peer.install()
    asyncio.run(main(options.corpus, options.question, options.rounds, options.only))
