"""Tokens and Tavily credits for a report, whether known answers reach the writer, and the cost of long pages."""

import asyncio
import json
import random
import re
from dataclasses import replace
from pathlib import Path
from statistics import median

from performance import footnote, script, table
from performance.rig import Pace, Rig, Run

from bot.sandbox.tavily import Page

TOKENS, CREDITS, LONGER = 450_000, 45, 10

_WORD = re.compile(r"[A-Za-z]+|[\u4e00-\u9fff]{1,4}")


async def main(corpus: Path, questions: list[str], facts: list[dict]) -> None:
    async with Rig(corpus, Pace()) as rig:
        settings = rig.lift_slack_limits() | {"FOOTNOTE_SEARCH_RATE": "100000"}
        async with footnote.serving(rig, **settings):
            reached = sum([await _reaches_writer(rig, fact) for fact in facts])
        usual, usual_cpu = await _reports(rig, settings, questions)
        rig.tavily.pages = map(_lengthened, rig.tavily.pages)
        long, long_cpu = await _reports(rig, settings, questions)

    table.heading("Pages", "Tokens read, median", "Most", "From the prefix cache", "Credits, most", "CPU a report, s")
    for name, runs, cpu in (("As given", usual, usual_cpu), (f"{LONGER} times as long", long, long_cpu)):
        read = [run.tokens("prompt_tokens") for run in runs]
        cached = f"{sum(run.cached_tokens for run in runs) / sum(read):.0%}"
        table.row(name, f"{median(read):,.0f}", f"{max(read):,}", cached, max(r.credits for r in runs), f"{cpu:.2f}")

    tokens, long_tokens = (max(run.tokens("prompt_tokens") for run in runs) for runs in (usual, long))
    credits, ratio = max(run.credits for run in usual), long_cpu / usual_cpu
    table.targets(
        [
            (f"Input tokens, most of {len(usual)} reports", f"≤ {TOKENS:,}", f"{tokens:,}", tokens <= TOKENS),
            ("Tavily credits, most", f"≤ {CREDITS}", str(credits), credits <= CREDITS),
            ("Known answer reaches the writer", "≥ 95%", f"{reached} of {len(facts)}", reached >= 0.95 * len(facts)),
            ("Long pages: CPU time", f"≤ {LONGER}×", f"{ratio:.1f}×", ratio <= LONGER),
            ("Long pages: input tokens, most", f"≤ {TOKENS:,}", f"{long_tokens:,}", long_tokens <= TOKENS),
        ]
    )


async def _reports(rig: Rig, settings: dict[str, str], questions: list[str]) -> tuple[list[Run], float]:
    """With the mean CPU seconds. The script gives five subtopics as two high, two medium and one low."""
    async with footnote.serving(rig, **settings) as bot:
        before, runs = bot.cpu_seconds, []
        for question in questions:
            runs.append(await footnote.research(rig, f"{question} in 5 subtopics"))
            script.require_rewrites(runs[-1].model, 5 + 1)
        return runs, (bot.cpu_seconds - before) / len(questions)


async def _reaches_writer(rig: Rig, fact: dict) -> bool:
    """Whether a writer is shown a passage that has the answer and is from the page that is known to give it."""
    page = next(page for page in rig.tavily.pages if page.url == fact["url"])
    run = await footnote.research(rig, fact["question"])
    return any(
        passage.text in page.text and any(answer in passage.text for answer in fact["answers"])
        for prompt in script.calls_at("write", run.model)
        for passage in prompt.passages.values()
    )


def _lengthened(page: Page) -> Page:
    """Followed by copies with the words of each line shuffled. Exact copies would be cut and indexed only once."""
    chance = random.Random(page.url)

    def shuffled(line: str) -> str:
        words = _WORD.findall(line)
        chance.shuffle(words)
        return _WORD.sub(lambda _: words.pop(), line)

    copies = ("\n".join(map(shuffled, page.text.split("\n"))) for _ in range(LONGER - 1))
    return replace(page, text="\n\n".join([page.text, *copies]))


def _rows(path: str) -> list[dict]:
    return [json.loads(line) for line in Path(path).read_bytes().splitlines() if line.strip()]


if __name__ == "__main__":
    parser = table.parser(__doc__)
    parser.add_argument("questions", help="JSON lines with `question`")
    parser.add_argument("facts", help="JSON lines with `question`, `answers` and the `url` of a page in the corpus")
    options = parser.parse_args()
    try:
        questions = [row["question"] for row in _rows(options.questions)]
        facts = [{key: row[key] for key in ("question", "answers", "url")} for row in _rows(options.facts)]
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"cannot read the questions or the facts: {error!r}")
    if not (questions and facts):
        parser.error("the questions and the facts need at least one row each")
    asyncio.run(main(options.corpus, questions, facts))
