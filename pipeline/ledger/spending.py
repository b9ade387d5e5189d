"""What a session has spent, and how much of that came before one of its runs."""

from pipeline.ledger.names import Place
from pipeline.ledger.once import Ledger, keep
from pipeline.values.usage import Usage, total


async def spent(ledger: Ledger) -> Usage:
    return total((await ledger.usage()).values())


async def spent_before(run: Place, ledger: Ledger) -> Usage:
    """It is stored when first asked for, so a run that is resumed still counts what its earlier attempts spent."""
    return await keep(ledger, (run / "usage").name, Usage, await spent(ledger))
