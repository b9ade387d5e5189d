"""What has been said since the report, for the prompts of a follow-up."""

from typing import NamedTuple

from pipeline.ledger.concurrency import compute
from pipeline.ledger.runs import find_run, result_at
from pipeline.sources.withheld import Withheld
from pipeline.stages.assignment import Assignment
from pipeline.values.follow_up import FollowUp
from pipeline.values.research import Checks

REMEMBERED = 3


class Told(NamedTuple):
    text: str
    passages: list[str]


class Exchange(NamedTuple):
    asked: str
    told: list[Told]

    @property
    def said(self) -> str:
        return " ".join(each.text for each in self.told)


async def exchanges(earlier: list[FollowUp], job: Assignment) -> list[Exchange]:
    """The summary and the last answers, so that "the second option" or "why?" can be understood."""
    ledger = job.ctx.ledger
    run = await find_run(job.outline, ledger)
    summary = (await ledger.recall((run.summary / "rewrite").name, Checks) if run else None) or Checks()
    kept = (each.kept for each in summary.statements if each.kept)
    said = [Exchange("", [Told(each.claim.wording, [*each.claim.passages, *each.verdict.passages]) for each in kept])]
    for each in earlier[-REMEMBERED:]:
        answer = each.report.summary.answer if each.report else []
        said.append(Exchange(each.question, [Told(line.text, line.passages) for line in answer]))
    return said


async def without_connected(said: list[Exchange], earlier: list[FollowUp], job: Assignment) -> list[Exchange]:
    """All that a prompt which writes web queries may see of them."""
    run = await find_run(job.outline, job.ctx.ledger)
    results = [await result_at(place, job.ctx.ledger) for place in run.chapters] if run else []
    sources = [source for result in filter(None, results) for source in result.sources]
    sources += [source for each in earlier for source in each.sources]
    # An answer may cite a page that was found for an earlier version of the report.
    reports = [each.report for each in earlier if each.report]
    cited = {source.id for report in reports for source in report.sources if source.connection}
    if not (cited or any(source.connection for source in sources)):
        return said
    pages = await job.ctx.pages.every_index(sources)
    connected = [each for each in pages if each.page.connection]
    passages = [passage for each in connected for passage in each.passages]
    passages += [passage for report in reports for passage in report.passages.values() if passage.source in cited]
    open_texts = [job.people_wrote, *(each.page.text for each in pages if not each.page.connection)]
    withheld = await compute(Withheld, passages, [each.page.title for each in connected], open_texts)
    return [Exchange(asked, [each for each in told if not withheld.shows_in(*each)]) for asked, told in said]
