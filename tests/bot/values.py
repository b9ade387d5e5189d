"""Sessions, outlines and reports that are built by hand, for tests of how they are shown."""

from datetime import date

from pipeline.values.brief import Brief, Request
from pipeline.values.outline import Outline, Subtopic
from pipeline.values.report import CitedSource, Counts, Report, Row, Section, Statement, Summary, Table
from pipeline.values.source import Passage
from pipeline.values.usage import Usage
from storage.session import Session, Thread

REQUEST = Request(question="Which queue?", asked_on=date(2026, 12, 1))
PARTS = [Subtopic(topic=name, explain=f"All about {name}", priority="high") for name in ("Speed", "Cost")]


def session(language="en", written_in=None, **fields):
    brief = Brief(request=REQUEST, kind="comparison", language=written_in or language)
    given = {"id": "abc", "thread": Thread(channel="C1", ts="1.0"), "asked_at": "1.0", "requester": "U1"}
    return Session(**given, language=language, request=REQUEST, brief=brief, **fields)


def outline(**fields):
    return Outline(version=1, main_topic="Queues", research_questions=[], sub_topics=PARTS, **fields)


def statement(text="SQLite ran 900 jobs a second.", passage="p1", **fields):
    return Statement(text=text, passages=[passage], **fields)


def table(rows=2, columns=2, text="900"):
    cells = [statement(text)] * columns
    return Table(columns=["c"] * columns, rows=[Row(label="r", cells=cells)] * rows)


def report(*blocks, answer=None, **fields):
    sites = {1: "lab.example", 2: "vendor.example"}
    return Report(
        title="Queues",
        question=REQUEST.question,
        kind="comparison",
        language="en",
        written_on=REQUEST.asked_on,
        models=["m"],
        summary=Summary(answer=answer or [statement()], sections=[Section(subsections=[Section(blocks=list(blocks))])]),
        counts=Counts(checked=1),
        sources=[CitedSource(id=f"s{n}", number=n, url=f"https://{it}/", title=it, site=it) for n, it in sites.items()],
        passages={f"p{n}": Passage(id=f"p{n}", source=f"s{n}", text=f"What {it} wrote.") for n, it in sites.items()},
        **{"usage": Usage(), **fields},
    )
