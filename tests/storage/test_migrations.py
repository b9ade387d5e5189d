"""Sessions that the first schema holds get what later ones store."""

import json

import pytest
from alembic import command, config
from sqlalchemy import create_engine, insert

from storage import tables
from storage.store import open_store
from tests.postgres import postgres  # noqa: F401

STEERING = [
    {"id": "1700000002.000100", "text": "only a.example"},
    {"id": "1700000004.000100", "text": "只用 b.example"},
]
OUTLINES = {"outline-1": "1700000001.000100", "outline-7": "1700000003.000100"}
SESSIONS = {
    "second run": ("C1", "researching", OUTLINES),
    "first run": ("C1", "researching", {"outline-1": OUTLINES["outline-1"]}),
    "quick": ("C1", "researching", {}),
    "finished": ("C1", "done", {"outline-1": OUTLINES["outline-1"]}),
    "terminal": ("", "outlining", {}),
}


def store_first_schema(url):
    engine = create_engine(url)
    with engine.begin() as connection:
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", "storage:migrations")
        command.upgrade(settings, "0001")
        for id, (channel, state, outlines) in SESSIONS.items():
            data = {"id": id, "thread": {"channel": channel, "ts": id}, "asked_at": id, "requester": "U1"}
            data |= {"language": "en", "request": {"question": "Why?", "asked_on": "2026-12-01"}}
            data |= {"state": state, "steering": STEERING}
            row = {"id": id, "thread": f"{channel}/{id}", "requester": "U1", "state": state, "data": json.dumps(data)}
            times = {"created_at": 1, "updated_at": 1}
            connection.execute(insert(tables.sessions).values(**row, **times, working=True, attempt=1, revision=1))
            for key, ts in outlines.items():
                posted = {"thread": row["thread"], "key": key, "data": "{}", "ts": ts, "due_since": 1}
                connection.execute(insert(tables.outbox).values(posted))
    engine.dispose()


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    server = request.getfixturevalue("postgres").url if request.param == "postgresql" else None
    store_first_schema(server.replace("://", "+psycopg://") if server else f"sqlite:///{tmp_path}/footnote.db")
    return server


async def test_stored_sessions_get_their_origin_and_only_their_own_runs_steering(url, tmp_path):
    async with open_store(tmp_path, url) as store:
        sessions = {id: await store.sessions.get(id) for id in SESSIONS}
        in_slack = {session.id for session in await store.sessions.working()}

    assert {id: [steer.text for steer in it.steering_in_force] for id, it in sessions.items()} == {
        "second run": ["只用 b.example"],
        "first run": ["only a.example", "只用 b.example"],
        "quick": ["only a.example", "只用 b.example"],
        "finished": [],
        "terminal": [],
    }
    assert all(len(session.steering) == 2 for session in sessions.values())
    assert in_slack == {id for id, it in sessions.items() if it.origin == "slack"} == SESSIONS.keys() - {"terminal"}
