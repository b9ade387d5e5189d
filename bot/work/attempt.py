"""One attempt at a session's job. However it ends, the session hears of it as an event."""

import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

from bot.conversation.events import Drafted, Finished, Halted, Outcome, Reported, Unread, finished_key
from bot.work.checks import do_check
from bot.work.connected.access import SourceAccess
from bot.work.estimates import RUNS_READ, corrected, measured
from bot.work.jobs import do_job
from bot.work.links import scope_for_links
from bot.work.materials import Discussion, Download, Material, left_out, read_files, read_links
from bot.work.progress import ProgressReporter
from pipeline.clients.model.client import Model
from pipeline.clients.search.client import Search
from pipeline.context import Context
from pipeline.errors import RequestFailed, ServiceDown
from pipeline.ledger.names import discussion_name
from pipeline.values.outline import Scope, Steer
from pipeline.values.value import digest
from storage.budget import Budget, CallRefused
from storage.database import is_outage
from storage.ledger import StoredLedger
from storage.retention import clear_if_deleted
from storage.session import Attachment, Job, Pause, Session
from storage.store import Store

Emit = Callable[[str, Finished | Unread], Awaitable[object]]
"""Takes an event, under a key that is the same when the attempt is run again."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Attempts:
    store: Store
    model: Model
    search: Search
    budget: Budget
    download: Download
    discussion: Callable[[Session], Awaitable[Discussion]]
    excluded_sites: tuple[str, ...]
    sources: SourceAccess

    async def run(self, session: Session, progress: ProgressReporter, emit: Emit) -> None:
        job = session.job
        assert job
        log.info("Attempt %d begins: %s", session.attempt, job.kind)
        try:
            finished = await self._work(job, session, progress, emit)
        except Exception as error:
            finished = Finished(attempt=session.attempt, outcome=Halted(pause=pause_for(error)))
        log.info("Attempt %d ends: %s", session.attempt, finished.outcome.type if finished else "prepared")
        # Nobody waits for preparing. If it failed, research repeats the work and reports the failure then.
        if finished and job.kind != "prepare":
            await emit(finished_key(session), finished)
        await clear_if_deleted(self.store.database, session)

    async def read_ahead(self, session: Session, files: list[Attachment], emit: Emit) -> None:
        """Reads files as they arrive. The next job may be long in coming, and it finds them in the ledger."""
        ledger = await StoredLedger.open(self.store.database, session, self.budget)
        for file, material in zip(files, await read_files(files, self.download, ledger), strict=True):
            if material.unread:
                await emit(
                    _unread_key(session, file, material.unread),
                    material.unread.model_copy(update={"ahead_of_job": file.id}),
                )
        await clear_if_deleted(self.store.database, session)

    async def _work(self, job: Job, session: Session, progress: ProgressReporter, emit: Emit) -> Finished | None:
        ledger = await StoredLedger.open(self.store.database, session, self.budget)
        started, spent_before = time.monotonic(), ledger.spent
        request, before = session.request, Discussion()
        # What came before a check may be the text that was checked, which must not pass for somebody's wishes.
        if job.kind in ("clarify", "plan_quickly") and not session.began_with_check:
            before = await ledger.once(discussion_name(), Discussion, lambda: self.discussion(session))
            request = request.model_copy(update={"discussion": before.text})
        offered = {attachment.id for attachment in job.attachments}
        attachments = [
            *job.attachments,
            *(attachment for attachment in before.attachments if attachment.id not in offered),
        ]

        async def steering() -> list[Steer]:
            now = await self.store.sessions.get(session.id)
            return now.steering_in_force if now else []

        ctx = Context(
            self.model,
            self.search,
            ledger,
            today=datetime.now(UTC).date(),
            progress=progress.update,
            steering=steering,
            excluded_sites=list(self.excluded_sites),
            past_steering=session.past_steering,
        )
        async with self.sources.opened(session) as connected, progress.reporting(lambda: ledger.spent):
            ctx = replace(ctx, connected=connected)
            read = await self._read(attachments, ctx, partial(scope_for_links, job, request, session, self.store))
            unread = []
            for attachment, material in read.items():
                if material.unread:
                    unread.append(attachment.id)
                    await emit(_unread_key(session, attachment, material.unread), material.unread)
            ctx = _offering(list(read.values()), ctx)
            if session.check:
                outcome: Outcome | None = await do_check(session.check, session.language, self.download, ctx)
            else:
                outcome = await do_job(job, request, session, self.store, ctx)
        # A quick answer shows no estimate, and takes too short a way to say anything about the others.
        if isinstance(outcome, Drafted) and job.kind != "plan_quickly":
            outcome = corrected(outcome, await self.store.ratios.latest(RUNS_READ), self.model.names, ledger.spent)
        elif isinstance(outcome, Reported) and session.baseline:
            ratios = measured(outcome.report, session.baseline, spent_before, time.monotonic() - started)
            outcome = Reported(report=outcome.report, ratios=ratios)
        if outcome is None:
            return None
        return Finished(
            attempt=session.attempt, outcome=outcome, found=before.attachments, withheld=before.withheld, unread=unread
        )

    async def _read(
        self, attachments: list[Attachment], ctx: Context, scope: Callable[[Context], Awaitable[Scope]]
    ) -> dict[Attachment, Material]:
        """Files come first, because words such as "only the attached file" decide whether links may be read."""
        files, links = ([it for it in attachments if it.kind == kind] for kind in ("file", "link"))
        materials = await read_files(files, self.download, ctx.ledger)
        materials += await read_links(links, self.search, ctx.ledger, partial(scope, _offering(materials, ctx)))
        read = dict(zip([*files, *links], materials, strict=True))
        return {attachment: read[attachment] for attachment in attachments}


def _offering(materials: list[Material], ctx: Context) -> Context:
    return replace(ctx, materials=[each.page for each in materials if each.page], left_out=left_out(materials))


def _unread_key(session: Session, attachment: Attachment, unread: Unread) -> str:
    """People are told once for each time that they offered it."""
    key = f"{session.id}/unread/{digest(attachment.id)}" + ("/no-web" if unread.cause == "no_web" else "")
    return f"{key}/{attachment.resent}" if attachment.resent else key


def pause_for(error: Exception) -> Pause:
    match error:
        case CallRefused():
            return Pause(reason=error.reason)
        case ServiceDown():
            log.warning("The %s service is down (%s): %s", error.service, error.cause, error.detail)
            return Pause(reason=error.cause, service=error.service, detail=error.detail)
        case RequestFailed():
            return Pause(reason="refused", detail=str(error))
    log.error("The attempt failed", exc_info=error)
    return Pause(reason="storage" if is_outage(error) else "error")
