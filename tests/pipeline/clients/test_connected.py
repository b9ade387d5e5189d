import asyncio
import logging
import os
import sys
from contextlib import aclosing
from pathlib import Path

import pytest

from bot.sandbox.services import Services
from pipeline.clients.connected.client import FAILURES_IN_A_ROW, ConnectedSource
from pipeline.clients.connected.config import Address, Command, SourceConfig
from pipeline.clients.connected.replies import PAGE_CHARACTERS, Document, Hit, page_of
from pipeline.clients.connected.secrets import Secrets
from pipeline.errors import RequestFailed
from pipeline.ledger.in_memory import InMemoryLedger
from pipeline.ledger.once import Meter
from pipeline.values.outline import Scope

pytestmark = pytest.mark.logs("source wiki")

TOKEN = "hunter-two"
HERE = Path(__file__).parent


class Source(ConnectedSource):
    def __init__(self, server, deadline=60):
        super().__init__(SourceConfig("wiki", server, deadline))

    async def find(self, query):
        return await self.search(query, 3, Scope(), Meter(InMemoryLedger(), "search"))

    async def failure(self, query="backups"):
        with pytest.raises(RequestFailed) as failure:
            await self.find(query)
        return str(failure.value)

    async def aclose(self):
        await self.close()


@pytest.fixture
async def wiki(monkeypatch):
    monkeypatch.setattr("pipeline.clients.connected.client.RETRY_SECONDS", 0)
    async with Services() as services:
        yield services.wiki


def over_http(wiki, token=None, deadline=60):
    return aclosing(Source(Address(wiki.url, {"Authorization": f"Bearer {token or wiki.token}"}), deadline))


def over_stdio(*args, command=sys.executable):
    return aclosing(
        Source(Command(command, list(args), {"WIKI_TOKEN": TOKEN, "PYTHONPATH": str(HERE.parents[2])}, HERE))
    )


async def test_searches_share_one_connection_fetch_a_page_once_and_call_nothing_else(wiki):
    async with over_http(wiki) as source:
        first, second = await asyncio.gather(source.find("backups"), source.find("nightly backup"))

    assert first == second
    assert first[0].url == "https://wiki.example/queue-incident" and "lost 212 jobs" in first[0].text
    assert sorted(call.method for call in wiki.calls) == ["fetch", "search", "search", "server/discover"]


async def test_a_folder_of_pages_is_served_over_stdio(tmp_path):
    (tmp_path / "值班 表.md").write_text("# 值班\n\n周末由平台组值班。", encoding="utf-8-sig")

    async with over_stdio("-m", "bot.sandbox.wiki", str(tmp_path)) as source:
        (page,) = await source.find("周末谁值班")

    assert (page.title, page.text) == ("值班", "# 值班\n\n周末由平台组值班。")


@pytest.mark.parametrize("fault", [503, "drop"])
@pytest.mark.parametrize("on", ["server/discover", "search", "fetch"])
async def test_one_passing_fault_loses_nothing(wiki, fault, on):
    wiki.fail(fault, on=on, times=1)

    async with over_http(wiki) as source:
        assert await source.find("backups")


@pytest.mark.parametrize(
    ("fault", "on", "said"),
    [
        (503, None, "is failing"),
        ("drop", None, "could not be reached"),
        (401, None, "rejected its credentials (HTTP 401)"),
        ("hang", None, "did not answer `search` in 0.1 s"),
        (500, "fetch", "refused a call of `fetch`"),
    ],
)
async def test_a_failing_source_is_named_with_the_cause_and_then_left_alone(wiki, fault, on, said):
    wiki.fail(fault, on=on)

    async with over_http(wiki, deadline=0.1 if fault == "hang" else 60) as source:
        failures = [await source.failure() for _ in range(FAILURES_IN_A_ROW)]
        calls = len(wiki.calls)
        failures.append(await source.failure())

    assert all(failure.startswith(f"The source wiki {said}") for failure in failures), failures
    assert len(wiki.calls) == calls


