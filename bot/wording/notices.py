"""What both Slack and the terminal say of an outline, a pause or a report, as plain text."""

from collections.abc import Iterator

from bot.settings import Settings
from bot.wording import CATALOGUE, Words
from pipeline.report.remarks import doubts
from pipeline.report.wording import gap_text, is_missed, left_out_text
from pipeline.report.wording.catalogue import primary
from pipeline.sources.wishes import only_rules_out_web
from pipeline.values.follow_up import FollowUp
from pipeline.values.outline import Outline
from pipeline.values.report import LeftOut, Report, Statement
from pipeline.values.shape import Deliverable, Shape
from pipeline.values.usage import Usage
from storage.session import Pause, Session

DOUBTS_SHOWN = 5
UNANSWERED_SHOWN = 3
MISSED_SHOWN = 4


def outline_terms(session: Session, outline: Outline) -> dict[str, str]:
    """What bounds the research, by the key of its label. A person should see it before approving."""
    scope, shape = outline.scope, outline.shape
    language = outline.applied_to(session.brief).language if session.brief else session.language
    words = Words(session.language)
    attached = [it.name for it in session.attachments if it.id not in session.unread and it.name not in scope.without]
    used = [words.plain("outline.web")] if scope.web else []
    used += [words.plain("outline.connected", name=name) for name in outline.connections(scope)]
    terms = {
        "language": [_language(language, words)] if outline.edition_of or outline.translation else [],
        "length": [_length(session, shape, language)],
        "audience": [shape.audience] if shape.audience.strip() else [],
        "deliverables": [_deliverable(deliverable, words) for deliverable in shape.deliverables],
        "options": outline.options,
        "criteria": outline.criteria,
        "only": scope.include_domains,
        "not": scope.exclude_domains,
        "from": [str(scope.start_date)] if scope.start_date else [],
        "until": [str(scope.end_date)] if scope.end_date else [],
        "sources": used,
        "attachments" if scope.web else "attachments_alone": attached,
        "no_sources": [] if used or attached else [words.plain("outline.how_to_add_sources")],
        "unused": [*([] if scope.web else [words.plain("outline.web_off")]), *scope.without],
        "notes": session.request.notes,
        "assumptions": session.brief.assumptions if session.brief else [],
    }
    if outline.edition_of:
        terms = {name: terms[name] for name in ("language", "length", "audience", "deliverables", "notes")}
    return {f"outline.{name}": " · ".join(items) for name, items in terms.items() if items}


def estimate_text(session: Session) -> str:
    return cost_text(session.estimate, session.minutes, Words(session.language))


def cost_text(usage: Usage, minutes: int, words: Words) -> str:
    if usage.unpriced_tokens:
        return words.plain("outline.estimate_tokens", minutes=minutes, tokens=round(usage.tokens, -3))
    return words.plain("outline.estimate", minutes=minutes, dollars=max(usage.cost, 0.01) if usage.cost else 0)


def pause_values(session: Session, pause: Pause, settings: Settings) -> dict[str, object]:
    """What fills the blanks of the wording `pause.<reason>`."""
    return {
        "service": Words(session.language).plain(f"service.{pause.service or 'model'}"),
        "setting": "TAVILY_API_KEY" if pause.service == "search" else settings.model_key_name,
        "dollars": settings.daily_budget if pause.reason == "daily_budget" else settings.session_budget,
        "tokens": settings.daily_tokens if pause.reason == "daily_budget" else settings.session_tokens,
        "session": session.id,
    }


def pause_text(session: Session, pause: Pause, settings: Settings) -> str:
    """For whoever runs Footnote, outside Slack: it names the settings to look at."""
    words, values = Words(session.language), pause_values(session, pause, settings) | {"detail": pause.detail}
    if pause.service == "search" and not settings.has_search:
        return words.plain("terminal.pause.no_search_key")
    if pause.reason in ("bad_setting", "outage"):
        values["setting"] = words.plain(f"terminal.settings.{pause.reason}.{pause.service}")
    return words.plain(f"terminal.pause.{pause.reason}", **values)


def marks(statement: Statement) -> list[str]:
    """The keys of the wording that must go with a statement wherever it is shown."""
    kinds = {"example": statement.example, "analysis": statement.inference, "disputed": statement.disputed}
    return [f"report.{kind}" for kind, applies in kinds.items() if applies]


def marked_text(statement: Statement, report: Report, words: Words) -> str:
    """The statement with its marks and the numbers of its sources."""
    sources = {report.passages[id].source for id in statement.passages}
    parts = [
        words.plain("report.plain_lead", lead=statement.lead, text=statement.text)
        if statement.lead
        else statement.text,
        *(words.plain(mark).strip("_") for mark in marks(statement)),
        "".join(f"[{source.number}]" for source in report.sources if source.id in sources),
    ]
    return " ".join(parts)


def shortfalls(report: Report, words: Words) -> Iterator[str]:
    if report.main_publisher:
        yield words.plain("report.main_publisher", name=report.main_publisher)
    unsure = doubts(report, words.language)
    yield from (words.plain("report.gap", text=text) for text in unsure[:DOUBTS_SHOWN])
    if len(unsure) > DOUBTS_SHOWN:
        yield words.plain("report.more_doubts", count=len(unsure) - DOUBTS_SHOWN)
    if report.short_of_length:
        yield words.plain("report.short_of_length")
    if report.cut_short:
        yield words.plain("report.cut_short")
    yield from missed_texts(report.left_out, words)
    for chapter in report.chapters:
        if chapter.gap:
            named = chapter.gap.model_copy(update={"subject": chapter.topic, "searched": []})
            yield words.plain("report.gap", text=gap_text(named, words.language))
    for gap in report.unanswered[:UNANSWERED_SHOWN]:
        yield words.plain("report.gap", text=gap_text(gap.model_copy(update={"searched": []}), words.language))
    if (more := len(report.unanswered) - UNANSWERED_SHOWN) > 0:
        yield words.plain("report.more_unanswered", count=more)


def follow_up_opening(follow_up: FollowUp) -> str:
    """The key of its wording."""
    if follow_up.report:
        return "follow_up.searched" if follow_up.searched else "follow_up.from_sources"
    if follow_up.web:
        return "follow_up.unanswered"
    return "follow_up.web_off" if only_rules_out_web(follow_up.question) else "follow_up.unanswered_without_web"


def follow_up_shortfalls(follow_up: FollowUp, words: Words) -> list[str]:
    """Those of one without an answer. An answer has its own."""
    return [] if follow_up.report else missed_texts(follow_up.left_out, words)


def missed_texts(left_out: list[LeftOut], words: Words) -> list[str]:
    """Whole sources and queries come before single pages. The files and the record name them all."""
    missed = sorted(filter(is_missed, left_out), key=lambda each: each.cause in ("unfetched", "page_cut"))
    return [words.plain("report.gap", text=left_out_text(each, words.language)) for each in missed[:MISSED_SHOWN]]


def _language(code: str, words: Words) -> str:
    return words.plain(f"language.{code}") if f"language.{code}" in CATALOGUE else code


def _length(session: Session, shape: Shape, report_language: str) -> str:
    words = Words(session.language)
    if not shape.size:
        return words.plain(f"length.{shape.length}")
    in_chinese = primary(report_language) == "zh"
    return words.plain("length.characters" if in_chinese else "length.words", size=shape.size)


def _deliverable(deliverable: Deliverable, words: Words) -> str:
    if not deliverable.rows:
        return deliverable.name
    return words.plain(
        "outline.deliverable", name=deliverable.name, rows=words.plain("separator").join(deliverable.rows)
    )
