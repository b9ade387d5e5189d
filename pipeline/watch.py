"""A watch's visit: reads a report's pages again, searches for what is new, and gives the checked changes."""

from collections.abc import Iterator
from datetime import timedelta

from pipeline.clients.model.client import Model
from pipeline.clients.search.client import LINKS_A_CREDIT, Search
from pipeline.context import Context
from pipeline.ledger import names
from pipeline.ledger.concurrency import compute
from pipeline.ledger.spending import spent, spent_before
from pipeline.report.tree import blocks_in, running_text
from pipeline.sources.versions import Wording
from pipeline.stages.assignment import Assignment
from pipeline.stages.watch.compare import Doubt, compare, is_same_news
from pipeline.stages.watch.news import QUERIES, find_news, search_since, write_queries
from pipeline.stages.watch.reread import KnownPages, address, can_be_reread, may_use, reread
from pipeline.values.brief import Brief
from pipeline.values.outline import Outline
from pipeline.values.report import Report, Statement, Table
from pipeline.values.research import Source
from pipeline.values.usage import Usage
from pipeline.values.watch import Change, Excerpt, Visit, Watched

JUDGED = 48
"""The most statements that one visit judges, so that a site's redesign fits its budget. The rest wait for the next."""
_INDEXING_DELAY = timedelta(days=7)
"""A page may reach the search engine this long after its date."""
_PROMPT_TOKENS = 1_500
_REPLY_TOKENS = 1_200


async def visit(
    number: int, brief: Brief, outline: Outline, report: Report, earlier: list[Visit], ctx: Context, *, web: bool = True
) -> Visit:
    """`outline` is the report's, and `earlier` the visits whose changes people were told. Without `web`, or if the
    report did without it, nothing goes to Tavily.

    Running it again pays only for what is not in the ledger. If it raises, the next visit finds what this one missed.
    """
    place = names.visit_run(number)
    ctx = ctx.for_run(place)
    job = Assignment(outline.applied_to(brief), outline, ctx, place)
    scope = outline.scope.model_copy(update={"web": web and outline.scope.web})

    async def work() -> Visit:
        before = await spent_before(place, ctx.ledger)
        known = await KnownPages.of(outline, earlier, ctx)
        watched = [
            each for each in _watched(report, earlier, known) if all(may_use(it.source, ctx) for it in each.evidence)
        ]
        cited = {address(it.source): known.latest[address(it.source)] for each in watched for it in each.evidence}
        cited = {at: source for at, source in cited.items() if can_be_reread(source, scope, ctx)}

        pages = await reread(list(cited.values()), scope, job)
        current = known.latest | {address(source): source for source in pages.changed}
        reached = cited.keys() - set(map(address, pages.unreachable))
        doubts = await _doubts(watched, {at: current[at] for at in reached}, ctx)
        comparison = await compare(doubts[:JUDGED], current, job)
        repeated = [each for each in comparison.changes if _was_reported(each, outline, earlier, watched)]
        changes = [each for each in comparison.changes if each not in repeated]

        queries = await write_queries(job)
        since = max([report.written_on, *(each.made_on - _INDEXING_DELAY for each in earlier)])
        found = await search_since(since, queries, scope, known, set(cited), job)
        outdated = {old.id for each in comparison.changes for old in each.was}
        told = [*(each.now for each in changes if each.now), *(each for each in watched if each.id not in outdated)]
        unread = [*pages.changed, *pages.replaced, *found]
        decided = outdated | {each.id for each in comparison.moved}
        waiting = {it.passage.id for each in doubts if each.statement.id not in decided for it in each.gone}
        changes += await find_news(unread, known, told, waiting, queries, _news_tokens(report), job)

        rated = {it.source.key: it.source for each in changes for it in each.after}
        return Visit(
            number=number,
            version=outline.version,
            made_on=ctx.today,
            changes=changes,
            moved=comparison.moved,
            settled=[old.id for each in repeated for old in each.was],
            read=[rated.get(source.key, source) for source in [*pages.changed, *found]],
            replaced=pages.replaced,
            pages=len(cited),
            unreachable=pages.unreachable,
            searched=queries,
            usage=await spent(ctx.ledger) - before,
        )

    return await job.once(place, Visit, work)


