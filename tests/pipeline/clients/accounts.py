"""A ledger that keeps only accounts, which is all that a client asks of one."""

from contextlib import asynccontextmanager

from pipeline.errors import Interrupted
from pipeline.ledger.once import Meter
from pipeline.values.usage import total


class Accounts:
    def __init__(self):
        self.meter = Meter(self, "rate")
        self.stopped = False
        self.expected = []
        self.recorded = []

    @property
    def used(self):
        return total(self.recorded)

    @asynccontextmanager
    async def paying(self, stage, expected):
        if self.stopped:
            raise Interrupted
        self.expected.append(expected)
        yield

    async def record(self, stage, usage):
        self.recorded.append(usage)
