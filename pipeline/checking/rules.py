"""The evidence rules that code holds a statement to, whatever the judge makes of it."""

import re
from collections.abc import Iterator, Sequence

from pipeline.checking.computed import computed_evidence
from pipeline.checking.figures import unsupported_figures
from pipeline.checking.links import foreign_urls
from pipeline.checking.quotes import foreign_quotations
from pipeline.sources.formulas import formulas_in
from pipeline.sources.index import PassageIndex
from pipeline.sources.terms import terms
from pipeline.values.research import Source
from pipeline.values.source import Passage
from pipeline.values.verdict import Claim

_MONEY = r"(?:[$€£¥]\s?\d|\d\s?(?:USD|EUR|dollars|euros|[美欧]?元))"
_PERISHABLE = re.compile(
    rf"(?:\b(?:costs|priced?|charges|fee)\b|售价|价格|定价|收费|每月)[^.。]{{0,40}}{_MONEY}"
    rf"|{_MONEY}[\d.,]*\s?(?:/|per |a )(?:month|year|user|seat|月|年)"
    r"|(?:\b(?:latest|current|newest) (?:version|release)|(?:最新|当前)版本)[^.。]{0,30}\d",
    re.IGNORECASE,
)
_INLINE_CODE = re.compile("`[^`]+`")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_COMMON_IN_NAMES = frozenset(terms("com org net io www github docs blog inc ltd team project labs 公司 团队 官方"))


Fault = tuple[str, dict[str, str]]
"""The name of a rule, and the values that its wording takes."""


def broken_rules(
    claim: Claim, passages: list[Passage], index: PassageIndex, people_wrote: str, assumptions: Sequence[str] = ()
) -> list[Fault]:
    """What is wrong with resting the claim on these passages.

    Only an open question, which names what was not found, may repeat a figure of the brief's `assumptions`.
    """
    return list(_broken(claim, passages, index, people_wrote, assumptions))


def _broken(
    claim: Claim, passages: list[Passage], index: PassageIndex, people_wrote: str, assumptions: Sequence[str]
) -> Iterator[Fault]:
    text = claim.wording
    sources = [index.source_of(passage) for passage in passages]
    computed = [text for it in passages if it.computation for text in computed_evidence(it.text, it.computation)]
    quoted = [passage for passage in passages if not passage.computation]
    bodies = [*computed, *(passage.text for passage in quoted)]
    evidence = [
        *computed,
        *("\n".join(filter(None, [*each.headings, each.lead_in, each.header, each.text])) for each in quoted),
        *(f"{source.title}\n{source.site}\n{source.dated or ''}" for source in sources),
    ]
    printed = "\n".join([*claim.headers, text])
    if foreign_urls(printed, [*bodies, *(source.site for source in sources)]):
        yield "url", {}
    # A string in an example's code is one of its inputs, and not somebody's words.
    if foreign_quotations(_INLINE_CODE.sub("", printed) if claim.form == "example" else printed, evidence):
        yield "quotation", {}
    if "```" in printed:
        yield "code", {}
    if formulas_in(printed):
        yield "formula", {}
    known = [*assumptions, people_wrote] if claim.form == "question" else [*evidence, people_wrote]
    allowed = {"proposal": claim.form == "advice", "example": claim.form == "example"}
    figures = unsupported_figures(text, known, arithmetic=claim.arithmetic, **allowed)
    # The labels of a worked example's table may name its inputs.
    sums = claim.arithmetic if allowed["example"] else []
    for header in claim.headers:
        unknown = unsupported_figures(header, known, arithmetic=sums, example=allowed["example"])
        figures += [figure for figure in unknown if figure not in figures]
    if figures:
        yield "figures", {"figures": ", ".join(figures)}
    if claim.form != "fact" or not sources:
        return
    if all(source.standing == "competitor" for source in sources) and not any(
        _names(printed, each) for each in sources
    ):
        yield "unattributed", {"publisher": (sources[0].rating and sources[0].rating.publisher) or sources[0].site}
    dates = [source.dated for source in sources if source.dated]
    if dates and _PERISHABLE.search(text) and not _YEAR.search(printed):
        yield "undated", {"date": max(dates).isoformat()}


def _names(text: str, source: Source) -> bool:
    publisher = set(terms(source.rating.publisher if source.rating else "")) - _COMMON_IN_NAMES
    return source.site.lower() in text.lower() or not publisher.isdisjoint(terms(text))
