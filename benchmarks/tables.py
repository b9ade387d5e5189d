"""Asks 20 `quick:` questions over untidy tables, with the configured model and without the web. See docs/tables.md.

python -m benchmarks.tables            right, wrong with a warning, and wrong without one
python -m benchmarks.tables --scale    time and memory by the number of rows, with no model
"""

import argparse
import asyncio
import sys
from collections import Counter
from contextlib import AsyncExitStack
from datetime import date

from benchmarks.tabular.questions import Question, prepared
from benchmarks.tabular.scale import measure
from bot.settings import SettingError, load_settings
from pipeline.clients.model.client import Model
from pipeline.clients.search.client import Search
from pipeline.clients.search.config import SearchConfig
from pipeline.context import Context
from pipeline.errors import NothingFound, RequestFailed, ServiceDown
from pipeline.ledger.concurrency import together
from pipeline.ledger.in_memory import InMemoryLedger
from pipeline.planning import plan_quickly
from pipeline.report.remarks import doubts
from pipeline.research import research
from pipeline.sources.documents import read_document
from pipeline.sources.table_rows import Document, keep_rows
from pipeline.values.brief import Request

OUTCOMES = RIGHT, WARNED, WRONG = "right", "wrong with a warning", "wrong without a warning"


async def main(numbers: list[int]) -> None:
    model, search = Model(load_settings().model()), Search(SearchConfig(api_key=""))
    saved, questions = prepared()
    chosen = {number: each for number, each in enumerate(questions, 1) if number in numbers or not numbers}
    documents = dict(zip(saved, await together(read_document(*each) for each in saved.items()), strict=True))
    async with AsyncExitStack() as stack:
        stack.push_async_callback(model.close)
        stack.push_async_callback(search.close)
        results = await together(_ask(question, documents, model, search) for question in chosen.values())
    for (number, question), (outcome, said) in zip(chosen.items(), results, strict=True):
        known = " | ".join(it if isinstance(it, str) else f"{it:.2f}".removesuffix(".00") for it in question.answer)
        print(f"{number}. {outcome.upper()}: {question.text}", f"known: {known}", *said, sep="\n    ")
    counts = Counter(outcome for outcome, _ in results)
    print(
        ", ".join(f"{counts[each]} {each}" for each in OUTCOMES), f"of {len(results)}, with {', '.join(model.names)}."
    )


async def _ask(
    question: Question, documents: dict[str, Document], model: Model, search: Search
) -> tuple[str, list[str]]:
    """Giving no answer is a warning. A doubt that is printed with a wrong answer may not be its cause, so read it."""
    ledger = InMemoryLedger()
    pages = [await keep_rows(documents[name], ledger) for name in question.files]
    ctx = Context(model, search, ledger, date.today(), pages)
    try:
        report = await research(
            *await plan_quickly(Request(question=question.text, asked_on=ctx.today, web=False), ctx), ctx
        )
    except (NothingFound, RequestFailed) as error:
        work = (
            f"{name}: {it.decode()}"
            for name, it in ledger.entries.items()
            if "/compute/" in name or name.endswith("/rewrite")
        )
        return WARNED, [f"no answer: {error!r}", *work]
    answer, unsure = " ".join(each.text for each in report.summary.answer), doubts(report, report.language)
    queries = [" ".join(each.computation.query.split()) for each in report.passages.values() if each.computation]
    said = [f"given: {answer}", *(f"doubt: {text}" for text in unsure), *(f"query: {sql}" for sql in queries)]
    said += [f"failed: {each.original} ({each.reason})" for each in report.corrections]
    return RIGHT if question.is_answered_by(answer) else WARNED if unsure else WRONG, said


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("numbers", nargs="*", type=int, help="ask only these questions")
    parser.add_argument("--scale", action="store_true")
    arguments = parser.parse_args()
    try:
        measure() if arguments.scale else asyncio.run(main(arguments.numbers))
    except (SettingError, ServiceDown) as error:
        sys.exit(str(error))
