"""How long a report takes to become a file, how long the event loop stalls meanwhile, and the memory that it takes.

    python benchmarks/rendering.py [--runs N]

The text is seeded nonsense, new in each run, so that no cache flatters the figures.
"""

import argparse
import asyncio
import random
import resource
import statistics
import sys
import time
from datetime import date

import pypdfium2

from pipeline.report.render import Format, render
from pipeline.values.report import (
    Chapter,
    Chart,
    CitedSource,
    Counts,
    Formula,
    Paragraph,
    Report,
    Row,
    Section,
    Series,
    Statement,
    Summary,
    Table,
)
from pipeline.values.source import Passage
from pipeline.values.usage import Usage

SUBTOPICS = {"usual": 4, "long": 13}
TICK = 0.002


def make_report(subtopics: int, language: str, seed: int) -> Report:
    chance = random.Random(seed)

    def words(count: int) -> str:
        if language == "zh":
            return "".join(chr(0x4E00 + chance.randrange(1500)) for _ in range(count * 2))
        return " ".join("".join(chance.choices("etaoinshrdlucm", k=chance.randint(2, 8))) for _ in range(count))

    def statement(length: int = 24) -> Statement:
        return Statement(text=f"{words(length)}.", passages=chance.sample(keys, chance.randint(1, 2)))

    def table() -> Table:
        rows = [Row(label=words(2), cells=[statement(5) for _ in range(3)]) for _ in range(4)]
        return Table(columns=[words(1) for _ in range(3)], rows=rows)

    def chart() -> Chart:
        series = [Series(name=words(1), values=[chance.randint(1, 900) for _ in range(4)]) for _ in range(3)]
        labels = [words(2) for _ in range(4)]
        return Chart(kind="bar", title=words(4), unit=words(1), labels=labels, series=series, passages=keys[:1])

    def formula() -> Formula:
        return Formula(latex=rf"y_t = \frac{{1}}{{{chance.randint(2, 999)}}} \sum_{{i=1}}^N x_i^2", passage=keys[0])

    def chapter() -> Chapter:
        paragraphs = [Paragraph(entries=[statement() for _ in range(3)]) for _ in range(10)]
        findings = [Section(heading=words(6), blocks=[*paragraphs[at : at + 2]]) for at in range(0, 10, 2)]
        return Chapter(
            topic=words(3), sections=[*findings, Section(role="outlook", blocks=[table(), chart(), formula()])]
        )

    sources = [
        CitedSource(id=str(n), number=n, url=f"https://site{n}.example/{seed}", title=words(7), site=f"site{n}.example")
        for n in range(1, subtopics * 8 + 1)
    ]
    passages = [Passage(id=f"{s.id}-{n}", source=s.id, text=words(70)) for s in sources for n in range(3)]
    keys = [passage.id for passage in passages]
    return Report(
        title=words(6),
        question=words(20),
        kind="comparison",
        language=language,
        written_on=date.today(),
        models=["none"],
        summary=Summary(answer=[statement(), statement()], sections=[Section(role="comparison", blocks=[table()])]),
        chapters=[chapter() for _ in range(subtopics)],
        counts=Counts(),
        usage=Usage(),
        sources=sources,
        passages=dict(zip(keys, passages, strict=True)),
    )


async def timed(report: Report, format: Format) -> tuple[bytes, float, float]:
    """The file, the seconds that it took, and the longest that a short sleep overran in that time."""
    started, stall = time.perf_counter(), 0.0
    rendering = asyncio.create_task(render(report, format))
    while not rendering.done():
        before = time.perf_counter()
        await asyncio.sleep(TICK)
        stall = max(stall, time.perf_counter() - before - TICK)
    return rendering.result(), time.perf_counter() - started, stall


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


async def main(runs: int) -> None:
    print(f"Peak memory before the first file: {peak_megabytes():.0f} MB\n")
    print("| Report | Language | Format | Pages | First, s | Median, s | Longest stall, ms | Peak memory so far, MB |")
    print("|---|---|---|---|---|---|---|---|")
    cases: list[tuple[str, str, Format]] = [(size, language, "pdf") for size in SUBTOPICS for language in ("en", "zh")]
    cases += [("long", "en", "md"), ("long", "en", "html"), ("long", "en", "docx")]
    for index, (size, language, format) in enumerate(cases):
        reports = (make_report(SUBTOPICS[size], language, index * runs + run) for run in range(runs))
        files, seconds, stalls = zip(*[await timed(report, format) for report in reports], strict=True)
        pages = len(pypdfium2.PdfDocument(files[0])) if format == "pdf" else ""
        figures = f"{seconds[0]:.2f} | {statistics.median(seconds):.2f} | {max(stalls) * 1000:.0f}"
        print(f"| {size} | {language} | {format} | {pages} | {figures} | {peak_megabytes():.0f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=5, help="reports of each kind (default: 5)")
    asyncio.run(main(parser.parse_args().runs))
