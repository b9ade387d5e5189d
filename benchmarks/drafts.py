"""Checks texts whose sentences people labelled, with the configured model and the search stand-in.

docs/checking.md gives the method.
"""

import argparse
import asyncio
import json
import re
import sys
from contextlib import AsyncExitStack
from datetime import date
from pathlib import Path

from pydantic import BaseModel
from verification.texts import LabelledText, compare, summary

from bot.sandbox.services import Services
from bot.settings import SettingError, load_settings
from pipeline.check import check
from pipeline.clients.model.client import Model
from pipeline.clients.search.client import Search
from pipeline.clients.search.config import SearchConfig
from pipeline.context import Context
from pipeline.errors import ServiceDown
from pipeline.ledger.concurrency import together
from pipeline.ledger.in_memory import InMemoryLedger
from pipeline.values.check import Check
from pipeline.values.source import Page


class Saved(BaseModel):
    id: str
    check: Check


def main(options: argparse.Namespace) -> None:
    number, slices = options.slice
    texts = [LabelledText.model_validate_json(line) for line in _lines(options.drafts)][number - 1 :: slices]
    for path in filter(None, [options.misses, options.save]):
        path.touch()  # A bad path should show before the model is paid.
    saved = [
        Saved.model_validate_json(line) for path in options.combine or [options.save] if path for line in _lines(path)
    ]
    checks = {each.id: each.check for each in saved}
    if not options.combine:
        missing = {text.id: text.text for text in texts if text.id not in checks}
        checks |= asyncio.run(_check_all(missing, options.pages, options.save))
    done = [text for text in texts if text.id in checks]
    compared = [each for text in done for each in compare(text, checks[text.id])]
    print(*summary(compared, [checks[text.id] for text in done]), sep="\n")
    if len(done) < len(texts):
        print(f"Not checked, and so not counted: {', '.join(text.id for text in texts if text not in done)}")
    if options.misses:
        misses = [
            {
                "id": each.id,
                "sentence": each.labelled.text,
                "label": each.labelled.group,
                "result": each.result,
                "claims": [claim.model_dump(mode="json") for sentence in each.checked for claim in sentence.claims],
            }
            for each in compared
            if each.is_miss
        ]
        options.misses.write_text("".join(f"{json.dumps(miss, ensure_ascii=False)}\n" for miss in misses), "utf-8")


async def _check_all(texts: dict[str, str], pages: Path, save: Path | None) -> dict[str, Check]:
    """It is given the texts alone, so no label can reach a prompt."""
    async with AsyncExitStack() as stack:
        model = Model(load_settings().model())
        stack.push_async_callback(model.close)
        services = await stack.enter_async_context(Services(pages))
        search = Search(SearchConfig(services.tavily.api_key, services.url, requests_per_minute=10**6))
        stack.push_async_callback(search.close)

        async def check_one(name: str) -> Check:
            ctx = Context(model, search, InMemoryLedger(), date.today())
            checked = await check(name, Page(url="", title="", text=texts[name]), ctx)
            if save:
                with save.open("a", encoding="utf-8") as file:
                    print(Saved(id=name, check=checked).model_dump_json(), file=file)
            return checked

        return dict(zip(texts, await together(map(check_one, texts)), strict=True))


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8-sig").split("\n") if line.strip()]


def _slice(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)/(\d+)", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError("give which slice of how many, such as 2/4")
    return int(found[1]), int(found[2])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("drafts", type=Path, help="JSON lines with `id`, `text` and labelled `sentences`")
    parser.add_argument("pages", type=Path, help="the pages to search, as `footnote sandbox --corpus` takes them")
    parser.add_argument("--slice", type=_slice, default=(1, 1), metavar="K/N", help="every Nth text, from the Kth")
    parser.add_argument("--misses", type=Path, metavar="FILE", help="write the misses, with their evidence, here")
    results = parser.add_mutually_exclusive_group()
    results.add_argument("--save", type=Path, metavar="FILE", help="add each check here, and skip those that it has")
    results.add_argument("--combine", type=Path, nargs="+", metavar="FILE", help="count saved checks, and run none")
    try:
        main(parser.parse_args())
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}")
    except (SettingError, ServiceDown, ValueError) as error:
        sys.exit(str(error))
