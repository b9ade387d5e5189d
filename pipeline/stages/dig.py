"""Stage 9: a second search for each thing that reflection found missing."""

from pipeline.errors import GatheringClosed, RequestFailed
from pipeline.ledger.concurrency import both, salvage, together
from pipeline.prompting.asking import Task, ask
from pipeline.stages.assignment import Assignment
from pipeline.stages.search import Queries
from pipeline.stages.searching import search_connected, search_once, sendable
from pipeline.values.outline import Scope, Subtopic
from pipeline.values.report import LeftOut
from pipeline.values.research import Gathered, Lead, Source
from pipeline.values.shape import Shape

RESULTS = 6
KEPT = 3
DIG = Task("dig", "dig", "fast", Queries)


def rounds_of(shape: Shape) -> int:
    """The most times that stages 8 and 9 are gone through."""
    return 3 if shape.length == "thorough" else 1


async def dig(leads: list[Lead], gathered: Gathered, topic: Subtopic, job: Assignment) -> Gathered:
    """All the sources, each followed by what was found on its account.

    What a connected source raised is sent to it as it stands. That is not among the queries, which later prompts see.
    """
    sources, place = gathered.sources, job.place / "dig"
    sites = {source.id: source.site for source in sources if not source.internal}
    # One that has just failed would only be waited for again.
    connected = [it for it in job.outline.connected if LeftOut(name=it, cause="unreached") not in gathered.left_out]
    open_leads = [lead for lead in leads if not lead.connection]
    own_leads = [lead for lead in leads if lead.connection in connected]

    async def work(job: Assignment) -> Gathered:
        try:
            queries = await _queries(open_leads, sites, topic, job) if open_leads else []
            scope = await job.scope()
        except GatheringClosed:
            return Gathered(sources=sources, cut_short=True)
        except RequestFailed:
            return Gathered(sources=sources, failed=True)
        asked = [(query, connected) for query in queries] + [(lead.detail, [lead.connection]) for lead in own_leads]
        found, ours = await both(
            salvage(
                search_once(place, query, RESULTS, _scope_for(lead, sites, scope), "dig", job.ctx)
                for lead, query in zip(open_leads, queries, strict=True)
            ),
            together(search_connected(place, [query], RESULTS, names, scope, "dig", job.ctx) for query, names in asked),
        )
        known, dug = {source.id for source in sources}, list[Source]()

        def take(lead: Lead, results: list[Source], most: int) -> None:
            marks = {"important": True, "detail": lead.detail, "prompted_by": lead.source}
            fresh = [source.model_copy(update=marks) for source in results if source.id not in known][:most]
            known.update(source.id for source in fresh)
            dug.extend(fresh)

        for lead, results, own in zip(open_leads, found.results, ours, strict=False):
            take(lead, results or [], KEPT)
            take(lead, own.sources, 1)
        for lead, own in zip(own_leads, ours[len(queries) :], strict=True):
            # A source is shown with the detail that it was found for, so none but the connection's own may carry it.
            take(lead, [source for source in own.sources if source.connection == lead.connection], KEPT)
        filed = [each for at in sources for each in (at, *(new for new in dug if new.prompted_by == at.id))]
        return Gathered(
            queries=[query for query, result in zip(queries, found.results, strict=True) if result is not None],
            sources=filed + [new for new in dug if new not in filed],
            cut_short=found.cut_short or any(each.cut_short for each in ours),
            failed=found.failure is not None or any(each.failed for each in ours),
            left_out=list(dict.fromkeys(missed for each in ours for missed in each.left_out)),
        )

    return await job.stage("dig", Gathered, work, len(sources))


def _scope_for(lead: Lead, sites: dict[str, str], scope: Scope) -> Scope:
    """A second publisher is looked for away from the first, unless people have said where to look."""
    if lead.need != "second_publisher" or lead.source not in sites or scope.include_domains:
        return scope
    return scope.model_copy(update={"exclude_domains": [*scope.exclude_domains, sites[lead.source]]})


async def _queries(leads: list[Lead], sites: dict[str, str], topic: Subtopic, job: Assignment) -> list[str]:
    """One for each lead. Where the model gives none, the detail itself will do."""

    async def work() -> list[str]:
        details = [{"need": lead.need, "detail": lead.detail, "prompted_by": sites.get(lead.source)} for lead in leads]
        try:
            written = (await ask(DIG, job.preamble(topic).plus(details=details), job.ctx)).queries
        except RequestFailed:
            written = []
        choices = (sendable([*written[at : at + 1], lead.detail], job.people_wrote) for at, lead in enumerate(leads))
        return [choice[0] if choice else topic.topic for choice in choices]

    return await job.once(job.place / "dig" / "queries", list[str], work)
