"""Turns people's words about where and when to look into search filters. No page is shown, so none can set them."""

from contextlib import suppress
from datetime import date
from itertools import takewhile
from typing import Annotated

from pydantic import BaseModel, Field

from pipeline.context import Context
from pipeline.errors import RequestFailed
from pipeline.ledger import names
from pipeline.ledger.names import Place
from pipeline.prompting.asking import Preamble, Task, ask
from pipeline.prompting.briefing import clipped
from pipeline.prompting.material import Line
from pipeline.sources.scope import domains
from pipeline.sources.wishes import may_limit_sources, names_web, rules_out_web
from pipeline.values.brief import Request
from pipeline.values.outline import Scope
from pipeline.values.usage import Stage

Phrase = Annotated[str, Field(max_length=200)]


WEB = "web"
"""What a model calls the web, among the names of the other sources."""


class Filters(BaseModel):
    wishes: list[Phrase] = Field(
        max_length=4, description="Their words about sources, sites or dates, copied exactly. Mostly none"
    )
    turn_off: list[Phrase] = Field([], max_length=30, description="Names from <searchable>. Mostly none")
    turn_on: list[Phrase] = Field([], max_length=30, description="Names from <searchable>. Mostly none")
    include_domains: list[Phrase] = Field([], max_length=20)
    exclude_domains: list[Phrase] = Field([], max_length=20)
    start_date: str = Field("", max_length=10, description="YYYY-MM-DD, or empty")
    end_date: str = Field("", max_length=10, description="YYYY-MM-DD, or empty")

    def scope(self, people_wrote: list[str], current: Scope, own: list[str]) -> Scope:
        """Filters can empty every search, so they change only for a wish that somebody really wrote."""
        web = self._web(people_wrote, current.web, own)
        if not is_quoted(self.wishes, people_wrote):
            return current.model_copy(update={"web": web})
        kept_out = [name for name in current.without if name not in named(self.turn_on, current.without)]
        start, end = _day(self.start_date), _day(self.end_date)
        return Scope(
            include_domains=domains(self.include_domains),
            exclude_domains=domains(self.exclude_domains),
            start_date=start,
            end_date=None if start and end and end <= start else end,
            web=web,
            without=list(dict.fromkeys(kept_out + named(self.turn_off, own))),
        )

    def _web(self, people_wrote: list[str], before: bool, own: list[str]) -> bool:
        """A query cannot be taken back, so it takes less to turn the web off than to turn it on."""
        is_plausible = bool(own) or is_quoted(self.wishes, people_wrote) or any(map(may_limit_sources, people_wrote))
        if named(self.turn_off, [WEB]) and is_plausible:
            return False
        since_refusal = list(takewhile(lambda text: not rules_out_web(text), reversed(people_wrote)))
        if named(self.turn_on, [WEB]) and asks_for_web(self.wishes, since_refusal):
            return True
        return before and len(since_refusal) == len(people_wrote)


async def read_scope(place: Place, messages: list[str], current: Scope, stage: Stage, ctx: Context) -> Scope:
    """Raises `RequestFailed` if a second try fails too, since going on would ignore what people asked for."""

    async def work() -> Scope:
        sections: dict[str, list[Line]] = {
            "filters": [{"today": ctx.today, **current.model_dump(exclude={"web", "without"})}],
            "searchable": searchable_lines(current, ctx),
            "messages": [{"text": text} for text in clipped(messages, ctx.model.input_budget // 2)],
        }
        task, preamble = Task("scope", stage, "fast", Filters), Preamble(sections=sections)
        try:
            filters = await ask(task, preamble, ctx)
        except RequestFailed:
            filters = await ask(task, preamble, ctx)
        return filters.scope(messages, current, ctx.own_sources)

    return await ctx.ledger.once(place.name, Scope, work)


async def notes_scope(request: Request, stage: Stage, ctx: Context) -> Scope:
    notes = request.notes
    return await read_scope(names.notes_scope(notes), notes, Scope(), stage, ctx) if notes else Scope()


def may_choose_sources(text: str, current: Scope, ctx: Context) -> bool:
    """Whether a search must wait for the text to be read. With only the web to search, few texts could rule it out."""
    return bool(ctx.own_sources) or not current.web or may_limit_sources(text)


def searchable_lines(scope: Scope, ctx: Context) -> list[Line]:
    lines: list[Line] = [{"name": WEB, "kind": "web search", "now": "on" if scope.web else "off"}]
    for name in ctx.own_sources:
        kind = "the team's connected source" if name in ctx.connected else "attached file"
        lines.append({"name": name[:200], "kind": kind, "now": "off" if name in scope.without else "on"})
    return lines


def named(written: list[str], names: list[str]) -> list[str]:
    """Those of the names that a model wrote."""
    given = {each.strip().casefold().removeprefix("the ") for each in written}
    return [name for name in names if name[:200].strip().casefold().removeprefix("the ") in given]


def asks_for_web(wishes: list[str], people_wrote: list[str]) -> bool:
    return is_quoted([wish for wish in wishes if names_web(wish)], people_wrote)


def is_quoted(wishes: list[str], people_wrote: list[str]) -> bool:
    """Whether somebody really wrote any of the wishes."""
    written = " ".join(" ".join(people_wrote).casefold().split())
    quoted = (" ".join(wish.casefold().split()).strip("\"'“”.。") for wish in wishes)
    return any(wish and wish in written for wish in quoted)


def _day(written: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(written)
    return None
