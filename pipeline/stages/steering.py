"""The filters that steering sets, and those of the approved outline that it lifts. The later instruction wins."""

from contextlib import suppress
from functools import partial

from pydantic import BaseModel, Field

from pipeline.context import Context
from pipeline.errors import RequestFailed
from pipeline.ledger import names
from pipeline.prompting.asking import Preamble, Task, ask
from pipeline.prompting.material import clip
from pipeline.sources.scope import domains, narrowed
from pipeline.sources.wishes import rules_out_web
from pipeline.stages.filters import (
    WEB,
    Phrase,
    asks_for_web,
    is_quoted,
    may_choose_sources,
    named,
    read_scope,
    searchable_lines,
)
from pipeline.values.outline import Scope, Steer


class Lifted(BaseModel):
    wishes: list[Phrase] = Field(max_length=4, description="Their words that lift one, copied exactly. Mostly none")
    turn_on: list[Phrase] = Field([], max_length=30)
    allowed_domains: list[Phrase] = Field([], max_length=20)
    any_site: bool = False
    any_date: bool = False


LIFT = Task("lift", "steer", "fast", Lifted)


async def steered_scope(steers: list[Steer], ctx: Context, *, to_search: bool = False) -> Scope:
    """Each instruction is read against what those before it set. One without its text is only looked up.

    A failure is not stored, so the next stage reads the instruction again and drops what it rules out.
    It is raised if the scope is `to_search` with, and the instruction may have ruled out the web.
    """
    scope = Scope()
    for steer in steers:
        place = names.steered_scope(steer, scope)
        if alone := await ctx.ledger.recall(names.format_1_steered_scope(steer).name, Scope):
            scope = narrowed(scope, [alone])
        elif not steer.text:
            scope = await ctx.ledger.recall(place.name, Scope) or scope
        else:
            try:
                scope = await read_scope(place, [steer.text], scope, "steer", ctx)
            except RequestFailed:
                if rules_out_web(steer.text):
                    scope = scope.model_copy(update={"web": False})
                elif to_search and may_choose_sources(steer.text, scope, ctx):
                    raise
    return scope


async def still_approved(approved: Scope, steers: list[Steer], ctx: Context) -> Scope:
    """The outline's filters, less those that an instruction plainly lifts."""
    for steer in steers:
        if approved != Scope() and not await ctx.ledger.recall(names.format_1_steered_scope(steer).name, Scope):
            with suppress(RequestFailed):
                name = names.lifted_scope(steer, approved).name
                approved = await ctx.ledger.once(name, Scope, partial(_lift, approved, steer, ctx))
    return approved


async def _lift(approved: Scope, steer: Steer, ctx: Context) -> Scope:
    message = {"text": clip(steer.text, ctx.model.input_budget // 2)}
    filters = approved.model_dump(exclude={"web", "without"})
    preamble = Preamble().plus(filters=[filters], searchable=searchable_lines(approved, ctx), messages=[message])
    lifted = await ask(LIFT, preamble, ctx)
    if not is_quoted(lifted.wishes, [steer.text]):
        return approved
    allowed = domains(lifted.allowed_domains)
    only = [] if lifted.any_site else approved.include_domains
    return Scope(
        include_domains=list(dict.fromkeys(only + allowed)) if only else [],
        exclude_domains=[each for each in approved.exclude_domains if each not in allowed],
        start_date=None if lifted.any_date else approved.start_date,
        end_date=None if lifted.any_date else approved.end_date,
        web=approved.web or bool(named(lifted.turn_on, [WEB]) and asks_for_web(lifted.wishes, [steer.text])),
        without=[name for name in approved.without if not named(lifted.turn_on, [name])],
    )
