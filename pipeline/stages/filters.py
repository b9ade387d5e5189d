"""Turns people's words about where and when to look into search filters. No page is shown, so none can set them."""

from contextlib import suppress
from datetime import date
from typing import Annotated

from pydantic import BaseModel, Field

from pipeline.context import Context
from pipeline.errors import RequestFailed
from pipeline.ledger import names
from pipeline.ledger.names import Place
from pipeline.prompting.asking import Preamble, Task, ask
from pipeline.prompting.briefing import clipped
from pipeline.sources.scope import domains
from pipeline.values.brief import Request
from pipeline.values.outline import Scope
from pipeline.values.usage import Stage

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
        if not is_quoted(self.wishes, people_wrote):
            return current
        start, end = _day(self.start_date), _day(self.end_date)
        return Scope(
            include_domains=domains(self.include_domains),
            exclude_domains=domains(self.exclude_domains),
            start_date=start,
            end_date=None if start and end and end <= start else end,
        )


async def read_scope(place: Place, messages: list[str], current: Scope, stage: Stage, ctx: Context) -> Scope:
    """Raises `RequestFailed` if a second try fails too, since going on would ignore what people asked for."""

    async def work() -> Scope:
        sections = {
            "filters": [{"today": ctx.today, **current.model_dump()}],
            "messages": [{"text": text} for text in clipped(messages, ctx.model.input_budget // 2)],
        }
        task, preamble = Task("scope", stage, "fast", Filters), Preamble(sections=sections)
        try:
            filters = await ask(task, preamble, ctx)
        except RequestFailed:
            filters = await ask(task, preamble, ctx)
        return filters.scope(messages, current)

    return await ctx.ledger.once(place.name, Scope, work)


async def notes_scope(request: Request, stage: Stage, ctx: Context) -> Scope:
    notes = request.notes
    return await read_scope(names.notes_scope(notes), notes, Scope(), stage, ctx) if notes else Scope()


def is_quoted(wishes: list[str], people_wrote: list[str]) -> bool:
    """Whether somebody really wrote any of the wishes."""
    written = " ".join(" ".join(people_wrote).casefold().split())
    quoted = (" ".join(wish.casefold().split()).strip("\"'“”.。") for wish in wishes)
    return any(wish and wish in written for wish in quoted)


def _day(written: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(written)
    return None
