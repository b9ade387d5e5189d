"""What both Slack and the terminal say of a check, as plain text."""

import textwrap
from collections.abc import Iterator

from bot.wording import Words
from bot.wording.notices import cost_text, missed_texts
from pipeline.report.render.text import sentences
from pipeline.report.wording import is_missed
from pipeline.sources.sentences import split
from pipeline.values.check import Check, Evidence, Problem
from pipeline.values.outline import Scope
from storage.session import Attachment, PendingCheck

SHOWN = 5
"""How many sentences with a problem are named. The files have all."""


def opening_of(check: PendingCheck, characters: int) -> str:
    """The name of the file or link, or else the text's first words."""
    if check.document:
        return check.document.name
    plain = sentences([" ".join(each.plain.split()) for each in split(check.text[: 10 * characters])])
    first, *rest = textwrap.wrap(plain, characters) or [""]
    return f"{first}…" if rest else first


def title_of(check: PendingCheck, words: Words) -> str:
    return words.plain("check.listed", name=opening_of(check, 70))


def offer_lines(check: PendingCheck, sources: list[Attachment], words: Words) -> Iterator[str]:
    assert check.size
    cost = cost_text(check.size.estimate, check.size.minutes, words)
    yield words.plain("check.size", count=check.size.words, cost=cost)
    yield words.plain("check.sends_claims" if check.web else "check.sends_nothing")
    scope = check.scope or Scope()
    for label, sites in (("outline.only", scope.include_domains), ("outline.not", scope.exclude_domains)):
        if sites and check.web:
            yield words.plain(label, text=" · ".join(sites)).replace("*", "")
    if names := [*(source.name for source in sources), *check.size.connected]:
        yield words.plain("check.sources", names=" · ".join(names))
    elif not check.web:
        yield words.plain("check.no_sources")


def counts_line(check: Check, words: Words) -> str:
    counts = [*check.counts.items(), *([("miscited", check.miscited)] if check.miscited else [])]
    return " · ".join(words.plain(f"check.count.{name}", count=count) for name, count in counts)


def deciding_evidence(problem: Problem) -> list[Evidence]:
    claim = problem.claim
    if problem.kind == "miscited" and claim.result == "unconfirmed" and claim.own_source:
        # Another page's link beside "the page that it cites" would be taken for that page.
        return [each for each in claim.evidence if each.source.url in claim.own_source.urls]
    return claim.correction.evidence if claim.correction else claim.evidence


def reason_of(problem: Problem, words: Words) -> str:
    claim = problem.claim
    if claim.correction:
        return words.plain("check.correction", text=claim.correction.text)
    if problem.kind == "contradicted":
        return claim.reason or words.plain("check.contradicted")
    is_whole = len(problem.sentence.claims) == 1
    named = words.plain("check.this") if is_whole else words.plain("check.quoted", text=claim.text.rstrip(".。"))
    if problem.kind == "miscited":
        return words.plain(f"check.miscited.{claim.result}", claim=named)
    return words.plain(f"check.doubt.{claim.doubt or 'not_found'}", claim=named)


def remarks(check: Check, words: Words) -> Iterator[str]:
    if (more := len(check.worst) - SHOWN) > 0:
        yield words.plain("check.more", count=more)
    if not check.web:
        yield words.plain("check.without_web")
    if unread := sum(not is_missed(each) for each in check.left_out):
        yield words.plain("check.left_out", count=unread)
    yield from missed_texts(check.left_out, words)
    if check.cut_short:
        yield words.plain("check.cut_short")
