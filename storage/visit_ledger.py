"""The ledger of a watch's visit. It shares the session's entries, and has a budget of its own."""

from contextlib import AbstractAsyncContextManager
from typing import Self

from pipeline.ledger.names import visit_run
from pipeline.ledger.once import keep
from pipeline.values.usage import Stage, Usage
from storage.accounts import Accounts
from storage.budget import Budget
from storage.database import Database
from storage.ledger import StoredLedger
from storage.session import Session
from storage.sessions import Sessions


class VisitLedger(StoredLedger):
    """All its calls go on the bill of the stage "watch", which the session's own budget leaves out."""

    @classmethod
    async def open(cls, database: Database, session: Session, budget: Budget) -> Self:
        unraised = session.model_copy(update={"allowance": 1})
        ledger = await super().open(database, unraised, Budget(budget.visit, budget.day))
        by_all_visits = (await Accounts(database).by_stage(session.id)).get("watch", Usage())
        by_earlier = await keep(ledger, (visit_run(session.next_visit) / "watch").name, Usage, by_all_visits)
        ledger.spent = by_all_visits - by_earlier
        return ledger

    def paying(self, stage: Stage, expected: Usage) -> AbstractAsyncContextManager[None]:  # type: ignore[override]
        return super().paying("watch", expected)

    async def record(self, stage: Stage, usage: Usage) -> None:
        await super().record("watch", usage)

    async def usage(self) -> dict[Stage, Usage]:
        return {"watch": self.spent}

    async def _may_spend(self) -> bool:
        now = await Sessions(self._database).get(self._session.id)
        return now is not None and now.next_visit == self._session.next_visit
