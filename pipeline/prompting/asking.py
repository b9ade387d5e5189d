"""Puts a task to a model, with less material if the prompt overflows and without any source that is refused."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from pydantic import BaseModel, Field

from pipeline.clients.model.client import Prompt
from pipeline.computing import compute
from pipeline.concurrency import together
from pipeline.context import Context
from pipeline.errors import ContentRefused, ContextOverflow, MalformedReply, RequestFailed
from pipeline.ledger.once import Meter
from pipeline.prompting import templates
from pipeline.prompting.material import Exhibit, Line, fenced
from pipeline.sources.index import Shelf
from pipeline.sources.tokens import count_tokens
from pipeline.values.brief import Kind
from pipeline.values.source import Passage
from pipeline.values.usage import Role, Stage
from pipeline.values.value import digest

R = TypeVar("R", bound=BaseModel)

SHRINKS = 3
_FENCE_TOKENS = 40


class NoEvidence(RequestFailed):
    """There is no passage to show, so the model was not asked."""


@dataclass(frozen=True)
class Task(Generic[R]):
    template: str
    stage: Stage
    role: Role
    shape: type[R]
    material_tokens: int = 0
    """The most that is worth showing, however large the context."""
    needs_evidence: bool = True


@dataclass(frozen=True)
class Setting:
    """What a prompt says before its material. It changes less often, so it comes first, for the prefix cache."""

    kind: Kind | None = None
    language: str = ""
    sections: Mapping[str, Sequence[Line]] = field(default_factory=dict)

    def plus(self, **sections: Sequence[Line]) -> "Setting":
        return Setting(self.kind, self.language, {**self.sections, **sections})


async def ask(task: Task[R], setting: Setting, ctx: Context, check: Callable[[R], None] | None = None) -> R:
    """A task that reads no source."""
    return await ctx.model.ask(task.role, _prompt(task, setting, []), task.shape, Meter(ctx.ledger, task.stage), check)


async def read(
    task: Task[R],
    setting: Setting,
    shelf: Shelf,
    fill: Callable[[Exhibit], None],
    ctx: Context,
    check: Callable[[R, Exhibit], None] | None = None,
) -> tuple[R, Exhibit]:
    """The reply, and the material that it was given. `fill` chooses that material, off the event loop."""
    bare = _prompt(task, setting, [])
    room = ctx.model.input_budget - count_tokens(bare.system + bare.user) - _FENCE_TOKENS
    room, shrinks = min(room, task.material_tokens), 0
    while True:
        exhibit = Exhibit(shelf, room)
        await compute(fill, exhibit)
        if task.needs_evidence and not exhibit.passages:
            raise ContextOverflow("No passage fits the context.") if room < 300 else NoEvidence("No source is left.")
        try:
            return await _send(task, setting, exhibit, ctx, check), exhibit
        except ContextOverflow:
            if (shrinks := shrinks + 1) > SHRINKS:
                raise
            room = (room - exhibit.room) // 2
        except ContentRefused:
            if not await _drop_refused(exhibit.passages, shelf, task.stage, ctx):
                raise


async def _send(
    task: Task[R], setting: Setting, exhibit: Exhibit, ctx: Context, check: Callable[[R, Exhibit], None] | None
) -> R:
    prompt, meter = _prompt(task, setting, exhibit.sections()), Meter(ctx.ledger, task.stage)
    return await ctx.model.ask(task.role, prompt, task.shape, meter, lambda reply: check and check(reply, exhibit))


def _prompt(task: Task[R], setting: Setting, material: list[str]) -> Prompt:
    sections = [fenced(name, lines) for name, lines in setting.sections.items() if lines]
    closing = [templates.closing(setting.language)] if setting.language else []
    return Prompt(templates.instructions(task.template, setting.kind), "\n\n".join([*sections, *material, *closing]))


class Gist(BaseModel):
    subject: str = Field(max_length=300)


async def _drop_refused(passages: list[Passage], shelf: Shelf, stage: Stage, ctx: Context) -> bool:
    """Whether a source is to blame for a refusal. The provider does not say which, so they are tried by halves."""
    sources = list(dict.fromkeys(passage.source for passage in passages))
    if len(shelf.passages(passage.id for passage in passages)) < len(passages):
        return True

    async def is_refused() -> bool:
        exhibit = Exhibit(shelf, ctx.model.input_budget)
        exhibit.show(passages)
        try:
            await _send(Task("screen", stage, "fast", Gist), Setting(), exhibit, ctx, None)
        except ContentRefused:
            return True
        except (MalformedReply, ContextOverflow):
            pass
        return False

    name = f"screen/{stage}/{digest(*(passage.id for passage in passages))}"
    if not sources or not await ctx.ledger.once(name, bool, is_refused):
        return False
    if len(sources) == 1:
        await ctx.library.refuse(shelf.source_of(passages[0]))
        return True
    halves = sources[: len(sources) // 2], sources[len(sources) // 2 :]
    groups = ([passage for passage in passages if passage.source in half] for half in halves)
    return any(await together(_drop_refused(group, shelf, stage, ctx) for group in groups))
