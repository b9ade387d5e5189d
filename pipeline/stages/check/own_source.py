"""Whether the pages that a sentence cites say what it claims. The finding is an accusation, so it is made sparingly."""

from pipeline.checking.figures import unsupported_figures
from pipeline.checking.quotes import foreign_quotations
from pipeline.checking.rules import Fault, broken_rules
from pipeline.report.wording.language import language_of
from pipeline.sources.index import PassageIndex
from pipeline.stages.check.claims import TextClaim
from pipeline.stages.check.evidence import Pages
from pipeline.stages.check.rulings import reason_of
from pipeline.values.check import OwnSource, Sentence
from pipeline.values.source import Passage
from pipeline.values.verdict import Judged


def own_source(
    claim: TextClaim, sentence: Sentence, judged: Judged | None, cited: Pages, index: PassageIndex
) -> OwnSource | None:
    """`judged` is the ruling by the claim's links alone."""
    if not claim.links:
        return None
    if judged and judged.verdict.ruling == "supported":
        passages = [index.cited(name) for name in judged.verdict.passages]
        if not any(_is_lacking(each, sentence, passages) for each in broken_rules(judged.claim, passages, index, "")):
            return OwnSource(urls=claim.links, finding="says_it")
    are_read = all(any(not each.excerpt_only for each in cited.of([link])) for link in claim.links)
    if judged and judged.verdict.ruling != "unjudged" and are_read:
        return OwnSource(urls=claim.links, finding="does_not_say_it", reason=reason_of(judged))
    return OwnSource(urls=claim.links, finding="unread")


def _is_lacking(fault: Fault, sentence: Sentence, passages: list[Passage]) -> bool:
    """Whether the page lacks something that the sentence's author wrote. Other faults are in how the claim is put."""
    match fault:
        case "figures", {"figures": missing}:
            # To stand alone, a claim takes in figures from around its sentence, for which the link was not given.
            return any(not unsupported_figures(figure, [sentence.plain]) for figure in missing.split(", "))
        case "quotation", _:
            # Only the judge can compare a quotation in translation, and it has passed this one.
            languages = {language_of(passage.text) for passage in passages}
            quotations = foreign_quotations(sentence.plain, [passage.text for passage in passages])
            return any(language_of(quotation) in languages for quotation in quotations)
        case rule, _:
            return rule == "url"
