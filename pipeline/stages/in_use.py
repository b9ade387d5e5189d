"""Which sources people's words leave in use: at the question, and after an outline has been researched."""

from itertools import count

from pipeline.context import Context
from pipeline.ledger import names
from pipeline.ledger.once import keep
from pipeline.ledger.runs import find_run
from pipeline.stages.filters import may_choose_sources, notes_scope, read_scope
from pipeline.values.brief import Request
from pipeline.values.outline import Outline, Scope, Steer
from pipeline.values.usage import Stage
from pipeline.values.value import Value


class Choice(Value):
    """The sources in use after one message."""

    message: str
    scope: Scope


async def opening_scope(request: Request, stage: Stage, ctx: Context) -> Scope:
    """For all that comes before the first outline. Raises `RequestFailed`, and then nothing may be searched."""
    scope = await notes_scope(request, stage, ctx)
    if may_choose_sources(request.question, scope, ctx):
        scope = scope.with_sources_of(await read_scope(names.OPENING, [request.question], scope, stage, ctx))
    return as_requested(scope, request)


def as_requested(scope: Scope, request: Request) -> Scope:
    """`--no-web` outranks the words beside it. It takes a later message to bring the web back."""
    return scope if request.web else scope.model_copy(update={"web": False})


async def scope_now(outline: Outline, stage: Stage, ctx: Context, message: Steer | None = None) -> Scope:
    """The outline's, with the sources as the steering of its run and the messages since have left them.

    Unlike other steering, a choice of sources outlasts its run: what was kept from Tavily then is kept from it later.
    """
    choices: list[Choice] = []
    for number in count():
        if not (choice := await ctx.ledger.recall(names.choice(outline, number).name, Choice)):
            break
        choices.append(choice)
    scope = choices[-1].scope if choices else outline.scope
    steering = ctx.past_steering if await find_run(outline, ctx.ledger) else []
    for said in [*steering, *filter(None, [message])]:
        if said.id not in (choice.message for choice in choices) and may_choose_sources(said.text, scope, ctx):
            place = names.choice(outline, len(choices))
            scope = scope.with_sources_of(await read_scope(names.reading(place, said), [said.text], scope, stage, ctx))
            choices.append(await keep(ctx.ledger, place.name, Choice, Choice(message=said.id, scope=scope)))
    return scope
