"""The evidence rules that code holds a statement to, whatever the judge makes of it."""

import re
from collections.abc import Iterator
from pathlib import Path

from pipeline.checking.figures import unsupported_figures
from pipeline.checking.links import foreign_urls
from pipeline.checking.quotes import foreign_quotations
from pipeline.report.wording.catalogue import Catalogue
from pipeline.sources.index import PassageIndex
from pipeline.sources.terms import terms
from pipeline.values.research import Source
from pipeline.values.source import Passage
from pipeline.values.verdict import Claim

FAULTS = Catalogue(Path(__file__).parents[1] / "report" / "faults")

_MONEY = r"(?:[$€£¥]\s?\d|\d\s?(?:USD|EUR|dollars|euros|[美欧]?元))"
_PERISHABLE = re.compile(
    rf"(?:\b(?:costs|priced?|charges|fee)\b|售价|价格|定价|收费|每月)[^.。]{{0,40}}{_MONEY}"
    rf"|{_MONEY}[\d.,]*\s?(?:/|per |a )(?:month|year|user|seat|月|年)"
    r"|(?:\b(?:latest|current|newest) (?:version|release)|(?:最新|当前)版本)[^.。]{0,30}\d",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_COMMON_IN_NAMES = frozenset(terms("com org net io www github docs blog inc ltd team project labs 公司 团队 官方"))


def faults(claim: Claim, passages: list[Passage], index: PassageIndex, brief: str, language: str) -> list[str]:
    """What is wrong with resting the claim on these passages, in the reader's language. `brief` is people's words."""
    return [FAULTS.text(key, language, **values) for key, values in _broken(claim, passages, index, brief)]


def _broken(
    claim: Claim, passages: list[Passage], index: PassageIndex, brief: str
) -> Iterator[tuple[str, dict[str, str]]]:
    text = claim.wording
    sources = [index.source_of(passage) for passage in passages]
    bodies = [passage.text for passage in passages]
    evidence = [
        *("\n".join(filter(None, [*passage.headings, passage.header, passage.text])) for passage in passages),
        *(f"{source.title}\n{source.site}\n{source.dated or ''}" for source in sources),
    ]
    if foreign_urls(text, bodies):
        yield "url", {}
    if foreign_quotations(text, evidence):
        yield "quotation", {}
    if "```" in text:
        yield "code", {}
    is_advice = claim.form == "advice"
    if figures := unsupported_figures(text, [*evidence, brief], arithmetic=claim.arithmetic, proposal=is_advice):
        yield "figures", {"figures": ", ".join(figures)}
    if claim.form != "fact" or not sources:
        return
    if all(source.standing == "competitor" for source in sources) and not any(_names(text, each) for each in sources):
        yield "unattributed", {"publisher": sources[0].site}
    dates = [source.dated for source in sources if source.dated]
    if dates and _PERISHABLE.search(text) and not _YEAR.search(text):
        yield "undated", {"date": max(dates).isoformat()}


def _names(text: str, source: Source) -> bool:
    publisher = set(terms(source.rating.publisher if source.rating else "")) - _COMMON_IN_NAMES
    return source.site.lower() in text.lower() or not publisher.isdisjoint(terms(text))
