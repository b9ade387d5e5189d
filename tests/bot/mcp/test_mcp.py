"""`footnote mcp` with the official client: over stdio where the process matters, and otherwise in this one."""

import logging
import os
import signal
import sys
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from bot.mcp.server import build_server
from bot.mcp.sessions import ClientSessions
from bot.sandbox.samples import sample_pages
from bot.settings import load_settings
from bot.store import store_of
from bot.work.driver import Driver, said
from bot.work.local import local_attempts
from tests.bot.team import QUEUES, SPEED, at, environment, paid
from tests.pipeline.drafts import ENGLISH

ROOT = Path(__file__).parents[3]


@pytest.fixture
def in_process(services, folder):
    @asynccontextmanager
    async def connected(**given):
        settings = load_settings(environment(services, folder, **given))
        async with (
            store_of(settings) as store,
            local_attempts(store, settings) as attempts,
            aclosing(ClientSessions(attempts, settings)) as sessions,
            Client(build_server(sessions)) as client,
        ):
            client.attempts, client.settings = attempts, settings
            yield client

    return connected


@pytest.fixture
def over_stdio(services, folder, tmp_path):
    """The process leaves its id in the file `pid`."""
    sources = services.wiki.sources_file(tmp_path)
    env = environment(services, folder, sources=sources, log_level="debug", PYTHONPATH=ROOT)
    args = ["-c", 'echo $$ > pid; exec "$0" -m bot.cli mcp', sys.executable]
    with (tmp_path / "log").open("w") as log:
        yield lambda: Client(stdio_client(StdioServerParameters(command="sh", args=args, env=env, cwd=tmp_path), log))
    assert "Traceback" not in (tmp_path / "log").read_text()


async def call(client, tool, **arguments):
    reply = await client.call_tool(tool, arguments)
    assert not reply.is_error, reply.content
    return reply.structured_content


async def outcome(client, id):
    while (result := await call(client, "result", id=id))["status"] == "working":
        pass
    return result


async def error(client, tool, **arguments):
    reply = await client.call_tool(tool, arguments)
    assert reply.is_error
    return reply.content[0].text


async def test_research_outlives_its_server_and_comes_with_passages(services, over_stdio, in_process, tmp_path, caplog):
    with services.model.hold(at("verify")) as verifying:
        async with over_stdio() as client:
            started = await call(client, "research", question=QUEUES)
            await verifying.reached()
            os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)

    async with in_process() as client:
        result = await outcome(client, started["id"])

    assert (started["status"], result["status"]) == ("working", "done")
    report, pages = result["report"], {page.url: page.text for page in sample_pages()}
    statements = [*report["answer"], *(each for section in report["sections"] for each in section["statements"])]
    cited = [report["passages"][id] for statement in statements for id in statement["passages"]]
    assert len(statements) > 5 and all(statement["passages"] for statement in statements)
    assert all(passage["text"] in pages[passage["url"]] for passage in cited)
    assert len(services.model.calls_to(at("outline"))) == 1
    assert not services.wiki.calls
    # The client logs an error for each line of standard output that is not the protocol's.
    assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []


async def test_client_that_leaves_pauses_its_work_and_another_takes_it_up(services, in_process, monkeypatch):
    monkeypatch.setattr("bot.mcp.server.ANSWER_SECONDS", 0)
    monkeypatch.setattr("bot.mcp.server.RESULT_SECONDS", 0.05)
    monkeypatch.setattr("bot.mcp.running.CLOSING_SECONDS", 0.01)
    async with in_process() as second:
        with services.model.hold(at("verify")) as verifying:
            async with in_process() as first:
                id = (await call(first, "answer", question=SPEED))["id"]
                await verifying.reached()
                attempt = (await first.attempts.store.sessions.get(id)).attempt
                assert (await call(second, "result", id=id))["status"] == "working"
                assert (await first.attempts.store.sessions.get(id)).attempt == attempt
            assert (await second.attempts.store.sessions.get(id)).status == "paused"

        assert (await outcome(second, f" {id.upper()} "))["report"]["answer"]


