"""Stage 9: a second search for each detail that reflection found wanting."""

from pipeline.errors import GatheringClosed, RequestFailed
from pipeline.prompting.asking import Task, ask
from pipeline.prompting.briefing import words_of
from pipeline.stages.assignment import Assignment
from pipeline.stages.search import Queries
from pipeline.stages.searching import search_all, sendable
from pipeline.values.outline import Subtopic
from pipeline.values.research import Gathered, Lead, Source

RESULTS = 4
KEPT = 2
DIG = Task("dig", "dig", "fast", Queries)


async def dig(leads: list[Lead], sources: list[Source], topic: Subtopic, job: Assignment) -> Gathered:
    """All the sources, each followed by what was found on its account."""

    async def work(job: Assignment) -> Gathered:
        try:
            queries = await _queries(leads, sources, topic, job) if leads else []
        except GatheringClosed:
            return Gathered(sources=sources, cut_short=True)
        found = await search_all(f"{job.name}/dig", queries, RESULTS, await job.scope(), "dig", job.ctx)
        known = {source.id for source in sources}
        dug = []
        for lead, results in zip(leads, found.results, strict=True):
            marks = {"important": True, "detail": lead.detail, "prompted_by": lead.source}
            fresh = [source.model_copy(update=marks) for source in results or [] if source.id not in known][:KEPT]
            known |= {source.id for source in fresh}
            dug += fresh
        return Gathered(
            queries=[query for query, result in zip(queries, found.results, strict=True) if result is not None],
            sources=[each for at in sources for each in (at, *(new for new in dug if new.prompted_by == at.id))],
            cut_short=found.cut_short,
        )

    return await job.stage("dig", Gathered, work, len(sources))


async def _queries(leads: list[Lead], sources: list[Source], topic: Subtopic, job: Assignment) -> list[str]:
    """One for each lead. Where the model gives none, the detail itself will do."""

    async def work() -> list[str]:
        sites = {source.id: source.site for source in sources}
        details = [{"detail": lead.detail, "prompted_by": sites[lead.source]} for lead in leads]
        try:
            written = (await ask(DIG, job.preamble(topic).plus(details=details), job.ctx)).queries
        except RequestFailed:
            written = []
        words = words_of(job.brief)
        choices = (sendable([*written[at : at + 1], lead.detail], words) for at, lead in enumerate(leads))
        return [choice[0] if choice else topic.topic for choice in choices]

    return await job.ctx.ledger.once(f"{job.name}/dig/queries", list[str], work)
