"""One part of the research, a subtopic or the summary, as its stages see it."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from pipeline.concurrency import together
from pipeline.context import Context
from pipeline.ledger.names import Place
from pipeline.prompting.asking import Preamble
from pipeline.prompting.briefing import brief_preamble, clipped, outline_line, people_wrote, subtopic_line
from pipeline.sources.index import PassageIndex
from pipeline.sources.scope import admits, narrowed
from pipeline.stages.filters import steered_scope
from pipeline.values.brief import Brief
from pipeline.values.outline import Outline, Scope, Steer, Subtopic
from pipeline.values.progress import Progress
from pipeline.values.research import Source, StageResult
from pipeline.values.usage import Stage

T = TypeVar("T")
Result = TypeVar("Result", bound=StageResult)


@dataclass(frozen=True)
class Assignment:
    brief: Brief
    outline: Outline
    ctx: Context
    place: Place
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

        return await self.once(self.place / stage, shape, begin)

    async def once(self, place: Place, shape: type[T], work: Callable[[], Awaitable[T]]) -> T:
        return await self.ctx.ledger.once(place.name, shape, work)

    @property
    def people_wrote(self) -> str:
        """All that may vouch for a figure or an address without a passage."""
        outline, steering = self.outline, (steer.text for steer in self.steers)
        return "\n".join([people_wrote(self.brief), *outline.earlier_feedback, *outline.feedback, *steering])

    def preamble(self, topic: Subtopic | None = None) -> Preamble:
        share = self.ctx.model.input_budget // 20
        return brief_preamble(self.brief, self.ctx).plus(
            outline=[outline_line(self.outline, self.ctx)],
            steering=[{"instruction": text} for text in clipped([steer.text for steer in self.steers], share)],
            subtopic=[subtopic_line(topic, share)] if topic else [],
        )

    async def scope(self) -> Scope:
        """The outline's, narrowed by steering."""
        return narrowed(self.outline.scope, await self._steered_scopes())

    async def index(self, sources: Iterable[Source]) -> PassageIndex:
        """Of those of the sources that steering has not ruled out since they were found."""
        scope = narrowed(Scope(), await self._steered_scopes())
        return await self.ctx.pages.index(source for source in sources if admits(scope, source))

    async def as_at(self, result: StageResult) -> "Assignment":
        """Under the instructions that were in force for an earlier stage."""
        return replace(self, steers=[steer for steer in await self.ctx.steering() if steer.id in result.steering])

    async def _steered_scopes(self) -> list[Scope]:
        return await together(steered_scope(steer, self.ctx) for steer in self.steers)
