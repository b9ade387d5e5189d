"""The pages that the sandbox searches when it is given no corpus. Their publishers and figures are made up."""

from functools import cache
from pathlib import Path

import yaml

from bot.sandbox.tavily import Page

EXAMPLE_QUESTIONS = (
    "Should a small team use PostgreSQL, SQLite or Redis for its job queue?",
    "Compare heat pumps and gas boilers for heating a house in a cold climate",
    "quick: How many jobs per second can a SQLite job queue handle?",
    "check: Redis was the fastest job queue by a wide margin. Of 240 small teams that Bench Lab surveyed, 65% run "
    "fewer than 50 jobs per second. SQLite was named after a lighthouse.",
    "小团队的任务队列应该选 PostgreSQL、SQLite 还是 Redis？",
    "快速：空气源热泵在低温下的能效比是多少？",
)


def sample_pages() -> list[Page]:
    return list(_read_pages())


@cache
def _read_pages() -> list[Page]:
    pages = []
    for path in sorted(Path(__file__).parent.glob("*.md")):
        _, front_matter, text = path.read_text(encoding="utf-8").split("---\n", 2)
        pages.append(Page(text=text.strip(), **yaml.safe_load(front_matter)))
    return pages
