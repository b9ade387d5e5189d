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
from pipeline.stages.filters import Phrase, is_quoted, read_scope
from pipeline.values.outline import Scope, Steer


class Lifted(BaseModel):
    wishes: list[Phrase] = Field(max_length=4, description="Their words that lift one, copied exactly. Mostly none")
    allowed_domains: list[Phrase] = Field([], max_length=20)
    any_site: bool = False
    any_date: bool = False


LIFT = Task("lift", "steer", "fast", Lifted)


async def steered_scope(steers: list[Steer], ctx: Context) -> Scope:
    """Each instruction is read against what those before it set. One without its text is only looked up.

    A failure is not stored, so the next stage reads the instruction again and drops what it rules out.
    """
    scope = Scope()
    for steer in steers:
        place = names.steered_scope(steer, scope)
        if alone := await ctx.ledger.recall(names.format_1_steered_scope(steer).name, Scope):
            scope = narrowed(scope, [alone])
        elif not steer.text:
            scope = await ctx.ledger.recall(place.name, Scope) or scope
        else:
            with suppress(RequestFailed):
                scope = await read_scope(place, [steer.text], scope, "steer", ctx)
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
    lifted = await ask(LIFT, Preamble(sections={"filters": [approved.model_dump()], "messages": [message]}), ctx)
    if not is_quoted(lifted.wishes, [steer.text]):
        return approved
    allowed = domains(lifted.allowed_domains)
    only = [] if lifted.any_site else approved.include_domains
    return Scope(
        include_domains=list(dict.fromkeys(only + allowed)) if only else [],
        exclude_domains=[each for each in approved.exclude_domains if each not in allowed],
        start_date=None if lifted.any_date else approved.start_date,
        end_date=None if lifted.any_date else approved.end_date,
    )
