"""The way in for every event: it is stored first, and then its thread gets a turn."""

from dataclasses import dataclass

from bot.conversation.events import EVENT, Event
from bot.runtime.background import BackgroundTasks
from bot.runtime.engine import Engine
from storage.inbox import Inbox
from storage.session import Thread


@dataclass(frozen=True)
class EventQueue:
    inbox: Inbox
    engine: Engine
    background: BackgroundTasks

    async def put(self, thread: Thread, key: str, event: Event) -> bool:
        """False for an event that came before. If the process dies before the turn is enqueued, upkeep enqueues it."""
        if new := await self.inbox.add(thread, key, event.model_dump_json()):
            self.background.start(self.engine.enqueue_turn(thread))
        return new

    async def unhandled(self, thread: Thread) -> dict[str, Event]:
        return {key: EVENT.validate_json(data) for key, data in (await self.inbox.unhandled(thread)).items()}
