"""A watch's visit, as a call to the pipeline. However it ends, the session hears of it as an event."""

import logging
from datetime import UTC, datetime

from bot.conversation.events import Prospect, Visited
from bot.runtime import clock
from bot.work.attempt import Attempts, pause_for
from pipeline.context import Context
from pipeline.sources.wishes import may_limit_sources, names_web, rules_out_web
from pipeline.stages.in_use import known_scope
from pipeline.values.outline import Outline
from pipeline.watch import usual_cost, visit
from storage.ledger import StoredLedger
from storage.session import Session
from storage.visit_ledger import VisitLedger

log = logging.getLogger(__name__)


async def prospect_of(session: Session, words: str, zone: str, attempts: Attempts) -> Prospect:
    outline = await _outline(session, attempts)
    report = await attempts.store.reports.get(session.id, session.reported_version)
    # A doubt goes against the web. The confirmation says which it is.
    web = outline.scope.web and not (rules_out_web(words) or may_limit_sources(words))
    if session.watch and not session.watch.terms.web:
        web = web and names_web(words)  # Another schedule alone does not bring it back.
    return Prospect(
        zone=zone,
        web=web,
        cost=usual_cost(report, attempts.model, attempts.search, web=web),
        has_sources=web or bool(outline.connections(outline.scope)),
    )


async def make_visit(session: Session, attempts: Attempts) -> Visited:
    store, number = attempts.store, session.next_visit
    assert session.watch and session.brief
    log.info("Visit %d begins", number)
    web = session.watch.terms.web
    try:
        outline = await _outline(session, attempts)
        web = web and outline.scope.web
        report = await store.reports.get(session.id, session.reported_version)
        earlier = await store.visits.all(session.id)
        async with attempts.sources.opened(session) as connected:
            # Having read nothing must not pass for "no change".
            if not web and connected.keys().isdisjoint(outline.connections(outline.scope)):
                log.info("Visit %d ends: no source", number)
                return Visited(number=number, failure="no_sources", web=web)
            ctx = Context(
                attempts.model,
                attempts.search,
                await VisitLedger.open(store.database, session, attempts.budget),
                today=datetime.fromtimestamp(clock.now(), UTC).date(),
                excluded_sites=list(attempts.excluded_sites),
                connected=connected,
            )
            made = await visit(number, session.brief, outline, report, earlier, ctx, web=web)
    except Exception as error:
        reason = pause_for(error).reason
        log.info("Visit %d ends: %s", number, reason)
        return Visited(number=number, failure=reason, web=web)
    log.info("Visit %d ends: %d changes", number, len(made.changes))
    return Visited(number=number, visit=made, web=web)


async def _outline(session: Session, attempts: Attempts) -> Outline:
    """The report's, less any source that people have turned off since, even for a version that has no report yet."""
    outlines = attempts.store.outlines
    outline = await outlines.get(session.id, session.reported_version)
    ledger = await StoredLedger.open(attempts.store.database, session, attempts.budget)
    steering = [*session.past_steering, *session.steering_in_force]
    scope = await known_scope(outline, steering, ledger)
    if session.version != session.reported_version:
        later = await known_scope(await outlines.get(session.id, session.version), steering, ledger)
        without = list(dict.fromkeys([*scope.without, *later.without]))
        scope = scope.model_copy(update={"web": scope.web and later.web, "without": without})
    return outline.model_copy(update={"scope": scope})
