"""A visit searches for what is new, and reports the checked findings that nothing read before bears out."""

from dataclasses import dataclass, replace
from datetime import date
from itertools import zip_longest

from pydantic import BaseModel, Field

from pipeline.checking.figures import unsupported_figures
from pipeline.errors import RequestFailed
from pipeline.ledger import names
from pipeline.ledger.concurrency import both, compute
from pipeline.prompting.asking import NoEvidence, Preamble, Task, ask, ask_with_sources
from pipeline.prompting.briefing import people_wrote
from pipeline.prompting.material import PromptMaterial, clip
from pipeline.sources.index import PassageIndex
from pipeline.sources.ranking import best_matches
from pipeline.sources.scope import admits
from pipeline.sources.versions import Wording, counterpart, is_unchanged, likeness, says_the_same
from pipeline.stages.assignment import Assignment
from pipeline.stages.rate import rate, worth_reading
from pipeline.stages.search import Queries
from pipeline.stages.searching import merged, search_all, search_connected, sendable
from pipeline.stages.statements import ClaimReader, Written, check_language
from pipeline.stages.verify import Verification, verify
from pipeline.stages.watch.compare import as_claim, checked, is_same_news
from pipeline.stages.watch.reread import KnownPages, address, may_use, rated_as
from pipeline.values.outline import Scope, Subtopic
from pipeline.values.research import Gathered, Source
from pipeline.values.source import Page, Passage
from pipeline.values.value import Value
from pipeline.values.verdict import Claim
from pipeline.values.watch import Change, Watched

QUERIES = 3
RESULTS = 5
_MATCHES = 400
_LIKELIEST = 4


class Finding(Written):
    overturns: list[int] = Field([], max_length=8, description="Numbers in <known>")


class News(BaseModel):
    findings: list[Finding] = Field(max_length=4)


WATCH_QUERIES = Task("watch_queries", "watch", "fast", Queries)
NEWS = Task("news", "watch", "reasoning", News)


class Candidate(Value):
    claim: Claim
    overturns: list[str] = []


@dataclass(frozen=True)
class NewPassage:
    passage: Passage
    earlier: Passage | None
    """What stood in its place, on a page that was read before."""


