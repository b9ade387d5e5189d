import asyncio

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine, text

from storage import tables
from storage.database import NewerSchema
from storage.store import open_store
from tests.postgres import postgres  # noqa: F401


def differences(url):
    engine = create_engine(url)
    with engine.connect() as connection:
        found = compare_metadata(MigrationContext.configure(connection), tables.metadata)
    engine.dispose()
    return found


async def test_migrations_give_the_declared_tables_on_sqlite(tmp_path):
    async with open_store(tmp_path / "100% 新"):
        assert differences(f"sqlite:///{tmp_path}/100%25 新/footnote.db") == []


async def test_migrations_give_the_declared_tables_on_postgresql(tmp_path, postgres):  # noqa: F811
    async with open_store(tmp_path, postgres.url):
        assert await asyncio.to_thread(differences, postgres.url.replace("://", "+psycopg://")) == []


async def test_database_of_a_later_release_is_refused(tmp_path):
    async with open_store(tmp_path) as store:
        await store.database.run(text("UPDATE alembic_version SET version_num = '9999'"))

    with pytest.raises(NewerSchema):
        async with open_store(tmp_path):
            pass
