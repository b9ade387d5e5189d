import asyncio

import pytest

from pipeline.clients import pacing
from pipeline.clients.pacing import Pacer
from pipeline.errors import Interrupted
from pipeline.values.outline import Scope
from pipeline.values.usage import Usage
from tests.pipeline.clients.accounts import Accounts
from tests.pipeline.clients.asking import ask


class Requests:
    """Requests that stay in flight until they are ended."""

    def __init__(self, pacer):
        self.pacer, self.started, self.tasks, self._ends = pacer, [], [], []

    async def send(self, session, count=1):
        self.tasks += [asyncio.create_task(self._request(session)) for _ in range(count)]
        await self.settle()

    async def end(self, count=1):
        for _ in range(count):
            self._ends.pop(0).set()
            await self.settle()

    async def settle(self):
        for _ in range(5):
            await asyncio.sleep(0)

    async def _request(self, session):
        async with self.pacer.turn(session.meter, Usage()):
            self.started.append(session)
            self._ends.append(end := asyncio.Event())
            await end.wait()


async def test_a_new_session_finds_a_place_while_another_has_a_long_queue():
    requests, busy, new = Requests(Pacer(8, 1_000)), Accounts(), Accounts()

    await requests.send(busy, 50)
    await requests.send(new, 2)

    assert requests.started == [busy] * 7 + [new]


async def test_a_new_session_can_start_when_another_has_used_up_the_rate():
    requests, busy, new = Requests(Pacer(1_000, 100)), Accounts(), Accounts()

    await requests.send(busy, 200)
    await requests.end(95)
    await requests.send(new, 10)

    assert requests.started == [busy] * 95 + [new] * 3


async def test_sessions_take_turns():
    requests, first, second = Requests(Pacer(1, 1_000)), Accounts(), Accounts()

    await requests.send(first, 10)
    await requests.send(second, 10)
    await requests.end(5)

    assert requests.started[1:] == [first, second, first, second, first]


async def test_a_request_counts_against_the_rate_until_a_minute_after_it_ends(monkeypatch, accounts):
    monkeypatch.setattr(pacing, "MINUTE", 0.02)
    requests = Requests(Pacer(10, 2))

    await requests.send(accounts, 5)
    await asyncio.sleep(0.05)
    assert len(requests.started) == 2

    await requests.end(2)
    await asyncio.sleep(0.05)
    await requests.settle()
    assert len(requests.started) == 4


async def test_cancelled_and_refused_requests_use_up_nothing(accounts):
    requests, stopped = Requests(Pacer(1, 2)), Accounts()
    stopped.stopped = True

    await requests.send(accounts, 2)
    await requests.send(stopped)
    requests.tasks[1].cancel()
    await requests.end()
    await requests.send(accounts)

    assert isinstance(requests.tasks[2].exception(), Interrupted)
    assert requests.started == [accounts] * 2


async def test_after_stop_the_call_in_flight_is_kept_and_the_queue_is_not_sent(services, new_model, accounts):
    model, hold = new_model(concurrency=2), services.model.hold()
    asked = asyncio.gather(*(ask(model, accounts) for _ in range(6)), return_exceptions=True)
    await hold.reached(2)

    accounts.stopped = True
    hold.release()

    assert [type(outcome) for outcome in await asked] == [list] * 2 + [Interrupted] * 4
    assert len(services.model.calls) == accounts.used.model_calls == 2


@pytest.mark.parametrize("fault", [503, "spaces"])
async def test_after_stop_the_model_is_not_asked_again(services, new_model, accounts, fault):
    services.model.fail(fault)
    hold = services.model.hold()
    asked = asyncio.create_task(ask(new_model(), accounts))
    await hold.reached()

    accounts.stopped = True
    hold.release()

    with pytest.raises(Interrupted):
        await asked
    assert len(services.model.calls) == 1


async def test_after_stop_no_search_is_started_or_retried(services, new_search, accounts):
    services.tavily.fail(503)
    search, hold = new_search(concurrency=1), services.tavily.hold()
    searches = (search.search("queue", 5, Scope(), accounts.meter) for _ in range(3))
    searched = asyncio.gather(*searches, return_exceptions=True)
    await hold.reached()

    accounts.stopped = True
    hold.release()

    assert [type(outcome) for outcome in await searched] == [Interrupted] * 3
    assert len(services.tavily.calls) == 1
