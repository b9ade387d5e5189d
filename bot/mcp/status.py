"""Where a stored session stands, as the tools return it."""

from functools import partial

from bot.exports import latest_report
from bot.mcp.checks import check_result
from bot.mcp.reports import report_result
from bot.mcp.results import Part, Result, Spent
from bot.mcp.running import RunningSession
from bot.settings import Settings
from bot.wording import Words
from bot.wording.notices import pause_text
from pipeline.report.wording import counts_text
from pipeline.values.usage import total
from storage.accounts import Accounts
from storage.session import Session
from storage.store import Store


def is_over(session: Session) -> bool:
    """What a person asks of it later, in the terminal, is not the client's to go on with."""
    return bool(session.latest_result) or _ended_without_result(session)


async def result_of(session: Session, running: RunningSession | None, store: Store, settings: Settings) -> Result:
    words = Words(session.language)
    usage = total((await Accounts(store.database).by_stage(session.id)).values())
    dollars = None if usage.unpriced_tokens else round(usage.cost, 4)
    result = partial(Result, id=session.id, spent=Spent(tokens=usage.tokens, searches=usage.searches, dollars=dollars))
    if report := await latest_report(store, session):
        message = words.plain("mcp.reported", counts=counts_text(report.counts, words.language), session=session.id)
        return result(status="done", message=message, report=report_result(report, words))
    if session.checked:
        check = check_result(await store.checks.get(session.id, session.checked), words)
        return result(status="done", message=words.plain("mcp.checked", session=session.id), check=check)
    if _ended_without_result(session):
        web = not session.version or (await store.outlines.get(session.id, session.version)).scope.web
        return result(status="nothing_found", message=words.plain("mcp.nothing_found" if web else "mcp.web_off"))
    if (pause := session.pause) and (running is None or running.task.done()):
        wording = "mcp.at_cap" if pause.at_session_cap else "mcp.paused"
        message = words.plain(wording, why=pause_text(session, pause, settings), session=session.id)
        return result(status="paused", message=message)
    message = words.plain("mcp.queued" if running and running.queued else "mcp.working")
    return result(status="working", message=message, progress=await _parts(session, running, store))


def _ended_without_result(session: Session) -> bool:
    """A check can also end with no result, if a person drops it."""
    return session.found_nothing or session.status == "done"


async def _parts(session: Session, running: RunningSession | None, store: Store) -> list[Part]:
    topics = (await store.outlines.get(session.id, session.version)).sub_topics if session.version else []
    names = {topic.id: topic.topic for topic in topics}
    parts = running.progress.parts.values() if running else []
    return [Part(name=names.get(part.part, part.part), stage=part.stage, sources=part.sources) for part in parts]
