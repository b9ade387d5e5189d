"""Run by `test_names.py` against a copy of the pipeline: prints the names of some values, and a session's record."""

import asyncio
import json
import sys
from datetime import date

from pipeline.ledger import names
from pipeline.ledger.in_memory import InMemoryLedger
from pipeline.record import compile_record
from pipeline.values.brief import Answer, Brief, Request
from pipeline.values.outline import Outline, Scope, Subtopic
from pipeline.values.verdict import Checked, Claim, Verdict


def some_names():
    request = Request(question="Which queue? 哪个？", asked_on=date(2026, 12, 1))
    answers = [Answer(question="Load?", answer="Low")]
    brief = Brief(request=request, kind="decision", language="en", answers=answers, replies=["three people"])
    topic = Subtopic(topic="Cost", explain="Prices", priority="high")
    scope = Scope(include_domains=["a.example"], start_date=date(2026, 1, 1))
    outline = Outline(version=1, main_topic="Queues", research_questions=["Which?"], sub_topics=[topic], scope=scope)
    claim = Claim(text="It costs $9.", passages=["ab12cd34"], arithmetic=["4 + 5 = 9"])
    return [
        names.first_outline(brief).name,
        names.revised_outline(outline, ["add backups"]).name,
        names.format_1_chapter(topic, outline).name,
        names.summary(outline).name,
        names.Place("verify").batch([claim]),
        names.Place("rewrite").batch([Checked(claim=claim, verdict=Verdict(ruling="partial", reason="No."))]),
        names.chapter(topic, brief, outline, []).name,
    ]


async def record_of(session):
    ledger = InMemoryLedger()
    ledger.entries = {name: entry.encode() for name, entry in session["entries"].items()}
    brief, outlines = Brief.model_validate(session["brief"]), [Outline.model_validate(session["outline"])]
    record = await compile_record(
        ledger, request=brief.request, brief=brief, outlines=outlines, steering=[], follow_ups=[], report=None
    )
    return record.model_dump(mode="json")


if __name__ == "__main__":
    json.dump({"names": some_names(), "record": asyncio.run(record_of(json.load(sys.stdin)))}, sys.stdout)