async def test_answer_is_in_the_language_of_the_question(in_process):
    async with in_process() as client:
        result = await call(client, "answer", question="空气源热泵在低温下的能效比是多少？")

    assert result["status"] == "done" and "核查" in result["message"]
    assert "能效比" in result["report"]["answer"][0]["text"]


async def test_a_check_that_was_left_gives_every_sentence_with_its_evidence(services, in_process, monkeypatch):
    monkeypatch.setattr("bot.mcp.running.CLOSING_SECONDS", 0.01)
    with services.tavily.hold("search") as searching:
        async with in_process() as client:
            id = (await call(client, "check", text=ENGLISH))["id"]
            await searching.reached()

    async with in_process() as client:
        check = (await outcome(client, id))["check"]

    sentences = check["sentences"]
    assert "".join("".join(each["text"] for each in sentences).split()) == "".join(ENGLISH.split())
    assert all(check["counts"].values()) and any(claim["miscited"] for each in sentences for claim in each["claims"])
    assert "I found nothing that settles this." in [claim["reason"] for each in sentences for claim in each["claims"]]
    (wrong,) = [claim for each in sentences for claim in each["claims"] if claim["result"] == "contradicted"]
    evidence = check["passages"][wrong["correction"]["passages"][0]]
    assert wrong["correction"]["text"] in evidence["text"] and evidence["url"].startswith("https://bench-lab")


async def test_a_fault_is_reported_once_and_then_tried_again(services, in_process):
    async with in_process() as client:
        with services.tavily.fail(432):
            paused = await call(client, "answer", question=SPEED)

        assert paused["status"] == "paused" and "no credit" in paused["message"]
        assert (await outcome(client, paused["id"]))["status"] == "done"


async def test_asking_for_the_result_never_raises_the_budget(services, in_process):
    async with in_process(session_tokens=9_000) as client:
        id = (await call(client, "research", question=QUEUES))["id"]
        first, calls = await outcome(client, id), paid(services)
        second = await outcome(client, id)

    assert first == second and paid(services) == calls
    assert first["status"] == "paused" and f"footnote ask --resume {id}" in first["message"]
    assert 0 < first["spent"]["tokens"] <= 9_000


async def test_bad_arguments_and_other_peoples_sessions_get_a_clear_error_and_cost_nothing(services, in_process):
    async with in_process() as client:
        theirs = await Driver.start(client.attempts, client.settings, "terminal", said("me", SPEED), lambda _: None)

        assert await error(client, "result", id=theirs.session.id) == await error(client, "result", id="../x\0")
        for arguments in {}, {"question": 7}, {"query": SPEED}, {"question": SPEED, "web": False}:
            assert "takes one argument, `question`" in await error(client, "answer", **arguments)
        for question in " ", "?", "help", "remember: we run on AWS", "check: Redis is fast.":
            assert "not a question" in await error(client, "research", question=question)
        assert "4,001 characters" in await error(client, "answer", question="a" * 4_001)
        for text in " ", "https://a.example/draft":
            assert "Give the text itself" in await error(client, "check", text=text)
        assert "10,001 words" in await error(client, "check", text="word " * 10_001)

    assert not paid(services)


async def test_a_question_that_rules_out_the_web_is_told_why_nothing_was_found(services, in_process):
    async with in_process() as client:
        result = await call(client, "answer", question=f"{SPEED} No web.")

    assert result["status"] == "nothing_found" and "rules out the web" in result["message"]
    assert not services.tavily.calls


async def test_deletion_as_a_result_is_read_is_told_as_such(in_process, delete_before_read):
    async with in_process() as client:
        id = (await outcome(client, (await call(client, "research", question=f"quick: {SPEED}"))["id"]))["id"]
        delete_before_read(1)

        assert "has been deleted" in await error(client, "result", id=id)
