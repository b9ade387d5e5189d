from datetime import date

import pytest

from bot.sandbox.tavily import Page
from pipeline.errors import RequestFailed, ServiceDown
from pipeline.values.outline import Scope

DOCS = Page("https://docs.example/otters", "Otters", "# Otters\n\nOtters hold hands.", date(2026, 3, 1))
FORUM = Page("https://forum.example/otters", "Otters?", "Otters juggle stones.", date(2020, 1, 1))
WALLED = Page("https://walled.example/otters", "Otters!", "Otters eat urchins.", fetchable=False)


@pytest.fixture
def tavily(services):
    services.tavily.pages = [DOCS, FORUM, WALLED]
    return services.tavily


@pytest.fixture
def find(tavily, new_search, accounts):
    async def run(query="otters", limit=5, scope=None, **settings):
        pages = await new_search(**settings).search(query, limit, scope or Scope(), accounts.meter)
        return {page.url: page for page in pages}

    return run


async def test_a_search_gives_whole_dated_pages_and_costs_one_credit(tavily, find, accounts):
    pages = await find()

    docs = pages[DOCS.url]
    assert (docs.title, docs.text, docs.published, docs.excerpt_only) == (DOCS.title, DOCS.text, DOCS.published, False)
    assert (pages[WALLED.url].text, pages[WALLED.url].excerpt_only) == (WALLED.text, True)
    assert (accounts.used.searches, accounts.used.credits, accounts.used.cost) == (1, tavily.credits, 0.008)


@pytest.mark.parametrize(
    ("scope", "found"),
    [
        (Scope(include_domains=["docs.example", *(f"{number}.example" for number in range(400))]), [DOCS]),
        (Scope(exclude_domains=["forum.example", *(f"{number}.example" for number in range(400))]), [DOCS, WALLED]),
        (Scope(start_date=date(2025, 1, 1)), [DOCS, WALLED]),
        (Scope(end_date=date(2025, 1, 1)), [FORUM, WALLED]),
    ],
)
async def test_a_scope_becomes_filters_within_tavilys_limits(find, scope, found):
    assert set(await find(scope=scope, limit=99)) == {page.url for page in found}


@pytest.mark.parametrize(
    ("query", "end"),
    [
        ("otters and\n\n their habits " * 60, ("otters", "and", "their", "habits")),
        ("水獭为什么牵手，" * 75, "牵手"),
        ("獭" * 1_500, "獭"),
    ],
    ids=["words", "clauses", "unbroken"],
)
async def test_a_long_query_is_cut_to_400_characters_at_a_break(tavily, find, query, end):
    await find(query)

    [sent] = tavily.queries
    assert 380 < len(sent) <= 400
    assert sent.endswith(end)
    assert " ".join(query.split()).startswith(sent)


async def test_an_empty_query_costs_nothing(tavily, find):
    assert await find(" \n") == {}
    assert not tavily.calls


async def test_only_results_with_text_and_a_web_address_become_pages(canned, find):
    results = [
        {"url": "javascript:alert(1)", "content": "Otters"},
        {"url": "https://blank.example", "content": " ", "raw_content": None},
        {"url": "https://odd.example", "title": None, "raw_content": "Ot\0ters\ud83d", "published_date": "lately"},
    ]
    canned.replies = [(200, {"answer": "Written by a model.", "results": results})]

    [page] = (await find(base_url=canned.url)).values()

    assert (page.title, page.text, page.published) == ("https://odd.example", "Otters", None)


@pytest.mark.parametrize("fault", [429, 500, 502, "drop", "drop_after"])
async def test_a_passing_fault_is_retried(tavily, find, accounts, fault):
    tavily.fail(fault, times=4, retry_after=0)

    assert len(await find()) == 3
    assert (len(accounts.expected), accounts.used.searches) == (5, 1)


async def test_tavilys_retry_after_is_honoured(tavily, find):
    tavily.fail(429, times=1, retry_after=1)

    await find(patience=0.2)

    assert tavily.calls[1].started - tavily.calls[0].started > 0.19


@pytest.mark.parametrize("body", ["<html>Gateway</html>", "", [], {"detail": "odd"}, {"results": "none"}])
async def test_a_reply_without_results_is_not_taken_for_nothing_found(canned, find, body):
    canned.replies = [(200, body)]

    with pytest.raises(ServiceDown, match="outage"):
        await find(base_url=canned.url, patience=0.01)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [(401, "bad_key"), (403, "bad_key"), (432, "no_credit"), (433, "no_credit"), (404, "bad_setting")],
)
async def test_a_lasting_fault_is_named_and_not_retried(tavily, find, fault, cause):
    tavily.fail(fault)

    with pytest.raises(ServiceDown) as down:
        await find()

    assert (down.value.service, down.value.cause, len(tavily.calls)) == ("search", cause, 1)


@pytest.mark.parametrize("fault", [400, 422])
async def test_a_rejected_query_fails_alone(tavily, find, fault):
    tavily.fail(fault)

    with pytest.raises(RequestFailed, match=f"HTTP {fault}: Invalid"):
        await find()

    assert len(tavily.calls) == 1


async def test_a_silent_server_hits_the_deadline(tavily, find):
    tavily.fail("hang")

    with pytest.raises(ServiceDown, match="outage: No reply within"):
        await find(deadline=0.03)


async def test_an_address_without_a_scheme_is_a_bad_setting(find):
    with pytest.raises(ServiceDown, match="bad_setting"):
        await find(base_url="localhost")


async def test_each_link_is_read_or_named_and_only_pages_are_paid_for(tavily, new_search, accounts):
    missing = [f"https://gone.example/{number}" for number in range(22)]

    extracted = await new_search().extract([DOCS.url, *missing, FORUM.url, DOCS.url], Scope(), accounts.meter)

    assert [page.text for page in extracted.pages] == [DOCS.text, FORUM.text]
    assert [(link.url, link.error) for link in extracted.failures] == [(url, "Failed to fetch url") for url in missing]
    assert (accounts.used.searches, accounts.used.credits) == (0, pytest.approx(0.4))


async def test_links_that_come_back_empty_or_not_at_all_are_named(canned, new_search, accounts):
    canned.replies = [(200, {"results": [{"url": DOCS.url, "raw_content": ""}]})]

    extracted = await new_search(base_url=canned.url).extract([DOCS.url, FORUM.url], Scope(), accounts.meter)

    assert {link.url for link in extracted.failures} == {DOCS.url, FORUM.url}


async def test_rejected_links_are_named_but_a_lack_of_credit_is_raised(tavily, new_search, accounts):
    tavily.fail(400, times=1)
    tavily.fail(432)

    assert [link.url for link in (await new_search().extract([DOCS.url], Scope(), accounts.meter)).failures] == [
        DOCS.url
    ]
    with pytest.raises(ServiceDown, match="no_credit"):
        await new_search().extract([DOCS.url], Scope(), accounts.meter)


async def test_tavily_has_time_to_report_a_link_that_used_up_its_time_out(tavily, new_search, accounts):
    tavily.delay = 4.05

    extracted = await new_search(deadline=8.05, patience=0).extract([WALLED.url], Scope(), accounts.meter)

    assert tavily.calls[0].arguments["timeout"] < tavily.delay
    assert [link.url for link in extracted.failures] == [WALLED.url]
