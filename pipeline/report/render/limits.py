"""What a report does not say, and what it assumes. Each thing is said once."""

from collections.abc import Iterator
from functools import partial

from pipeline.report.remarks import doubts
from pipeline.report.render.document import BodyPart, Items, Prose, Span
from pipeline.report.render.text import one_line, sentences, spans
from pipeline.report.wording import WORDING, gap_text, left_out_text
from pipeline.values.report import Gap, Report


def limits(report: Report, failed_chapters: list[Gap], meanings: list[str]) -> Iterator[BodyPart]:
    """`meanings` explains the marks that the report has used."""
    say = partial(_say, report.language)
    unanswered = _distinct(report.unanswered, [])
    failed = _distinct(failed_chapters, unanswered)
    missing = [say(f"unanswered.{gap.reason}", subject=gap.subject) for gap in unanswered]
    missing += [gap_text(gap.model_copy(update={"searched": []}), report.language) for gap in failed]
    missing += [left_out_text(each, report.language) for each in report.left_out]
    missing += doubts(report, report.language)
    missing += [say("limits.dropped", title=page.title or page.url) for page in report.dropped]
    missing += [say("limits.short")] if report.short_of_length else []
    if missing:
        yield Items([list(spans(sentence)) for sentence in dict.fromkeys(missing)])
    still_open = [gap.subject for gap in _distinct(report.open_questions, unanswered + failed)]
    for label, texts in (("limits.open", still_open), ("limits.assumed", report.assumptions)):
        if texts:
            yield Prose([Span(say(label))], "label")
            yield Items([list(spans(text)) for text in texts])
    if meanings:
        yield Prose([Span(sentences(meanings))], "note")


def _distinct(gaps: list[Gap], said: list[Gap]) -> list[Gap]:
    seen = {"", *map(_subject, said)}
    kept = []
    for gap in gaps:
        if _subject(gap) not in seen:
            seen.add(_subject(gap))
            kept.append(gap)
    return kept


def _subject(gap: Gap) -> str:
    return one_line(gap.subject).casefold().rstrip("?？.。")


def _say(language: str, key: str, **values: object) -> str:
    return WORDING.text(key, language, **values)