async def write_queries(job: Assignment) -> list[str]:
    """Once for all visits. The prompt has people's words alone, and nothing that was written from any page."""
    outline, ctx = job.outline, job.ctx
    asked = "\n".join(
        [people_wrote(job.brief), *outline.earlier_feedback, *outline.feedback * (not outline.edition_of)]
    )

    async def work() -> list[str]:
        brief = {"question": clip(asked, ctx.model.input_budget // 8)}
        reply = await ask(WATCH_QUERIES, Preamble(language=job.brief.language, sections={"brief": [brief]}), ctx)
        return sendable(reply.queries, asked)[:QUERIES]

    return await job.once(names.watch_queries(asked), list[str], work)


async def search_since(
    since: date, queries: list[str], scope: Scope, known: KnownPages, reread: set[str], job: Assignment
) -> list[Source]:
    """The pages that are new, or have new text, besides those at the addresses that were `reread`."""
    is_past = scope.end_date is not None and scope.end_date <= since
    recent = scope.model_copy(update={"start_date": max(since, scope.start_date or since)})
    searches, connected = await both(
        search_all(job.place, [] if is_past else queries, RESULTS, recent, "watch", job.ctx),
        search_connected(job.place, queries, RESULTS, job.outline.connections(scope), scope, "watch", job.ctx),
    )
    searches.require_any()
    found, page = [], job.ctx.pages.page
    for source in [*merged(searches.results), *connected.sources]:
        if address(source) in reread or not admits(recent, source):
            continue
        if (old := known.latest.get(address(source))) is None:
            found.append(source)
        # An excerpt differs with each query, so that is no sign of a change.
        elif not (source.excerpt_only or await compute(is_unchanged, await page(old.key), await page(source.key))):
            found.append(rated_as(old, source))
    return found


async def find_news(
    sources: list[Source],
    known: KnownPages,
    watched: list[Watched],
    waiting: set[str],
    queries: list[str],
    room: int,
    job: Assignment,
) -> list[Change]:
    """`watched` is all that readers have been told, with what they should be reminded of first.

    What took the place of a `waiting` passage is left to the visit that settles its statements.
    `room` is how many tokens of new text are read. Raises `RequestFailed`, so that unread text stays new.
    """
    job, index = replace(job, place=job.place / "searched"), await job.ctx.pages.index(sources)
    new = await _new_passages(index, known, [job.brief.request.question, *queries], job)
    new = [each for each in new if not (each.earlier and each.earlier.id in waiting)]
    if not new:
        return []
    candidates = await job.once(job.place / "draft", list[Candidate], lambda: _write(new, watched, index, room, job))
    candidates = [it for it in candidates if not any(says_the_same(it.claim.text, old.text) for old in watched)]
    candidates = await _not_known_before(candidates, index, known, job)
    if not candidates:
        return []
    cited = {passage.source for each in candidates for passage in index.passages(each.claim.passages)}
    unrated = [source for source in sources if source.id in cited and not source.rating]
    topic = Subtopic(topic=job.outline.main_topic, explain="", priority="high")
    rated = (await rate(Gathered(sources=unrated, queries=queries), topic, job)).sources if unrated else []
    index = await job.ctx.pages.index(worth_reading([*rated, *(it for it in sources if it not in unrated)]))
    candidates = [each for each in candidates if all(name in index for name in each.claim.passages)]
    passed = await checked([each.claim for each in candidates], index, job)

    changes: list[Change] = []
    fresh = {each.passage.id for each in new}
    for candidate in candidates:
        now = passed.get(candidate.claim.id)
        if now is None or fresh.isdisjoint(it.passage.id for it in now.evidence):
            continue
        if not any(is_same_news(now, it) for it in [*watched, *(it.now for it in changes if it.now)]):
            told = {old.id for change in changes for old in change.was}
            suspects = [it for it in watched if it.id in candidate.overturns and it.id not in told]
            changes.append(await _as_change(now, suspects, index, job))
    return changes


async def _new_passages(
    index: PassageIndex, known: KnownPages, queries: list[str], job: Assignment
) -> list[NewPassage]:
    """Those that no earlier text of their page had, the most relevant first."""
    new: dict[str, NewPassage] = {}
    for source, page in zip(index.sources, index.indexes, strict=True):
        texts = known.texts.get(address(source), [])
        if texts and all(each.excerpt_only for each in texts):
            continue  # Nothing tells which parts of the whole page are new.
        old = await job.ctx.pages.index(texts[-1:])
        pages = [await job.ctx.pages.page(each.key) for each in texts]
        new |= await compute(_unseen, page.passages, pages, old)

    def ranked() -> list[NewPassage]:
        matches = ([it.id for it in best_matches(index.indexes, query, _MATCHES) if it.id in new] for query in queries)
        in_turns = [name for turn in zip_longest(*matches) for name in turn if name]
        return [new[name] for name in dict.fromkeys([*in_turns, *new])]

    return await compute(ranked)


def _unseen(passages: list[Passage], earlier: list[Page], latest: PassageIndex) -> dict[str, NewPassage]:
    wordings = list(map(Wording, earlier))
    return {
        each.id: NewPassage(each, counterpart(each, best_matches(latest.indexes, each.text, 3)))
        for each in passages
        if not any(wording.holds(each) for wording in wordings)
    }


async def _write(
    new: list[NewPassage], watched: list[Watched], index: PassageIndex, room: int, job: Assignment
) -> list[Candidate]:
    shown: list[Watched] = []

    def fill(material: PromptMaterial) -> None:
        shown.clear()
        kept = material.room // 3
        material.room -= kept
        for each in new[:_MATCHES]:
            earlier = {"was": each.earlier.text} if each.earlier else {}
            with material.saving_room_for(earlier):
                labels = material.show([each.passage])
            if labels and earlier:
                material.note("earlier", {"passage": labels[0], **earlier})
        material.room += kept

        def nearness(statement: Watched) -> float:
            texts = [statement.text, *(it.passage.text for it in statement.evidence[:1])]
            return max((likeness(text, passage.text) for text in texts for passage in material.passages), default=0)

        nearest = sorted(watched, key=nearness, reverse=True)
        for statement in {it.id: it for pair in zip(watched, nearest, strict=True) for it in pair}.values():
            if not material.note("known", {"n": len(shown) + 1, "about": statement.about, "text": statement.text}):
                break
            shown.append(statement)

    def check(reply: News, material: PromptMaterial) -> None:
        check_language(reply, job.brief.language)

    task = replace(NEWS, material_tokens=room)
    try:
        reply, material = await ask_with_sources(task, job.preamble(), index, fill, job.ctx, check)
    except NoEvidence:
        return []
    return [
        Candidate(claim=claim, overturns=[shown[at - 1].id for at in each.overturns if 0 < at <= len(shown)])
        for each in reply.findings
        for claim in ClaimReader(material).claims([each])
    ]


async def _not_known_before(
    candidates: list[Candidate], index: PassageIndex, known: KnownPages, job: Assignment
) -> list[Candidate]:
    """A finding that the old texts support is no news, however new its page or its wording."""
    if not candidates:
        return []
    old = await job.ctx.pages.index(source for source in known.latest.values() if may_use(source, job.ctx))

    def on_old_text(claim: Claim) -> Claim:
        about = " ".join([claim.text, *(passage.text for passage in index.passages(claim.passages[:1]))])
        return claim.model_copy(update={"passages": [it.id for it in best_matches(old.indexes, about, _LIKELIEST)]})

    claims = await compute(lambda: [on_old_text(each.claim) for each in candidates])
    asked = [claim for claim in claims if claim.passages]
    verdicts = await verify(asked, Verification.of(job, job.place / "stored", old))
    if any(verdict.ruling == "unjudged" for verdict in verdicts):
        raise RequestFailed("The model gave no verdict on what is new.")
    stale = {
        claim.text
        for claim, verdict in zip(asked, verdicts, strict=True)
        if verdict.ruling == "supported"
        and (verdict.passed or not unsupported_figures(claim.text, [it.text for it in old.passages(verdict.shown)]))
    }
    return [each for each in candidates if each.claim.text not in stale]


async def _as_change(now: Watched, suspects: list[Watched], index: PassageIndex, job: Assignment) -> Change:
    """A finding overturns the statements that the judge finds contradicted by its passages."""
    claims = [as_claim(each, [it.passage.id for it in now.evidence]) for each in suspects]
    verdicts = await verify(claims, Verification.of(job, job.place / "compare", index))
    was = [each for each, verdict in zip(suspects, verdicts, strict=True) if verdict.ruling == "contradicted"]
    before = list({it.passage.id: it for each in was for it in each.evidence}.values())
    return Change(kind="changed" if was else "new", was=was, now=now, before=before, after=now.evidence)
