"""Searches the web and reads links, through Tavily."""

import re
from collections.abc import Awaitable, Callable, Sequence
from functools import cached_property

import httpx
from pydantic import JsonValue
from tavily import AsyncTavilyClient
from tavily.errors import TimeoutError as TavilyTimeout

from pipeline.clients.keys import check_key, without_key
from pipeline.clients.pacing import Pacer
from pipeline.clients.retries import PassingFault, retry_after, with_retries, within
from pipeline.clients.search.config import SearchConfig
from pipeline.clients.search.results import NO_TEXT, Results
from pipeline.clients.wire import check_address, storable, storable_json
from pipeline.errors import RequestFailed, ServiceDown
from pipeline.ledger.once import Meter
from pipeline.values.outline import Scope
from pipeline.values.source import Extracted, Page, UnreadLink
from pipeline.values.usage import Usage

TAVILY_URL = "https://api.tavily.com"
QUERY_CHARACTERS = 400
MAX_RESULTS = 20
MAX_INCLUDED_DOMAINS = 300
MAX_EXCLUDED_DOMAINS = 150
LINKS_A_REQUEST = 20
LINKS_A_CREDIT = 5
NO_RESULTS = "The server's reply held no search results."
NO_WEB = "Links are not read without the web."


class Search:
    """All that goes to Tavily goes through here, and nothing does under a scope without the web."""

    def __init__(self, config: SearchConfig) -> None:
        self._config = config
        self._pacer = Pacer(config.concurrency, config.requests_per_minute)
        # The SDK's exceptions hide the status and Retry-After, so errors are raised before it sees them.
        self._http = httpx.AsyncClient(
            event_hooks={"request": [_prepare], "response": [self._raise_refusal]},
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=config.concurrency),
        )

    async def search(self, query: str, limit: int, scope: Scope, meter: Meter) -> list[Page]:
        """Up to `limit` pages, best first."""
        query = shorten(query)
        if not (scope.web and query) or limit < 1:
            return []
        results = await self._request(
            lambda: self._tavily.search(
                query,
                search_depth="basic",
                max_results=min(limit, MAX_RESULTS),
                include_raw_content="markdown",
                include_published_date=True,
                include_usage=True,
                include_domains=scope.include_domains[:MAX_INCLUDED_DOMAINS] or None,
                exclude_domains=scope.exclude_domains[:MAX_EXCLUDED_DOMAINS] or None,
                start_date=scope.start_date and scope.start_date.isoformat(),
                end_date=scope.end_date and scope.end_date.isoformat(),
            ),
            meter,
            expected=self.usage_of(1),
            used=lambda reply: self._usage(1, reply.usage.credits if reply.usage else 1),
        )
        return results.pages()[:limit]

    async def extract(self, urls: Sequence[str], scope: Scope, meter: Meter) -> Extracted:
        """The text of each link, or why there is none."""
        links = list(dict.fromkeys(map(storable, urls)))
        if not scope.web:
            return Extracted(pages=[], failures=[UnreadLink(url=link, error=NO_WEB) for link in links])
        batches = [
            await self._extract(links[start : start + LINKS_A_REQUEST], meter)
            for start in range(0, len(links), LINKS_A_REQUEST)
        ]
        return Extracted(
            pages=[page for batch in batches for page in batch.pages],
            failures=[failure for batch in batches for failure in batch.failures],
        )

    def usage_of(self, searches: int) -> Usage:
        return self._usage(searches, credits=searches)

    async def close(self) -> None:
        await self._http.aclose()

    @cached_property
    def _tavily(self) -> AsyncTavilyClient:
        address = self._config.base_url or TAVILY_URL
        check_address("search", address)
        # With an empty key the SDK would quietly go on without one.
        check_key("search", self._config.api_key)
        return AsyncTavilyClient(self._config.api_key, api_base_url=address, client=self._http)

    async def _extract(self, links: list[str], meter: Meter) -> Extracted:
        # Tavily must give up on a slow link well before we give up on the whole request.
        seconds = min(max(self._config.deadline / 2, 1), 60)
        try:
            results = await self._request(
                lambda: self._tavily.extract(links, extract_depth="basic", format="markdown", timeout=seconds),
                meter,
                expected=self._usage(0, len(links) / LINKS_A_CREDIT),
                # Tavily reports no credit until five pages add up, which would bill one session for another's.
                used=lambda reply: self._usage(0, len(reply.results) / LINKS_A_CREDIT),
            )
        except RequestFailed as error:
            return Extracted(pages=[], failures=[UnreadLink(url=link, error=str(error)) for link in links])
        pages = results.pages()
        errors = {failure.url: failure.error for failure in results.failed_results}
        errors |= {result.url: result.why_unread for result in results.results if result.url and not result.page()}
        # A page may come back under the address that its link led to, so absence alone is no failure.
        if len(pages) + len(errors) < len(links):
            read = {page.url for page in pages}
            errors = {link: None for link in links if link not in read} | errors
        failures = [UnreadLink(url=url, error=error or NO_TEXT) for url, error in errors.items()]
        return Extracted(pages=pages, failures=failures)

    async def _request(
        self, send: Callable[[], Awaitable[JsonValue]], meter: Meter, expected: Usage, used: Callable[[Results], Usage]
    ) -> Results:
        async def attempt() -> Results:
            async with self._pacer.turn(meter, expected):
                results = await self._receive(send)
                await meter.record(used(results))
                return results

        return await with_retries("search", self._config.patience, attempt)

    async def _receive(self, send: Callable[[], Awaitable[JsonValue]]) -> Results:
        async with within(self._config.deadline):
            try:
                return Results.model_validate(storable_json(await send()))
            except (httpx.RequestError, TavilyTimeout):
                raise PassingFault(f"The connection to {self._http.base_url.host} failed.") from None
            # The SDK calls `get` on whatever JSON came.
            except (ValueError, AttributeError):
                raise PassingFault(NO_RESULTS) from None

    async def _raise_refusal(self, response: httpx.Response) -> None:
        status = response.status_code
        body = await response.aread()
        if status == 200:
            # The SDK would turn any other object into an empty list of results, which reads as "nothing found".
            if b'"results"' not in body:
                raise PassingFault(NO_RESULTS)
            return
        said = re.search(r'"(?:error|msg)":\s*"((?:[^"\\]|\\.)*)"', response.text[:5_000])
        detail = f"HTTP {status}: {without_key(said[1] if said else response.reason_phrase, self._config.api_key)}"
        if status in (408, 429) or status >= 500:
            raise PassingFault(detail, retry_after(response.headers))
        if status in (400, 413, 422):
            raise RequestFailed(detail)
        if status in (402, 432, 433):
            raise ServiceDown("search", "no_credit", detail)
        raise ServiceDown("search", "bad_key" if status in (401, 403) else "bad_setting", detail)

    def _usage(self, searches: int, credits: float) -> Usage:
        return Usage(searches=searches, credits=credits, cost=credits * self._config.credit_price)


async def _prepare(request: httpx.Request) -> None:
    """Takes out what the SDK adds: ids from its own environment variables, and a time-out that would race Tavily's."""
    for header in "X-Project-ID", "X-Tavily-Orgid":
        request.headers.pop(header, None)
    request.extensions["timeout"] = httpx.Timeout(None, connect=10).as_dict()


def shorten(query: str) -> str:
    """The query on one line and within Tavily's limit, cut after a word or, in Chinese, a clause."""
    query = " ".join(storable(query).split())
    if len(query) <= QUERY_CHARACTERS:
        return query
    cut = max(query.rfind(gap, 0, QUERY_CHARACTERS + 1) for gap in " ，。；、？！")
    return query[: cut if cut > QUERY_CHARACTERS * 3 // 4 else QUERY_CHARACTERS]
