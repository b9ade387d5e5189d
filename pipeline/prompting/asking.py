"""Puts a task to a model, with less material if the prompt overflows and without any source that is refused."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from pydantic import BaseModel, Field

from pipeline.clients.model.client import Prompt
from pipeline.context import Context
from pipeline.errors import ContentRefused, ContextOverflow, MalformedReply, RequestFailed
from pipeline.ledger import names
from pipeline.ledger.concurrency import compute, together
from pipeline.ledger.once import Meter
from pipeline.prompting import templates
from pipeline.prompting.material import Line, PromptMaterial, fenced
from pipeline.sources.index import PassageIndex
from pipeline.sources.tokens import count_tokens
from pipeline.values.brief import Kind
from pipeline.values.source import Passage
from pipeline.values.usage import Role, Stage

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
class Preamble:
    """What a prompt says before its material. It changes less often, so it comes first, for the prefix cache."""

    kind: Kind | None = None
    language: str = ""
    sections: Mapping[str, Sequence[Line]] = field(default_factory=dict)

    def plus(self, **sections: Sequence[Line]) -> "Preamble":
        return Preamble(self.kind, self.language, {**self.sections, **sections})


async def ask(task: Task[R], preamble: Preamble, ctx: Context, check: Callable[[R], None] | None = None) -> R:
    """A task that reads no source."""
    return await ctx.model.ask(task.role, _prompt(task, preamble, []), task.shape, Meter(ctx.ledger, task.stage), check)


async def ask_with_sources(
    task: Task[R],
    preamble: Preamble,
    index: PassageIndex,
    fill: Callable[[PromptMaterial], None],
    ctx: Context,
    check: Callable[[R, PromptMaterial], None] | None = None,
) -> tuple[R, PromptMaterial]:
    """The reply, and the material that it was given. `fill` chooses that material, off the event loop."""
    bare = _prompt(task, preamble, [])
    room = ctx.model.input_budget - count_tokens(bare.system + bare.user) - _FENCE_TOKENS
    room, shrinks = min(room, task.material_tokens), 0
    while True:
        material = PromptMaterial(index, room)
        await compute(fill, material)
        if task.needs_evidence and not material.passages:
            raise ContextOverflow("No passage fits the context.") if room < 300 else NoEvidence("No source is left.")
        try:
            return await _send(task, preamble, material, ctx, check), material
        except ContextOverflow:
            if (shrinks := shrinks + 1) > SHRINKS:
                raise
            room = (room - material.room) // 2
        except ContentRefused:
            if not await _drop_refused(material.passages, index, task.stage, ctx):
                raise


async def _send(
    task: Task[R],
    preamble: Preamble,
    material: PromptMaterial,
    ctx: Context,
    check: Callable[[R, PromptMaterial], None] | None,
) -> R:
    prompt, meter = _prompt(task, preamble, material.sections()), Meter(ctx.ledger, task.stage)
    return await ctx.model.ask(task.role, prompt, task.shape, meter, lambda reply: check and check(reply, material))


def _prompt(task: Task[R], preamble: Preamble, material: list[str]) -> Prompt:
    sections = [fenced(name, lines) for name, lines in preamble.sections.items() if lines]
    if any(line.get("standing_notes") for line in preamble.sections.get("brief", [])):
        sections.append(templates.on_notes())
    closing = [templates.closing(preamble.language)] if preamble.language else []
    return Prompt(templates.instructions(task.template, preamble.kind), "\n\n".join([*sections, *material, *closing]))


class Gist(BaseModel):
    subject: str = Field(max_length=300)


async def _drop_refused(passages: list[Passage], index: PassageIndex, stage: Stage, ctx: Context) -> bool:
    """Whether a source is to blame for a refusal. The provider does not say which, so they are tried by halves."""
    sources = list(dict.fromkeys(passage.source for passage in passages))
    if len(index.passages(passage.id for passage in passages)) < len(passages):
        return True

    async def is_refused() -> bool:
        material = PromptMaterial(index, ctx.model.input_budget)
        material.show(passages)
        try:
            await _send(Task("screen", stage, "fast", Gist), Preamble(), material, ctx, None)
        except ContentRefused:
            return True
        except (MalformedReply, ContextOverflow):
            pass
        return False

    name = names.screening(stage, (passage.id for passage in passages))
    if not sources or not await ctx.ledger.once(name, bool, is_refused):
        return False
    if len(sources) == 1:
        await ctx.pages.refuse(index.source_of(passages[0]))
        return True
    halves = sources[: len(sources) // 2], sources[len(sources) // 2 :]
    groups = ([passage for passage in passages if passage.source in half] for half in halves)
    return any(await together(_drop_refused(group, index, stage, ctx) for group in groups))