def usual_cost(report: Report, model: Model, search: Search, *, web: bool = True) -> Usage:
    """Of a visit that meets new text and no change of fact."""
    reading = model.usage_of("reasoning", _PROMPT_TOKENS + _news_tokens(report), _REPLY_TOKENS)
    links = sum(not source.internal for source in report.sources)
    return reading + search.usage_of(QUERIES + -(-links // LINKS_A_CREDIT)) if web else reading


def _news_tokens(report: Report) -> int:
    """A smaller report gets a smaller look, so that watching it stays cheap beside writing it again."""
    return min(max(report.usage.tokens // 30, 1_500), 8_000)


def _watched(report: Report, earlier: list[Visit], known: KnownPages) -> list[Watched]:
    """What people have been told and may still believe: the answer, then what visits reported, then the rest."""
    written = [
        Watched(
            text=f"{statement.lead}: {statement.text}" if statement.lead else statement.text,
            about=about,
            inference=statement.inference,
            evidence=[
                Excerpt(source=known.researched[passage.source], passage=passage)
                for passage in map(report.passages.__getitem__, statement.passages)
            ],
        )
        for statement, about in _statements(report)
        if not statement.example
    ]
    watched = {each.id: each for each in written}
    reported: list[str] = []
    for each in earlier:
        watched |= {moved.id: moved for moved in each.moved if moved.id in watched}
        for outdated in [*each.settled, *(old.id for change in each.changes for old in change.was)]:
            watched.pop(outdated, None)
        news = {change.now.id: change.now for change in each.changes if change.now}
        watched, reported = watched | news, [*news, *reported]
    first = [*(each.id for each in written[: len(report.summary.answer)]), *reported, *watched]
    return [watched[name] for name in dict.fromkeys(first) if name in watched]


def _statements(report: Report) -> Iterator[tuple[Statement, str]]:
    summary = report.summary
    yield from ((statement, "") for statement in [*summary.answer, *filter(None, [summary.caveat])])
    for sections in (summary.sections, *(chapter.sections for chapter in report.chapters)):
        yield from ((statement, "") for statement in running_text(sections))
        for table in (block for block in blocks_in(sections) if isinstance(block, Table)):
            for row in table.rows:
                cells = zip(table.columns, row.cells, strict=False)
                yield from ((cell, f"{row.label} · {name}") for name, cell in cells if isinstance(cell, Statement))


async def _doubts(watched: list[Watched], reached: dict[str, Source], ctx: Context) -> list[Doubt]:
    """Only a page that was read just now can cast doubt, so an unreachable one never does."""
    wordings = {at: await compute(Wording, await ctx.pages.page(source.key)) for at, source in reached.items()}

    def is_gone(excerpt: Excerpt) -> bool:
        at = address(excerpt.source)
        return at in wordings and not wordings[at].holds(excerpt.passage)

    doubts = await compute(lambda: [Doubt(each, list(filter(is_gone, each.evidence))) for each in watched])
    return [doubt for doubt in doubts if doubt.gone]


def _was_reported(change: Change, outline: Outline, earlier: list[Visit], watched: list[Watched]) -> bool:
    """An edition that was no update repeats outdated statements, and one may have had to wait for this visit."""
    old, new = ({it.passage.id for it in side} for side in (change.before, change.after))
    believed = {each.id for each in watched}

    def is_it(told: Change, version: int) -> bool:
        if told.now and told.now.id not in believed:
            return False
        if told.now and change.now and is_same_news(told.now, change.now):
            return True
        was_before = not old.isdisjoint(it.passage.id for it in told.before)
        is_in_place = was_before and new <= {it.passage.id for it in told.after}
        return is_in_place and (version != outline.version or told.kind == change.kind == "dropped")

    return any(is_it(told, each.version) for each in earlier for told in each.changes)
