"""Which sources people's words leave in use: at the question, and after an outline has been researched."""

from collections.abc import Sequence

from pipeline.context import Context
from pipeline.ledger import names
from pipeline.ledger.once import Ledger, keep
from pipeline.ledger.runs import find_run
from pipeline.sources.scope import narrowed
from pipeline.sources.wishes import may_limit_sources
from pipeline.stages.filters import may_choose_sources, notes_scope, read_scope
from pipeline.values.brief import Request
from pipeline.values.outline import Outline, Scope, Steer
from pipeline.values.usage import Stage
from pipeline.values.value import Value


class Choice(Value):
    """The sources in use after one message."""

    message: str
    scope: Scope


async def opening_scope(request: Request, stage: Stage, ctx: Context, since: Sequence[str] = ()) -> Scope:
    """For all that comes before the first outline. Raises `RequestFailed`, and then nothing may be searched.

    `since` is what people wrote while the session was paused before its first search.
    """
    scope = await notes_scope(request, stage, ctx)
    if may_choose_sources(request.question, scope, ctx):
        scope = scope.with_sources_of(await read_scope(names.OPENING, [request.question], scope, stage, ctx))
    if any(may_choose_sources(text, scope, ctx) for text in since):
        scope = scope.with_sources_of(await read_scope(names.opening_since(since), list(since), scope, stage, ctx))
    return as_requested(scope, request)


def as_requested(scope: Scope, request: Request) -> Scope:
    """`--no-web` outranks the words beside it. It takes a later message to bring the web back."""
    return scope if request.web else scope.model_copy(update={"web": False})


async def scope_now(outline: Outline, stage: Stage, ctx: Context, message: Steer | None = None) -> Scope:
    """The outline's, with the sources as the steering of its run and the messages since have left them.

    Unlike other steering, a choice of sources outlasts its run: what was kept from Tavily then is kept from it later.
    """
    choices = await _choices(outline, ctx.ledger)
    scope = choices[-1].scope if choices else outline.scope
    steering = ctx.past_steering if await find_run(outline, ctx.ledger) else []
    for said in [*steering, *filter(None, [message])]:
        if said.id not in (choice.message for choice in choices) and may_choose_sources(said.text, scope, ctx):
            place = names.choice(outline, len(choices))
            scope = scope.with_sources_of(await read_scope(names.reading(place, said), [said.text], scope, stage, ctx))
            choices.append(await keep(ctx.ledger, place.name, Choice, Choice(message=said.id, scope=scope)))
    return scope


async def known_scope(outline: Outline, past_steering: list[Steer], ledger: Ledger) -> Scope:
    """As `scope_now`, with no call and nothing stored. An instruction that nobody has read goes against the web."""
    choices, steered = await _choices(outline, ledger), Scope()
    scope = choices[-1].scope if choices else outline.scope
    if any(steer.id == choice.message for steer in past_steering for choice in choices):
        return scope
    for steer in past_steering:
        unread = steered.model_copy(update={"web": steered.web and not may_limit_sources(steer.text)})
        steered = await ledger.recall(names.steered_scope(steer, steered).name, Scope) or unread
    return scope.with_sources_of(narrowed(scope, [steered]))


async def _choices(outline: Outline, ledger: Ledger) -> list[Choice]:
    choices: list[Choice] = []
    while choice := await ledger.recall(names.choice(outline, len(choices)).name, Choice):
        choices.append(choice)
    return choices
