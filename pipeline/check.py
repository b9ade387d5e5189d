"""Checks anyone's text, sentence by sentence, with the judge and the evidence rules that a report is held to."""

from pipeline.context import Context
from pipeline.ledger import names
from pipeline.ledger.concurrency import both, compute
from pipeline.ledger.spending import spent, spent_before
from pipeline.prompting.material import clip
from pipeline.report.length import words_in
from pipeline.report.wording.language import language_of
from pipeline.sources.copies import Original
from pipeline.sources.sentences import split
from pipeline.stages.assignment import Assignment
from pipeline.stages.check.claims import list_claims, may_claim, most_searches
from pipeline.stages.check.evidence import RESULTS, read_attached, read_cited, search_for
from pipeline.stages.check.results import Results, deciding
from pipeline.stages.check.rulings import (
    contradicts,
    correct,
    judge_by_all,
    judge_by_own_sources,
    under_the_rules,
    with_speakers,
)
from pipeline.stages.check.second_look import look_again, look_again_at_own_sources
from pipeline.stages.searching import merged
from pipeline.values.brief import Brief, Request
from pipeline.values.check import CHECK, Check, Sentence
from pipeline.values.outline import Outline, Scope
from pipeline.values.progress import Progress
from pipeline.values.source import Page

__all__ = ["MAX_WORDS", "NothingToCheck", "TextTooLong", "check", "require_checkable", "words_in"]

MAX_WORDS = 10_000


class TextTooLong(Exception):
    def __init__(self, words: int) -> None:
        super().__init__(f"The text has {words:,} words, and a check takes {MAX_WORDS:,} at most.")
        self.words = words


class NothingToCheck(Exception):
    """The text has no word in it."""


def require_checkable(text: str) -> None:
    if (words := words_in(text)) > MAX_WORDS:
        raise TextTooLong(words)
    if not any(map(str.isalnum, text)):
        raise NothingToCheck("The text has no word in it.")


async def check(key: str, text: Page, ctx: Context, *, language: str = "", scope: Scope | None = None) -> Check:
    """`key` names the run, so that asking again pays for nothing twice. `language` is that of the findings."""
    require_checkable(text.text)
    language, scope = language or language_of(text.text), scope or Scope()
    place = names.check_run(key, text, language, scope, ctx.materials, [*ctx.excluded_sites, *ctx.connected])
    sentences = await compute(split, text.text)
    # The brief has no question, since whatever a brief says may vouch for a figure.
    brief = Brief(request=Request(question="", asked_on=ctx.today), kind="fact", language=language)
    outline = Outline(version=1, main_topic=_title(text, sentences), research_questions=[], sub_topics=[], scope=scope)
    job = Assignment(brief, outline, ctx.for_run(place), place, CHECK)
    checked = await job.once(place, Check, lambda: _check(text, sentences, job))
    ctx.progress(Progress(part=CHECK, stage="done"))
    return checked


async def _check(text: Page, sentences: list[Sentence], job: Assignment) -> Check:
    ctx, language, searches = job.ctx, job.brief.language, most_searches(words_in(text.text))
    before = await spent_before(job.place, ctx.ledger)
    original = await compute(Original, text)

    ctx.progress(Progress(part=CHECK, stage="claims"))
    listed = await list_claims(sentences, searches, job)
    claims = list({claim.id: claim for each in reversed(listed) for claim in reversed(each or [])}.values())[::-1]
    attached, cited = await both(read_attached(original, job), read_cited(claims, original, job))
    own = await judge_by_own_sources(claims, cited, job)

    unsettled = [claim for claim in claims if not (claim.id in own and own[claim.id].verdict.passed)]
    web = await search_for(unsettled, searches, RESULTS, original, job)
    offered = [*attached.of(attached.found), *cited.of(cited.found)]
    ctx.progress(Progress(part=CHECK, stage="verify", sources=len(merged([offered, web.of(web.found)]))))
    wider, own = await both(
        judge_by_all(unsettled, offered, web, job), look_again_at_own_sources(unsettled, own, cited, job)
    )
    wider, web = await look_again(unsettled, wider, offered, web, searches, original, job)

    sources = [*offered, *(source for found in web.found.values() for source in found)]
    index, rated = await with_speakers([*own.values(), *wider.values()], sources, job)
    own, wider = await compute(
        lambda: [{name: under_the_rules(each, index, language) for name, each in r.items()} for r in (own, wider)]
    )
    decided = {claim.id: deciding(own.get(claim.id), wider.get(claim.id)) for claim in claims}
    contradicted = {name: each for name, each in decided.items() if each and contradicts(each.verdict)}
    results = Results(own, wider, await correct(contradicted, index, job), cited, web, index, rated)

    usage, used = await spent(ctx.ledger) - before, {source.url for source in offered}
    return Check(
        title=job.outline.main_topic,
        url=text.url,
        language=language,
        checked_on=ctx.today,
        models=ctx.model.names,
        web=job.outline.scope.web,
        sentences=await compute(lambda: list(map(results.sentence, sentences, listed))),
        searched=list(web.found),
        copies=[name for name in dict.fromkeys([*attached.copies, *cited.copies, *web.copies]) if name not in used],
        left_out=[*attached.left_out, *cited.left_out, *web.left_out],
        cut_short=web.cut_short or rated.cut_short,
        usage=usage,
    )


def _title(text: Page, sentences: list[Sentence]) -> str:
    return text.title or clip(next((each.plain for each in sentences if may_claim(each)), sentences[0].plain), 20)
