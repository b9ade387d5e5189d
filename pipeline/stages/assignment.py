"""One part of the research, a subtopic or the summary, as its stages see it."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from pipeline.context import Context
from pipeline.ledger.concurrency import both
from pipeline.ledger.names import Place
from pipeline.prompting.asking import Preamble
from pipeline.prompting.briefing import brief_preamble, clipped, outline_line, question_and_answers, subtopic_line
from pipeline.sources.index import PassageIndex
from pipeline.sources.scope import admits, narrowed
from pipeline.stages.steering import steered_scope, still_approved
from pipeline.values.brief import Brief
from pipeline.values.outline import Outline, Scope, Steer, Subtopic
from pipeline.values.progress import Progress, ShownStage
from pipeline.values.research import Source, StageResult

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
        self,
        stage: ShownStage,
        shape: type[Result],
        work: Callable[["Assignment"], Awaitable[Result]],
        sources: int = 0,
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
        return "\n".join([self.asked, *self.brief.request.notes])

    @property
    def asked(self) -> str:
        """What people wrote in this session."""
        outline, steering = self.outline, (steer.text for steer in self.steers)
        return "\n".join([question_and_answers(self.brief), *outline.earlier_feedback, *outline.feedback, *steering])

    def preamble(self, topic: Subtopic | None = None) -> Preamble:
        share = self.ctx.model.input_budget // 20
        # What people asked of an edition is an instruction to all its writers.
        told = [*(self.outline.feedback if self.outline.edition_of else []), *(steer.text for steer in self.steers)]
        return brief_preamble(self.brief, self.ctx).plus(
            outline=[outline_line(self.outline, self.ctx)],
            steering=[{"instruction": text} for text in clipped(told, share)],
            subtopic=[subtopic_line(topic, share)] if topic else [],
        )

    async def scope(self) -> Scope:
        """The outline's, as steering has left it. Raises `RequestFailed` if it is in doubt about the web."""
        approved, steered = await both(
            still_approved(self.outline.scope, self.steers, self.ctx),
            steered_scope(self.steers, self.ctx, to_search=True),
        )
        return narrowed(approved, [steered])

    async def index(self, sources: Iterable[Source]) -> PassageIndex:
        """Of those of the sources that steering has not ruled out since they were found."""
        scope = await steered_scope(self.steers, self.ctx)
        return await self.ctx.pages.index(source for source in sources if admits(scope, source))

    async def as_at(self, result: StageResult) -> "Assignment":
        """Under the filters of an earlier stage, even those of an instruction that has been withdrawn since."""
        texts = {steer.id: steer.text for steer in await self.ctx.steering()}
        return replace(self, steers=[Steer(id=name, text=texts.get(name, "")) for name in result.steering])
