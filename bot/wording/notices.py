"""What both Slack and the terminal say of an outline or a report, as plain text."""

from collections.abc import Iterator

from bot.wording import Words
from pipeline.report.wording import gap_text
from pipeline.values.outline import Outline
from pipeline.values.report import Report
from storage.session import Session


def outline_terms(session: Session, outline: Outline) -> dict[str, str]:
    """What bounds the research, by the key of its label. A person should see it before approving."""
    scope = outline.scope
    terms = {
        "options": outline.options,
        "criteria": outline.criteria,
        "only": scope.include_domains,
        "not": scope.exclude_domains,
        "from": [str(scope.start_date)] if scope.start_date else [],
        "until": [str(scope.end_date)] if scope.end_date else [],
        "attachments": [attachment.name for attachment in session.attachments],
        "assumptions": session.brief.assumptions if session.brief else [],
    }
    return {f"outline.{name}": " · ".join(items) for name, items in terms.items() if items}


def estimate_text(session: Session) -> str:
    words, usage = Words(session.language), session.estimate
    if usage.unpriced_tokens:
        return words.plain("outline.estimate_tokens", minutes=session.minutes, tokens=round(usage.tokens, -3))
    return words.plain("outline.estimate", minutes=session.minutes, dollars=max(usage.cost, 0.01) if usage.cost else 0)


def shortfalls(report: Report, words: Words) -> Iterator[str]:
    if report.cut_short:
        yield words.plain("report.cut_short")
    for chapter in report.chapters:
        if chapter.gap:
            named = chapter.gap.model_copy(update={"subject": chapter.topic, "searched": []})
            yield words.plain("report.gap", text=gap_text(named, words.language))
