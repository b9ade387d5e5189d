"""The sample pages some weeks on, so that a watch in the sandbox has something to find."""

from dataclasses import replace

from bot.sandbox.samples import sample_pages
from bot.sandbox.slack import Slack
from bot.sandbox.tavily import Page, Tavily

_EDITS = {
    "handled 1,500 jobs per second on a machine": "handled 1,900 jobs per second on a machine",
    "$25 per month": "$32 per month",
    "$12,500": "$11,200",
    "3.5 万个任务": "4.2 万个任务",
    "能效比降到 1.8": "能效比降到 2.1",
}
_RIVAL = Page(
    url="https://launch-notes.example/tinyqueue",
    title="TinyQueue, a new job queue for a small team (sample page)",
    text="# TinyQueue\n\nTinyQueue is a new job queue for a small team, and runs on either PostgreSQL or SQLite.\n\n"
    "## About\n\nSample page: its figures are made up.",
)


def later_pages() -> list[Page]:
    pages = sample_pages()
    for old, new in _EDITS.items():
        pages = [replace(page, text=page.text.replace(old, new)) for page in pages]
    return [*pages, _RIVAL]


async def change_for_each_watch(slack: Slack, tavily: Tavily) -> None:
    """Until it is cancelled: as each watch begins, the pages become the later ones, or the first ones again."""

    def cards() -> int:
        return sum("look_now" in str(call.arguments.get("blocks")) for call in slack.calls_to("chat.postMessage"))

    begun, version = 0, 0
    while True:
        version = await slack.workspace.changes.after(version)
        if cards() > begun:
            begun = cards()
            tavily.pages = later_pages() if begun % 2 else sample_pages()
