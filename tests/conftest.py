import gc
import json
import os
from functools import lru_cache

import pytest
from hypothesis import HealthCheck, settings
from sqlalchemy import Engine, event

from bot.sandbox import scripted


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


def pytest_collection_finish():
    # What is imported by now lives to the end, so no collection needs to walk it.
    gc.freeze()


@event.listens_for(Engine, "connect")
def wait_for_no_disk(connection, _):
    """Only a power cut could tell the difference. A bot that a test kills has its own process, and still waits."""
    if "sqlite" in type(connection).__module__:
        connection.cursor().execute("PRAGMA synchronous=OFF")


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
