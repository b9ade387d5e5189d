from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from pipeline.clients.retries import PassingFault, retry_after, with_retries
from pipeline.errors import ServiceDown


@pytest.fixture
def pauses_until_outage(monkeypatch):
    async def run(patience, fault):
        pauses = []

        async def sleep(seconds):
            pauses.append(seconds)

        async def attempt():
            raise fault

        with monkeypatch.context() as patch, pytest.raises(ServiceDown, match="outage"):
            patch.setattr("asyncio.sleep", sleep)
            await with_retries("model", patience, attempt)
        return pauses

    return run


@pytest.mark.parametrize("patience", [3, 300])
async def test_pauses_grow_and_add_up_to_the_patience(pauses_until_outage, patience):
    pauses = await pauses_until_outage(patience, PassingFault("Busy."))

    assert pauses[0] <= patience / 300 < patience / 10 <= pauses[-1] <= patience / 9
    assert patience <= sum(pauses) <= patience * 1.15


async def test_without_patience_nothing_is_sent_again(pauses_until_outage):
    assert await pauses_until_outage(0, PassingFault("Busy.")) == []


@pytest.mark.parametrize(("asked", "waited"), [(45, 45), (86_400, 300)])
async def test_the_wait_that_a_server_asks_for_is_kept_within_reason(pauses_until_outage, asked, waited):
    pauses = await pauses_until_outage(300, PassingFault("Too fast.", retry_after=asked))

    assert waited <= min(pauses) <= max(pauses) <= waited + 1


def test_retry_after_may_be_seconds_a_date_or_nonsense():
    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=100), usegmt=True)

    assert retry_after({"retry-after": "7"}) == 7
    assert retry_after({"retry-after": soon}) == pytest.approx(100, abs=10)
    assert retry_after({"retry-after": "later"}) == retry_after({}) == 0
