"""Puts a report together from its checked summary and chapters."""

from datetime import date

from pipeline.report.assembly import Assembly
from pipeline.report.citations import cite
from pipeline.report.editing import size_of_report, within, without_repeats
from pipeline.report.exclusion import without_sites
from pipeline.report.length import TOLERANCE, stands_alone
from pipeline.report.limits import chief_gaps, main_publisher, undelivered
from pipeline.sources.index import PassageIndex
from pipeline.values.brief import Brief
from pipeline.values.draft import Draft
from pipeline.values.outline import Outline
from pipeline.values.report import Counts, Report, Summary
from pipeline.values.research import ChapterResult
from pipeline.values.usage import Usage
from pipeline.values.verdict import Checked


def build_report(
    brief: Brief,
    outline: Outline,
    draft: Draft,
    checked: list[Checked],
    results: list[ChapterResult],
    index: PassageIndex,
    *,
    today: date,
    models: list[str],
    usage: Usage,
    excluded: list[str],
) -> Report:
    """`draft` and `checked` are the summary's. A brief report with no answer prints its chapters, if it wrote any."""
    assembly, shape = Assembly(checked, index), outline.shape
    summary, chapters = without_sites(assembly.summary(draft), [each.chapter for each in results], index, excluded)
    unanswered = [*undelivered(shape, summary, draft), *draft.review.unanswered]
    if stands_alone(outline, brief) and (summary.answer or outline.edition_of):
        unanswered, chapters = unanswered + [chapter.gap for chapter in chapters if chapter.gap], []
    chapters = without_repeats(chapters, draft.review.repeats, cite(Summary(answer=[]), chapters, index)[1])
    if shape.size:
        summary, chapters = within(shape.size, summary, chapters, {each.name for each in shape.deliverables})
    sources, passages = cite(summary, chapters, index)
    counts = [assembly.counts(), *(result.counts for result in results)]
    return Report(
        title=outline.main_topic,
        question=brief.request.question,
        kind=brief.kind,
        language=brief.language,
        written_on=today,
        models=models,
        assumptions=brief.assumptions,
        summary=summary,
        chapters=chapters,
        shape=shape,
        unanswered=unanswered,
        open_questions=chief_gaps(results, draft.review.open_questions),
        main_publisher=main_publisher(summary, chapters, index),
        short_of_length=size_of_report(summary, chapters) < shape.size * (1 - TOLERANCE),
        cut_short=any(result.cut_short for result in results),
        corrections=[*assembly.corrections(""), *(each for result in results for each in result.corrections)],
        counts=Counts(**{name: sum(getattr(each, name) for each in counts) for name in Counts.model_fields}),
        usage=usage,
        sources=sources,
        passages=passages,
    )
