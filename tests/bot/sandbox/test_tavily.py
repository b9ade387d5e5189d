"""The Tavily stand-in, through the real SDK, and the faults that all the stand-ins share."""

import asyncio
import gzip
import json
from datetime import date

import httpx
import pytest
from tavily import AsyncTavilyClient, errors

from bot.sandbox.tavily import CorpusError, Page
from bot.sandbox.tavily.corpus import read_corpus

PAGES = [
    Page("https://docs.a.example/new", "New", "Otters hold hands.", date(2026, 3, 1)),
    Page("https://b.example/old", "Old", "Otters eat urchins.", date(2020, 3, 1)),
    Page("https://c.example/closed", "Closed", "Otters use stones.", fetchable=False),
    Page("https://d.example/zh", "海獭", "海獭会用石头敲开贝壳。"),
]


@pytest.fixture
def tavily(stand_ins):
    stand_ins.tavily.pages = PAGES
    return stand_ins.tavily


@pytest.fixture
async def sdk(stand_ins, tavily):
    # Loading certificates would take longer than the test, and loopback needs none.
    async with httpx.AsyncClient(verify=False) as http:
        yield AsyncTavilyClient(tavily.api_key, api_base_url=stand_ins.url, client=http)


@pytest.mark.parametrize(
    ("query", "filters", "titles"),
    [
        ("otters", {}, {"New", "Old", "Closed"}),
        ("海獭怎么敲开贝壳", {}, {"海獭"}),
        ("interest rates", {}, set()),
        ("otters", {"include_domains": ["a.example"]}, {"New"}),
        ("otters", {"exclude_domains": ["a.example"]}, {"Old", "Closed"}),
        ("otters", {"start_date": "2025-01-01"}, {"New", "Closed"}),
    ],
)
async def test_search_finds_what_the_query_and_filters_admit(sdk, query, filters, titles):
    assert {result["title"] for result in (await sdk.search(query, **filters))["results"]} == titles


@pytest.mark.parametrize("arguments", [{"query": "x" * 401}, {"query": "otters", "max_results": 21}])
async def test_search_past_a_limit_is_refused(sdk, arguments):
    with pytest.raises(errors.BadRequestError):
        await sdk.search(**arguments)


async def test_a_page_that_cannot_be_fetched_raises_nothing(sdk):
    (found,) = (await sdk.search("stones", include_raw_content=True))["results"]
    extracted = await sdk.extract([found["url"], PAGES[0].url])

    assert found["raw_content"] is None
    assert [failure["url"] for failure in extracted["failed_results"]] == [found["url"]]
    assert [result["raw_content"] for result in extracted["results"]] == [PAGES[0].text]


async def test_searches_are_charged_and_limited(sdk, tavily):
    tavily.requests_per_minute = 2
    await sdk.search("otters")
    await sdk.search("otters", search_depth="advanced")
    with pytest.raises(errors.UsageLimitExceededError):
        await sdk.search("otters")
    assert tavily.credits == 3


async def test_a_wrong_key_is_refused(sdk, tavily):
    tavily.api_key = "tvly-another"
    with pytest.raises(errors.InvalidAPIKeyError):
        await sdk.search("otters")


@pytest.mark.parametrize(
    ("kind", "error", "credits"),
    [(432, errors.ForbiddenError, 0), ("drop", httpx.TransportError, 0), ("drop_after", httpx.TransportError, 1)],
)
async def test_a_fault_strikes_as_often_as_it_is_told(sdk, tavily, kind, error, credits):
    tavily.fail(kind, times=1)
    with pytest.raises(error):
        await sdk.search("otters")
    assert tavily.credits == credits
    assert (await sdk.search("otters"))["results"]


async def test_a_held_call_has_no_effect_until_it_is_released(sdk, tavily):
    with tavily.hold("search") as hold:
        search = asyncio.create_task(sdk.search("otters"))
        await hold.reached()
        assert tavily.credits == 0
    assert (await search)["results"]


def test_a_corpus_may_be_compressed_and_have_a_bom_and_blank_lines(tmp_path):
    line = json.dumps({"url": "https://a.example", "title": "A", "text": "a", "lang": "en"})
    (tmp_path / "pages.jsonl.gz").write_bytes(gzip.compress(f"{line}\r\n\r\n".encode("utf-8-sig")))
    assert read_corpus(tmp_path / "pages.jsonl.gz") == [Page("https://a.example", "A", "a")]


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "holds no pages"), ("prose", "line 1: not a JSON object"), ('{"url": "https://a.example"}', "line 1: title")],
)
def test_a_bad_corpus_names_its_fault(tmp_path, content, message):
    (tmp_path / "pages.jsonl").write_text(content)
    with pytest.raises(CorpusError, match=message):
        read_corpus(tmp_path / "pages.jsonl")
