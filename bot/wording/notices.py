"""What both Slack and the terminal say of an outline, a pause or a report, as plain text."""

from collections.abc import Iterator

from bot.settings import Settings
from bot.wording import Words
from pipeline.report.wording import gap_text
from pipeline.values.outline import Outline
from pipeline.values.report import Report
from storage.session import Pause, Session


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


def pause_values(session: Session, pause: Pause, settings: Settings) -> dict[str, object]:
    """What fills the blanks of the wording `pause.<reason>`."""
    return {
        "service": Words(session.language).plain(f"service.{pause.service or 'model'}"),
        "setting": "TAVILY_API_KEY" if pause.service == "search" else settings.model_key_name,
        "dollars": settings.daily_budget if pause.reason == "daily_budget" else settings.session_budget,
        "tokens": settings.daily_tokens if pause.reason == "daily_budget" else settings.session_tokens,
        "session": session.id,
    }


def shortfalls(report: Report, words: Words) -> Iterator[str]:
    if report.cut_short:
        yield words.plain("report.cut_short")
    for chapter in report.chapters:
        if chapter.gap:
            named = chapter.gap.model_copy(update={"subject": chapter.topic, "searched": []})
            yield words.plain("report.gap", text=gap_text(named, words.language))