async def test_a_huge_page_costs_only_itself_and_a_long_one_is_cut_between_lines(wiki):
    wiki.plant("huge", "otters " * 500_000)
    wiki.plant("long", "Otters sleep in kelp.\n" * 25_000 + "Badgers dig.")

    async with over_http(wiki) as source:
        assert "more than 5 MB" in await source.failure("huge")
        pages = {page.unread: page for page in await source.find("otters")}
        assert await source.find("huge") == [pages["all"]]

    assert (pages["all"].title, pages["all"].text) == ("huge", "")
    assert pages["end"].text.endswith("kelp.") and PAGE_CHARACTERS - 30 < len(pages["end"].text) <= PAGE_CHARACTERS


async def test_a_careless_program_leaks_no_secret_is_started_again_and_ends_with_the_job(caplog, capfd, monkeypatch):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("TAVILY_API_KEY", "ours")

    async with over_stdio("connected_server.py") as source:
        assert "ended without answering" in await source.failure("crash")
        assert "reported an error" in await source.failure("error")
        (page,) = await source.find("login")
        assert "without `results`" in await source.failure("prose")
        assert [page.unread for page in await source.find("huge")] == ["all"] and "more than 5 MB" in caplog.text
        (environment,) = await source.find("environment")

    assert page.text == "Sign in with [hidden]." and page.url == ""
    assert "WIKI_TOKEN" in environment.text and "TAVILY" not in environment.text
    assert TOKEN not in caplog.text + "".join(capfd.readouterr())
    with pytest.raises(ProcessLookupError):
        os.kill(int(page.title.split()[1]), 0)


async def test_a_missing_program_is_told_without_its_name():
    async with over_stdio(command="./no-such-program") as source:
        assert await source.failure() == "The source wiki could not be started (no such file or directory)."


@pytest.mark.parametrize(
    "server",
    [
        Address("https://wiki.example/mcp?api_key=hunter-two", {}),
        Address("https://me:hunter%2Dtwo@wiki.example/mcp", {}),
        Address("https://wiki.example/mcp", {"Authorization": "Bearer hunter-two", "X-Space": "engineering"}),
        Address("https://wiki.example/mcp", {"Cookie": "id=hunter-two; theme=dark"}),
        Command("x", ["--space", "engineering", "--token", "hunter-two"], {}, HERE),
        Command("x", ["--api-key=hunter-two", "engineering"], {"WIKI_URL": "https://wiki.example"}, HERE),
        Command("x", ["--header", "Authorization: Bearer hunter-two"], {"AUTHOR": "engineering"}, HERE),
        Command("x", ["-e", "DSN=postgresql://me:hunter-two@db/engineering"], {}, HERE),
    ],
)
def test_secrets_are_hidden_and_plain_settings_are_not(server):
    text = "https://wiki.example/engineering takes "

    assert Secrets(server).hide(text + TOKEN) == text + "[hidden]"


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("https://wiki.example/a?id=7#top", "https://wiki.example/a?id=7#top"),
        ("https://me:pw@wiki.example/a?id=7&access=hunter-two", "https://wiki.example/a?id=7"),
        ("https://wiki.example/a b)|<!here>", "https://wiki.example/a%20b%29%7C%3C!here%3E"),
        ("https://wiki.example//a", "https://wiki.example//a"),
        ("https://wiki.example/s/A1b2C3d4E5f6G7h8I9j0K/page", ""),
        ("https://wiki.example|<!here>/a", ""),
        ("https://wiki.example:port/a", ""),
        ("javascript:alert(1)", ""),
        ("file:///srv/wiki/a.md", ""),
    ],
)
def test_an_address_is_kept_only_as_a_plain_web_address(given, kept):
    secrets = Secrets(Address(f"https://wiki.example/s/A1b2C3d4E5f6G7h8I9j0K/mcp?token={TOKEN}", {}))

    assert page_of(Hit(id=7), Document(text="Text", url=given), secrets).url == kept
