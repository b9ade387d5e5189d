import asyncio
import subprocess
import sys

import pytest

from bot.sandbox.tavily import Page as WebPage
from pipeline import read_record
from pipeline.report.faults import FAULTS
from tests.pipeline.desk import SPEED, at


async def test_the_record_holds_every_stage_and_reads_back(desk, tmp_path):
    desk.flawed = True
    report = await desk.report(SPEED)
    record = await desk.record(report)
    (path := tmp_path / "research.json").write_text(record.model_dump_json(), encoding="utf-8")

    assert (read_record(path), record.format) == (record, 2)
    (subtopic,) = record.subtopics
    assert all(
        [subtopic.essentials, subtopic.queries, subtopic.second_queries, subtopic.reflection.leads, subtopic.findings]
    )
    assert all(source.rating for source in subtopic.sources)
    (flagged,) = [each for each in subtopic.statements if not each.verdict.passed]
    assert flagged.rewrite.claim.text in record.passages[flagged.rewrite.verdict.passages[0]].text
    assert {name for each in subtopic.statements for name in each.verdict.shown} <= record.passages.keys()
    assert {"clarify", "scout", "search", "dig", "verify", "rewrite", "summarise"} <= record.usage.keys()


async def test_what_the_second_search_finds_follows_the_source_that_prompted_it(desk):
    extra = WebPage(url="https://fsync.example/", title="Fsync", text="Fsync timings differ between disks.")
    desk.tavily.pages = [*desk.tavily.pages, extra]
    desk.edits["reflect"] = lambda reply, _: reply.update(missing=[{"source": "S2", "detail": "fsync timings"}])
    desk.edits["dig"] = lambda *_: {"queries": ["fsync timings"]}

    await desk.run(SPEED)

    sources = (await desk.record()).subtopics[0].sources
    place = [source.site for source in sources].index("fsync.example")
    assert place < len(sources) - 1
    assert (sources[place].important, sources[place].detail) == (True, "fsync timings")
    assert sources[place].prompted_by == sources[place - 1].id
    assert '"found_for":"fsync timings"' in desk.calls("integrate")[0].prompt


async def test_the_record_can_be_exported_in_the_middle_of_a_run(desk):
    await desk.plan(SPEED)
    assert (await desk.record()).subtopics[0].status == "not_started"
    writing = desk.server.hold(at("write"))
    run = asyncio.create_task(desk.research())
    await writing.reached()

    (subtopic,) = (await desk.record()).subtopics

    writing.release()
    await run
    assert (subtopic.status, bool(subtopic.findings), subtopic.statements) == ("in_progress", True, [])


async def test_a_record_of_another_format_is_refused(desk, tmp_path):
    await desk.plan(SPEED)
    (path := tmp_path / "research.json").write_text((await desk.record()).model_dump_json().replace(":2,", ":3,", 1))

    with pytest.raises(ValueError, match="format"):
        read_record(path)


def test_reading_a_record_loads_no_sdk():
    code = "import sys; from pipeline import Record, read_record; sys.exit(bool({'openai', 'tavily'} & {*sys.modules}))"

    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_every_fault_is_worded_in_both_languages():
    assert FAULTS.placeholders("en") == FAULTS.placeholders("zh")
