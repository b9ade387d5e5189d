"""Opens the store that the settings name, and says which setting is at fault if that fails."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from sqlalchemy.exc import DBAPIError

from bot.settings import SettingError, Settings
from storage.database import NewerSchema
from storage.store import Store, open_store


@asynccontextmanager
async def store_of(settings: Settings) -> AsyncIterator[Store]:
    url = settings.secret("database_url") if settings.database_url else None
    name = "FOOTNOTE_DATABASE_URL" if url else "FOOTNOTE_DATA_DIR"
    async with AsyncExitStack() as stack:
        try:
            store = await stack.enter_async_context(open_store(settings.data_dir, url))
        except NewerSchema:
            raise SettingError(f"The database at {name} was written by a later release. Upgrade Footnote.") from None
        except (DBAPIError, OSError, ValueError) as error:
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            cause = "the address cannot be read" if isinstance(error, ValueError) else cause
            raise SettingError(f"The database at {name} cannot be opened: {cause}") from None
        yield store
