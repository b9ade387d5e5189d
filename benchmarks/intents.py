"""How often the bot takes a message for what it asks, by the model-labelled messages of intents.tsv.

python -m benchmarks.intents [--misses FILE]

It runs the product's own decision: code, then the configured fast model.
"""

import argparse
import asyncio
import csv
from dataclasses import dataclass
from pathlib import Path

from benchmarks.verification.rates import balanced_accuracy, share
from bot.conversation.intents import Meaning, decide, known
from bot.settings import load_settings
from pipeline.clients.model.client import Model
from pipeline.errors import RequestFailed
from pipeline.ledger.in_memory import InMemoryLedger
from pipeline.ledger.once import Meter
from pipeline.stages.intent import read_intent
from pipeline.values.intent import Situation
from pipeline.values.value import digest

QUESTION = "Should a small team use PostgreSQL, SQLite or Redis for its job queue?"
SITUATIONS = {
    "none": Situation(),
    "outside": Situation(state="clarifying", question=QUESTION, outside_thread=True),
    "clarifying": Situation(state="clarifying", question=QUESTION),
    "reviewing": Situation(state="reviewing", question=QUESTION),
    "researching": Situation(state="researching", question=QUESTION, steering={"1": "only use a.example"}),
    "paused": Situation(state="researching", question=QUESTION, paused=True),
    "done": Situation(state="done", question=QUESTION, has_report=True),
    "watched": Situation(state="done", question=QUESTION, has_report=True, watched=True),
    "reissue": Situation(state="reviewing", question=QUESTION, has_report=True),
    "offered": Situation(state="checking"),
    "checked": Situation(state="checked"),
}


@dataclass(frozen=True)
class Example:
    state: str
    intent: str
    message: str

    @property
    def held_out(self) -> bool:
        return int(digest(self.state, self.message), 16) % 2 == 1


@dataclass(frozen=True)
class Result:
    example: Example
    meaning: Meaning
    by: str

    @property
    def right(self) -> bool:
        """After a report, a question and a wish for more take the same way, and the follow-up tells them apart."""
        both = {self.meaning.intent, self.example.intent}
        return len(both) == 1 or (self.example.state in ("done", "watched") and both == {"follow_up", "deepen"})

    @property
    def wrong_start(self) -> bool:
        intent = self.meaning.intent
        return not self.right and (intent == "research" or (intent in ("approve", "resume") and self.meaning.sure))

    @property
    def missed_stop(self) -> bool:
        return self.example.intent == "stop" and not self.right


def examples() -> list[Example]:
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8", newline="") as file:
        return [Example(**row) for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]


async def result_of(example: Example, model: Model) -> Result:
    situation, reading, by = SITUATIONS[example.state], None, "code"
    if known(example.message, situation) is None:
        try:
            reading = await read_intent(example.message, situation, model, Meter(InMemoryLedger(), "intent"))
            by = "model"
        except RequestFailed:
            by = "default"
    return Result(example, decide(example.message, situation, reading), by)


def summary(half: str, results: list[Result]) -> str:
    stops = sum(it.example.intent == "stop" for it in results)
    right = sum(it.right for it in results)
    _, low, high = balanced_accuracy((right, len(results)))
    return (
        f"{half}: right {share(right, len(results))}, {low:.1%} to {high:.1%}; "
        f"wrong starts {sum(it.wrong_start for it in results)}; "
        f"missed stops {sum(it.missed_stop for it in results)} of {stops}; "
        f"known to code {sum(it.by == 'code' for it in results)}; "
        f"no usable reply {sum(it.by == 'default' for it in results)}"
    )


def misses(results: list[Result]) -> str:
    """Of the tuning half alone, so that nothing is fitted to the other."""
    wrong = (it for it in results if not it.right and not it.example.held_out)
    rows = [(it.example.state, it.example.intent, it.meaning.intent, it.by, it.example.message) for it in wrong]
    return "".join("\t".join(row) + "\n" for row in [("state", "label", "taken for", "by", "message"), *rows])


async def main(misses_file: Path | None) -> None:
    config = load_settings().model()
    model = Model(config)
    try:
        results = await asyncio.gather(*(result_of(example, model) for example in examples()))
    finally:
        await model.close()
    print(f"{len(results)} model-labelled messages, read by {config.fast_model}. Intervals are 95%.")
    print(summary("Tuning half", [it for it in results if not it.example.held_out]))
    print(summary("Held-out half", [it for it in results if it.example.held_out]))
    if misses_file:
        await asyncio.to_thread(misses_file.write_text, misses(results), encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", type=Path, metavar="FILE", help="write the tuning half's misses here")
    asyncio.run(main(parser.parse_args().misses))
