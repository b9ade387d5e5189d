"""The three modes of `footnote sandbox`. Each raises `SettingError` for a fault that a person can mend."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from urllib.request import getproxies

from bot.cli.exits import fail
from bot.cli.output import note, result
from bot.cli.sandbox.player import Player
from bot.logs import configure_logs
from bot.sandbox import scripted
from bot.sandbox.choice import ServiceChoice
from bot.sandbox.page import add_page
from bot.sandbox.samples.later import change_for_each_watch
from bot.sandbox.services import Services
from bot.sandbox.slack import File
from bot.settings import SettingError, load_settings
from bot.slack.running import running
from storage.store import Store

MODEL_SECONDS = 0.6
"""In the browser the scripted model takes this long over a call, so that there is progress to watch."""


async def browse(port: int | None, corpus: Path | None) -> None:
    """Serves the page until cancelled."""
    choice, services = ServiceChoice(load_settings(), corpus), Services(corpus, port or 0)
    services.model.delay = MODEL_SECONDS
    add_page(services, choice.banner, choice.examples)
    async with services, _bot(choice, services):
        note(choice.banner)
        result(f"Open {services.url} in a browser.", "bold")
        note("Ctrl-C stops the sandbox, which then forgets its threads and files.")
        await (asyncio.Future() if corpus else change_for_each_watch(services.slack, services.tavily))


async def play(question: str, corpus: Path | None, out: Path | None) -> None:
    choice, services = ServiceChoice(load_settings(), corpus), Services(corpus)
    with _folder(out or Path(time.strftime("footnote-report-%Y%m%d-%H%M%S"))) as folder:
        async with services, _bot(choice, services) as store:
            note(choice.banner)
            files = await Player(await services.slack.mention(question), store).play(choice.own.formats)
        if not files:
            fail("The thread ended without a report.")
        result("")
        for file in files:
            _save(file, folder)


async def services_only(port: int | None, corpus: Path | None) -> None:
    """Serves the stand-ins until cancelled. Standard output is in the form of a `.env` file."""
    async with Services(corpus, port or 0) as services:
        note(f"The stand-ins are at {services.url} until Ctrl-C. These settings point Footnote at them:")
        with TemporaryDirectory(prefix="footnote-sandbox-") as folder:
            wiki = {} if corpus else {"FOOTNOTE_SOURCES": str(services.wiki.sources_file(Path(folder)))}
            for name, value in (wiki | services.environment()).items():
                result(f"{name}={value}")
            await asyncio.Future()


@asynccontextmanager
async def _bot(choice: ServiceChoice, services: Services) -> AsyncIterator[Store]:
    # The SDKs would send their calls to the stand-ins through a proxy that is set for the internet.
    if proxies := getproxies():
        os.environ["no_proxy"] = f"127.0.0.1,{proxies.get('no', '')}"
    services.model.reply = partial(scripted.reply, flawed=True)
    with TemporaryDirectory(prefix="footnote-sandbox-") as folder:
        settings = choice.settings(services, Path(folder))
        configure_logs(settings, None if "log_level" in choice.own.model_fields_set else "warning")
        async with running(settings) as store:
            await services.slack.wait_for_connections()
            yield store


@contextmanager
def _folder(path: Path) -> Iterator[Path]:
    """Made before anything is paid for, and taken away again if it stays empty."""
    try:
        is_new = not path.exists()
        path.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=path).close()
    except OSError as error:
        raise SettingError(f"Cannot save files in {path}: {error.strerror}. Name a folder with --out.") from None
    try:
        yield path
    finally:
        if is_new and not any(path.iterdir()):
            path.rmdir()


def _save(file: File, folder: Path) -> None:
    """Under the names that `footnote ask` gives."""
    path = folder / (file.name if file.name == "research.json" else f"report{Path(file.name).suffix}")
    try:
        path.write_bytes(file.content)
    except OSError as error:
        raise SettingError(f"Cannot save {path}: {error.strerror}.") from None
    result(f"Saved {path}")
