import gc
import json
import os
from functools import lru_cache

import pytest
from hypothesis import HealthCheck, settings
from sqlalchemy import Engine, event

from bot.sandbox import scripted
from tests.logs import no_fault_is_only_logged  # noqa: F401


def pytest_configure():
    # No test uses TLS, and each new client would load all of the system's certificates.
    os.environ.pop("SSL_CERT_FILE", None)
    os.environ["SSL_CERT_DIR"] = os.devnull
    # The SDKs' thousands of classes make each collection slow.
    gc.set_threshold(50_000)
    # Every property test is seeded, and none is timed.
    settings.register_profile(
        "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
    )
    settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    # These mostly wait for real heartbeats and restarts. At the end, nothing would be left to run meanwhile.
    items.sort(key=lambda item: item.path.parent.name != "runtime")


def pytest_collection_finish():
    # What is imported by now lives to the end, so no collection needs to walk it.
    gc.freeze()


@event.listens_for(Engine, "connect")
def wait_for_no_disk(connection, _):
    """Only a power cut could tell the difference. A bot that a test kills has its own process, and still waits."""
    if "sqlite" in type(connection).__module__:
        connection.cursor().execute("PRAGMA synchronous=OFF")


@pytest.fixture(scope="session", autouse=True)
def statements_compiled_once():
    """Each start of the bot would compile the same hundred statements. SQLAlchemy keeps them by engine and dialect."""
    first = {}

    class SharingEngine(Engine):
        def __init__(self, pool, dialect, url, **options):
            super().__init__(pool, dialect, url, **options)
            if dialect.name == "sqlite":
                # The store sets up its dialect for autocommit, and DBOS does not.
                alike = first.setdefault(dialect.skip_autocommit_rollback, self)
                self.dialect, self._compiled_cache = alike.dialect, alike._compiled_cache

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sqlalchemy.engine.base.Engine", SharingEngine)
        yield


@pytest.fixture(scope="session", autouse=True)
def scripted_replies_derived_once():
    """Many tests send the same prompts. Each call still goes through the SDK and the stand-in's server."""
    reply = scripted.reply

    @lru_cache(maxsize=5_000)
    def derived(prompt, flawed):
        return reply(json.loads(prompt), flawed)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scripted, "reply", lambda messages, flawed=False: derived(json.dumps(messages), flawed))
        yield
