"""Turns people's words about where and when to look into search filters. No page is shown, so none can set them."""

import re
from contextlib import suppress
from datetime import date
from typing import Annotated

from pydantic import BaseModel, Field

from pipeline.context import Context
from pipeline.errors import RequestFailed
from pipeline.prompting.asking import Preamble, Task, ask
from pipeline.prompting.briefing import clipped
from pipeline.values.outline import Scope, Steer
from pipeline.values.research import Source
from pipeline.values.usage import Stage

_DOMAIN = re.compile(r"(?:https?://)?(?:www\.|\*\.)?((?:[a-z0-9-]+\.)+[a-z]{2,})(?:/\S*)?")
Phrase = Annotated[str, Field(max_length=200)]


class Filters(BaseModel):
    wishes: list[Phrase] = Field(
        max_length=4, description="Their words about sites or dates, copied exactly. Mostly none"
    )
    include_domains: list[Phrase] = Field([], max_length=20)
    exclude_domains: list[Phrase] = Field([], max_length=20)
    start_date: str = Field("", max_length=10, description="YYYY-MM-DD, or empty")
    end_date: str = Field("", max_length=10, description="YYYY-MM-DD, or empty")

    def scope(self, people_wrote: list[str], current: Scope) -> Scope:
        """Filters can empty every search, so they change only for a wish that somebody really wrote."""
        written = " ".join(" ".join(people_wrote).casefold().split())
        wishes = (" ".join(wish.casefold().split()).strip("\"'“”.。") for wish in self.wishes)
        if not any(wish and wish in written for wish in wishes):
            return current
        start, end = _day(self.start_date), _day(self.end_date)
        return Scope(
            include_domains=_domains(self.include_domains),
            exclude_domains=_domains(self.exclude_domains),
            start_date=start,
            end_date=None if start and end and end <= start else end,
        )


async def read_scope(name: str, messages: list[str], current: Scope, stage: Stage, ctx: Context) -> Scope:
    async def work() -> Scope:
        sections = {
            "filters": [{"today": ctx.today, **current.model_dump()}],
            "messages": [{"text": text} for text in clipped(messages, ctx.model.input_budget // 2)],
        }
        try:
            filters = await ask(Task("scope", stage, "fast", Filters), Preamble(sections=sections), ctx)
        except RequestFailed:
            return current
        return filters.scope(messages, current)

    return await ctx.ledger.once(name, Scope, work)


async def steered_scope(steer: Steer, ctx: Context) -> Scope:
    return await read_scope(f"steer/{steer.id}", [steer.text], Scope(), "steer", ctx)


def narrowed(scope: Scope, others: list[Scope]) -> Scope:
    """What all of them allow. One that would leave no site or no day is passed over in that respect."""
    for other in others:
        ours, theirs = scope.include_domains, other.include_domains
        both = [each for each in theirs if _within(each, ours)] + [each for each in ours if _within(each, theirs)]
        start = max(filter(None, [scope.start_date, other.start_date]), default=None)
        end = min(filter(None, [scope.end_date, other.end_date]), default=None)
        if start and end and end <= start:
            start, end = scope.start_date, scope.end_date
        scope = Scope(
            include_domains=list(dict.fromkeys(both or ours or theirs)),
            exclude_domains=list(dict.fromkeys(scope.exclude_domains + other.exclude_domains)),
            start_date=start,
            end_date=end,
        )
    return scope


def admits(scope: Scope, source: Source) -> bool:
    """An attached file is always admitted, and a page of unknown date is not ruled out by dates."""
    if not source.url:
        return True
    if source.dated and not (scope.start_date or date.min) <= source.dated <= (scope.end_date or date.max):
        return False
    included = not scope.include_domains or _within(source.site, scope.include_domains)
    return included and not _within(source.site, scope.exclude_domains)


def _within(host: str, domains: list[str]) -> bool:
    return any(f".{host}".endswith(f".{domain}") for domain in domains)


def _domains(written: list[str]) -> list[str]:
    return list(dict.fromkeys(found[1] for each in written if (found := _DOMAIN.fullmatch(each.strip().lower()))))


def _day(written: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(written)
    return None
