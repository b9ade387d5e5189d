"""DBOS: durable queues for turns, jobs and visits. Each workflow is one step, safe to run again from the start."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing
from datetime import UTC, datetime
from functools import partial

from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID

from bot.runtime.background import cancel_all
from bot.settings import Settings
from storage.retention import DAY
from storage.session import Session, Thread

VERSION = "1"
"""Fixed, so that an upgrade carries on the workflows of the release before. Keep their names and arguments."""
MAX_RECOVERIES = 20
HISTORY_DAYS = 3
_QUEUES = ("turns", "drafts", "research", "visits")
_UNDER_WAY = ["ENQUEUED", "PENDING"]

log = logging.getLogger(__name__)
_dbos_log = logging.getLogger("dbos")


class Engine:
    def __init__(self, settings: Settings, worker: str) -> None:
        self._settings = settings
        self._worker = worker
        self._steps: set[asyncio.Task[object]] = set()
        self._workflows: dict[asyncio.Task[object], str | None] = {}
        """The id of each workflow that this process is running."""
        self._maybe_stranded: set[str] = set()
        self._stopping = False

    @asynccontextmanager
    async def running(
        self,
        take_turn: Callable[[Thread], Awaitable[None]],
        attempt_job: Callable[[str, int], Awaitable[None]],
        make_visit: Callable[[str, int], Awaitable[None]],
    ) -> AsyncIterator[None]:
        """Leave this before closing anything that a step uses, or the step would fail for good."""
        DBOS(config=self._config())
        _dbos_log.disabled = False

        @DBOS.step(name="take_turn")
        async def turn_step(thread: str) -> None:
            await self._tracked(partial(take_turn, Thread.of(thread)), "turns")

        @DBOS.step(name="attempt_job")
        async def job_step(session: str, attempt: int) -> None:
            await self._tracked(partial(attempt_job, session, attempt), "drafts", "research")

        @DBOS.step(name="make_visit")
        async def visit_step(session: str, number: int) -> None:
            await self._tracked(partial(make_visit, session, number), "visits")

        @DBOS.workflow(name="turn", max_recovery_attempts=MAX_RECOVERIES)
        async def turn(thread: str) -> None:
            await self._begin_workflow()
            await turn_step(thread)

        @DBOS.workflow(name="job", max_recovery_attempts=MAX_RECOVERIES)
        async def job(session: str, attempt: int) -> None:
            await self._begin_workflow()
            await job_step(session, attempt)

        @DBOS.workflow(name="visit", max_recovery_attempts=MAX_RECOVERIES)
        async def visit(session: str, number: int) -> None:
            await self._begin_workflow()
            await visit_step(session, number)

        self._turn, self._job, self._visit = turn, job, visit
        try:
            DBOS.launch()
            for queue in _QUEUES:
                await DBOS.register_queue_async(
                    queue,
                    partition_concurrency=1,
                    global_concurrency=self._settings.max_runs if queue in ("research", "visits") else None,
                    # A sole worker wakes its queues whenever it enqueues, so it can poll less often.
                    polling_interval_sec=1 if self._settings.database_url else 3,
                    on_conflict="always_update",
                )
            _wake_queues()
            yield
        finally:
            await self._stop()

    async def enqueue_turn(self, thread: Thread) -> None:
        with SetEnqueueOptions(queue_partition_key=thread.key):
            await DBOS.enqueue_workflow_async("turns", self._turn, thread.key)
        DBOS.wake_queue("turns")

    async def enqueue_job(self, session: Session) -> None:
        """Enqueueing an attempt again does nothing. Preparing shares research's queue, so that they never overlap."""
        assert session.job
        queue = "research" if session.job.kind in ("prepare", "research", "check") else "drafts"
        with SetWorkflowID(_job_id(session)), SetEnqueueOptions(queue_partition_key=session.id):
            await DBOS.enqueue_workflow_async(queue, self._job, session.id, session.attempt)
        DBOS.wake_queue(queue)

    async def enqueue_visit(self, session: Session) -> None:
        """Enqueueing it again, from any worker, does nothing. Its own queue keeps it out of the way of jobs."""
        with SetWorkflowID(_visit_id(session)), SetEnqueueOptions(queue_partition_key=session.id):
            await DBOS.enqueue_workflow_async("visits", self._visit, session.id, session.next_visit)
        DBOS.wake_queue("visits")

    async def threads_with_turns(self) -> set[str | None]:
        turns = await DBOS.list_workflows_async(name="turn", status=_UNDER_WAY, load_input=False, load_output=False)
        return {turn.queue_partition_key for turn in turns}

    async def jobs_under_way(self, sessions: list[Session]) -> dict[str, bool]:
        """By session: whether its attempt is still queued or running. One that was never enqueued is absent."""
        return await _under_way({_job_id(session): session.id for session in sessions})

    async def visits_under_way(self, sessions: list[Session]) -> dict[str, bool]:
        return await _under_way({_visit_id(session): session.id for session in sessions})

    async def requeue_stranded(self) -> None:
        """DBOS takes a workflow for running, and keeps its place in the queue, if it could not write down its end."""
        absent = await _pending(self._worker) - set(self._workflows.values())
        # One that has only just been dequeued, or has only just ended, is absent too, but not twice in a row.
        stranded, self._maybe_stranded = absent & self._maybe_stranded, absent - self._maybe_stranded
        if stranded:
            log.warning("Queueing %d turns or jobs again that a fault of the database left stranded", len(stranded))
            await DBOS.resume_workflows_async(list(stranded))
            _wake_queues()

    async def take_over(self, worker: str) -> bool:
        """False if some of its work is left, since DBOS only logs a failure to recover a workflow."""
        await DBOS.recover_workflows_async([worker])
        return not await _pending(worker)

    async def forget_history(self) -> None:
        before = datetime.fromtimestamp(time.time() - HISTORY_DAYS * DAY, UTC).isoformat()
        while old := await DBOS.list_workflows_async(
            completed_before=before, limit=500, load_input=False, load_output=False
        ):
            await DBOS.delete_workflows_async([workflow.workflow_id for workflow in old])

    async def _stop(self) -> None:
        """DBOS records nothing of a cancelled step, so the next start runs it again."""
        self._stopping = True
        # DBOS would log an error for each workflow that the shutdown cancels.
        _dbos_log.disabled = True
        await cancel_all(self._steps)
        # DBOS waits for threads that need the event loop, and shuts down the loop's default executor, which is its own.
        loop, threads = asyncio.get_running_loop(), ThreadPoolExecutor()
        await loop.run_in_executor(threads, partial(DBOS.destroy, destroy_registry=True))
        loop.set_default_executor(threads)

    async def _begin_workflow(self) -> None:
        task, id = asyncio.current_task(), DBOS.workflow_id
        assert task
        # A workflow that was very slow to start may have been queued again, and must not run beside itself.
        earlier = [other for other, its_id in self._workflows.items() if its_id == id]
        self._workflows[task] = id
        task.add_done_callback(self._workflows.pop)
        if earlier:
            await asyncio.wait(earlier)

    async def _tracked(self, step: Callable[[], Awaitable[None]], *queues: str) -> None:
        if self._stopping:
            raise asyncio.CancelledError
        task = asyncio.current_task()
        assert task
        self._steps.add(task)
        task.add_done_callback(partial(self._ended, queues))
        await step()

    def _ended(self, queues: tuple[str, ...], task: asyncio.Task[object]) -> None:
        """A workflow's end may free its partition or a place in its queue, which need not wait for the next poll."""
        self._steps.discard(task)
        if not task.cancelled():
            _wake_queues(queues)

    def _config(self) -> DBOSConfig:
        if self._settings.database_url:
            url = self._settings.secret("database_url")
        else:
            path = self._settings.data_dir / "engine.db"
            with closing(sqlite3.connect(path)) as connection:
                connection.execute("PRAGMA journal_mode=WAL")
            url = f"sqlite:///{path}"
        return {
            "name": "footnote",
            "system_database_url": url,
            "application_version": VERSION,
            "executor_id": self._worker,
            "serializer": DBOSPortableJSONSerializer(),
            "sys_db_pool_size": 10,
            "log_level": "WARNING",
        }


async def _under_way(ids: dict[str, str]) -> dict[str, bool]:
    found = await DBOS.list_workflows_async(workflow_ids=list(ids), load_input=False, load_output=False) if ids else []
    return {ids[workflow.workflow_id]: workflow.status in _UNDER_WAY for workflow in found}


async def _pending(worker: str) -> set[str]:
    found = await DBOS.list_workflows_async(status="PENDING", executor_id=worker, load_input=False, load_output=False)
    return {workflow.workflow_id for workflow in found}


def _wake_queues(queues: tuple[str, ...] = _QUEUES) -> None:
    for queue in queues:
        DBOS.wake_queue(queue)


def _job_id(session: Session) -> str:
    return f"{session.id}-{session.attempt}"


def _visit_id(session: Session) -> str:
    return f"{session.id}-visit-{session.next_visit}"
