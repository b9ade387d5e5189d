"""Plays the requester through one thread, and prints the thread as it goes."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeVar

from bot.cli.output import result
from bot.sandbox.slack import BOT_USER, REQUESTER, File, Message, Thread
from bot.sandbox.slack.markup import as_read
from bot.sandbox.slack.surfaces import controls, texts
from storage import session
from storage.store import Store

T = TypeVar("T")


class Player:
    """It takes the first suggestion for each question, and approves the first outline."""

    def __init__(self, thread: Thread, store: Store) -> None:
        self._thread = thread
        self._store = store
        self._printed: dict[str, list[str]] = {}

    async def play(self, formats: Iterable[str]) -> list[File]:
        """The report in these formats, as Markdown and as the record. No files if the thread ends without one."""
        await self._until(lambda: self._thread.bot_messages)
        if not await self._store.sessions.in_thread(session.Thread(channel=self._thread.channel, ts=self._thread.ts)):
            return []
        message = self._thread.root
        while True:
            message = await self._until(partial(self._prompt_after, message))
            if "answer" in message.actions:
                await self._answer(message)
            elif "approve" in message.actions:
                await self._click(message, "approve")
            elif "download" in message.actions:
                return await self._download(message, formats)
            else:
                return []

    def _prompt_after(self, last: Message) -> Message | None:
        later = (message for message in self._thread.bot_messages if message.ts > last.ts)
        return next((message for message in later if set(message.actions) - {"stop"}), None)

    async def _answer(self, message: Message) -> None:
        for _, control in controls(message.body):
            if options := control.get("options"):
                _print(f"You pick: {as_read(options[0]['text'])}", "italic")
                await message.pick(options[0]["value"])
        await self._click(message, "answer")

    async def _click(self, message: Message, action: str) -> None:
        label = next(control["text"] for _, control in controls(message.body) if control["action_id"] == action)
        _print(f"You click: {as_read(label)}", "italic")
        await message.click(action)

    async def _download(self, message: Message, formats: Iterable[str]) -> list[File]:
        """Files arrive in order, those that come by themselves first. A PDF may be replaced, so none is awaited."""
        (menu,) = (control for _, control in controls(message.body) if control["action_id"] == "download")
        offered = {option["value"].split()[-1]: option["value"] for option in menu["options"]}
        # A message with no title is a quick answer, which comes without files.
        coming = formats if any(block["type"] == "header" for block in message.blocks) else ()
        for format in dict.fromkeys([*formats, "md", "json"]):
            if format not in coming:
                await message.pick(offered[format])
        await self._until(lambda: {"md", "json"} <= {file.name.rpartition(".")[2] for file in self._thread.files})
        return self._thread.files

    async def _until(self, look: Callable[[], T | None]) -> T:
        def print_and_look() -> T | None:
            for message in self._thread.timeline:
                self._print_news(message)
            return look()

        # A real model may think for minutes, and the bot has deadlines of its own.
        return await self._thread.until(print_and_look, within=None)

    def _print_news(self, message: Message) -> None:
        """Of an edit, only the lines of progress that have changed."""
        before, lines = self._printed.get(message.ts), list(_lines(message))
        self._printed[message.ts] = lines
        if before is None and lines:
            result("")
            result("Footnote" if message.from_bot else "You", "bold")
        elif message.history[0].actions != ["stop"]:
            return
        for line in lines:
            if before is None or line not in before:
                _print(line)


def _lines(message: Message) -> Iterator[str]:
    if not message.blocks:
        yield from message.text.splitlines()
    for block in message.blocks:
        if block["type"] == "table":
            yield from (" | ".join(map(as_read, row)) for row in block["rows"])
        elif block["type"] != "actions":
            yield from (line for text in texts(block) for line in as_read(text).splitlines())
        elif block["elements"][0]["type"] == "radio_buttons":
            yield from (f"( ) {as_read(option['text'])}" for option in block["elements"][0]["options"])
        else:
            yield " ".join(f"[{as_read(next(texts(control)))}]" for control in block["elements"])


def _print(line: str, style: str = "") -> None:
    result("│ " + line.replace(f"@{REQUESTER}", "@You").replace(f"@{BOT_USER}", "@Footnote"), style)
