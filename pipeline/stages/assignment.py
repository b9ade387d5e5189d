"""One part of the research, a subtopic or the summary, as its stages see it."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from pipeline.concurrency import together
from pipeline.context import Context
from pipeline.prompting.asking import Preamble
from pipeline.prompting.briefing import brief_preamble, clipped, outline_line, subtopic_line, words_of
from pipeline.sources.index import PassageIndex
from pipeline.stages.scope import admits, narrowed, steered_scope
from pipeline.stages.verify import Verification
from pipeline.values.brief import Brief
from pipeline.values.outline import Outline, Scope, Steer, Subtopic
from pipeline.values.progress import Progress
from pipeline.values.research import Source, StageResult
from pipeline.values.usage import Stage

Result = TypeVar("Result", bound=StageResult)


@dataclass(frozen=True)
class Assignment:
    brief: Brief
    outline: Outline
    ctx: Context
    name: str
    """Its place in the ledger."""
    part: str = ""
    """What it is called in progress reports. A follow-up sends none."""
    steers: list[Steer] = field(default_factory=list)

    async def stage(
        self, stage: Stage, shape: type[Result], work: Callable[["Assignment"], Awaitable[Result]], sources: int = 0
    ) -> Result:
        """Does a stage once, under the instructions that people had given when it began."""
        if self.part:
            self.ctx.progress(Progress(part=self.part, stage=stage, sources=sources))

        async def begin() -> Result:
            steers = await self.ctx.steering()
            result = await work(replace(self, steers=steers))
            return result.model_copy(update={"steering": [steer.id for steer in steers]})

        return await self.ctx.ledger.once(f"{self.name}/{stage}", shape, begin)

    def preamble(self, topic: Subtopic | None = None) -> Preamble:
        share = self.ctx.model.input_budget // 20
        return brief_preamble(self.brief, self.ctx).plus(
            outline=[outline_line(self.outline, self.ctx)],
            steering=[{"instruction": text} for text in clipped([steer.text for steer in self.steers], share)],
            subtopic=[subtopic_line(topic, share)] if topic else [],
        )

    def verification(self, step: str, index: PassageIndex) -> Verification:
        return Verification(f"{self.name}/{step}", index, self.ctx, words_of(self.brief), self.brief.language)

    async def scope(self) -> Scope:
        """The outline's, narrowed by steering."""
        return narrowed(self.outline.scope, await self._steered_scopes())

    async def index(self, sources: Iterable[Source]) -> PassageIndex:
        """Those of the sources that steering has not ruled out since they were found."""
        scope = narrowed(Scope(), await self._steered_scopes())
        return await self.ctx.pages.index(source for source in sources if admits(scope, source))

    async def as_at(self, result: StageResult) -> "Assignment":
        """Under the instructions that were in force for an earlier stage."""
        return replace(self, steers=[steer for steer in await self.ctx.steering() if steer.id in result.steering])

    async def _steered_scopes(self) -> list[Scope]:
        return await together(steered_scope(steer, self.ctx) for steer in self.steers)
