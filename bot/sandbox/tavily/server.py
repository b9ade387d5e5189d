"""Tavily's /search and /extract."""

import math
import time
import uuid
from collections.abc import Iterable
from datetime import UTC, datetime
from email.utils import format_datetime
from itertools import islice

from aiohttp import web
from pydantic import ValidationError

from bot.sandbox.calls import Call, Json
from bot.sandbox.stand_in import Refusal, StandIn, bearer_token, json_object
from bot.sandbox.tavily.corpus import Page
from bot.sandbox.tavily.index import Index, stitch, terms_of
from bot.sandbox.tavily.requests import Extract, Search
from bot.sandbox.window import Window

_ERRORS = {
    400: "Invalid request.",
    401: "Unauthorized: missing or invalid API key.",
    403: "Forbidden.",
    422: "Invalid field.",
    429: "Your request has been blocked due to excessive requests. Please reduce rate of requests.",
    432: "This request exceeds your plan's set usage limit.",
    433: "This request exceeds the pay-as-you-go limit.",
}


class Tavily(StandIn):
    """Its calls are named "search" and "extract"."""

    def __init__(self, pages: Iterable[Page]) -> None:
        super().__init__()
        self.api_key = "tvly-stand-in-key"
        self.credits = 0
        self.requests_per_minute: int | None = None
        """Tavily allows 100 on a development key and 1,000 on a production key."""
        self._window = Window()
        self._extracted = 0
        self._index = Index(())
        self.pages = pages

    @property
    def pages(self) -> tuple[Page, ...]:
        return self._pages

    @pages.setter
    def pages(self, pages: Iterable[Page]) -> None:
        self._pages = tuple(pages)
        self._by_url = {_plain(page.url): page for page in self._pages}
        self._index.close()
        self._index = Index(self._pages)

    def add(self, *pages: Page) -> None:
        self.pages = self.pages + pages

    @property
    def queries(self) -> list[str]:
        return [call.arguments.get("query", "") for call in self.calls_to("search")]

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/{method:search|extract}", self._handle)]

    def close(self) -> None:
        self._index.close()

    def _refusal_for(self, kind: int | str) -> Refusal:
        return Refusal(int(kind), _ERRORS.get(int(kind), "Internal Server Error"))

    def _error_body(self, refusal: Refusal) -> Json:
        return {"detail": {"error": refusal.error}}

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        call = Call(request.match_info["method"], await json_object(request))
        key = call.arguments.pop("api_key", None) or bearer_token(request)

        async def perform() -> web.Response:
            # With no key at all the SDK asks for keyless access, and Tavily grants it without a word.
            if key != self.api_key and request.headers.get("X-Tavily-Access-Mode") != "keyless":
                raise self._refusal_for(401)
            if self.requests_per_minute is not None and (wait := self._window.admit(self.requests_per_minute, 60)):
                raise Refusal(429, _ERRORS[429], retry_after=math.ceil(wait))
            call.result = self._run(call)
            return web.json_response(call.result)

        return await self._serve(request, call, perform)

    def _run(self, call: Call) -> Json:
        try:
            asked = (Search if call.method == "search" else Extract).model_validate(call.arguments)
        except ValidationError as error:
            problem = error.errors()[0]
            raise Refusal(422, f"{problem['loc'][0]}: {problem['msg']}") from error
        asked.check()
        reply, credits = self._search(asked) if isinstance(asked, Search) else self._extract(asked)
        self.credits += credits
        if asked.include_usage:
            reply["usage"] = {"credits": credits}
        return reply | {"response_time": round(time.monotonic() - call.started, 2), "request_id": str(uuid.uuid4())}

    def _search(self, search: Search) -> tuple[Json, int]:
        terms = terms_of(search.query)
        hits: Iterable[tuple[Page, float]] = (hit for hit in self._index.search(terms) if search.admits(hit[0]))
        if search.include_domains_mode == "prefer":
            hits = sorted(hits, key=lambda hit: not search.names(hit[0]))
        reply = {
            "query": search.query,
            "answer": "A stand-in wrote this answer, and it is no evidence." if search.include_answer else None,
            "follow_up_questions": None,
            "images": [],
            "results": [_result(page, score, search, terms) for page, score in islice(hits, search.max_results)],
        }
        return reply, 2 if search.advanced else 1

    def _extract(self, extract: Extract) -> tuple[Json, int]:
        results: list[Json] = []
        failed: list[Json] = []
        for url in extract.addresses:
            page = self._by_url.get(_plain(url))
            if page is None or not page.fetchable:
                failed.append({"url": url, "error": "Failed to fetch url"})
                continue
            text = page.text
            if extract.query:
                text = stitch(text, terms_of(extract.query), extract.chunks_per_source, 500)
            results.append({"url": url, "title": page.title, "raw_content": text, "images": []})
        # Extraction is charged by fives of successes, which add up across calls.
        fives = (self._extracted + len(results)) // 5 - self._extracted // 5
        self._extracted += len(results)
        return {"results": results, "failed_results": failed}, fives * (2 if extract.extract_depth == "advanced" else 1)


def _result(page: Page, score: float, search: Search, terms: list[str]) -> Json:
    content = stitch(page.text, terms, search.chunks_per_source, 800 if search.advanced else 500)
    result = {
        "url": page.url,
        "title": page.title,
        "content": f"A summary of a page about {page.title}." if search.search_depth == "ultra-fast" else content,
        "score": round(score, 6),
        "raw_content": page.text if search.include_raw_content and page.fetchable else None,
    }
    if page.published and (search.include_published_date or search.topic == "news"):
        midnight = datetime.combine(page.published, datetime.min.time(), UTC)
        result["published_date"] = format_datetime(midnight, usegmt=True)
    return result


def _plain(url: str) -> str:
    return url.partition("#")[0].rstrip("/")
