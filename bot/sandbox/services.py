"""The stand-ins together, on one loopback port."""

import os
from pathlib import Path
from typing import Self

from aiohttp import web

from bot.sandbox.model import FAST_MODEL, REASONING_MODEL, Model
from bot.sandbox.samples import sample_pages
from bot.sandbox.slack import Slack
from bot.sandbox.stand_in import letting_clients_leave
from bot.sandbox.tavily import Tavily
from bot.sandbox.tavily.corpus import read_corpus
from bot.sandbox.wiki import Wiki
from bot.settings import SettingError

_HOST = "127.0.0.1"


class Services:
    """`async with Services() as services` serves until the block ends. Port 0 takes any free port."""

    def __init__(self, corpus: Path | None = None, port: int = 0) -> None:
        self.tavily = Tavily(read_corpus(corpus) if corpus else sample_pages())
        self.model = Model()
        self.slack = Slack()
        self.wiki = Wiki()
        self.url = ""
        self.app = web.Application(client_max_size=2**30, middlewares=[letting_clients_leave])
        """More routes can be added until the services start."""
        self.app.add_routes([*self.tavily.routes(), *self.model.routes(), *self.slack.routes(), *self.wiki.routes()])
        self._port = port
        # Calls that hang or are held would otherwise keep the server from closing.
        self._runner = web.AppRunner(self.app, access_log=None, shutdown_timeout=0.01)

    async def __aenter__(self) -> Self:
        await self._runner.setup()
        try:
            await web.TCPSite(self._runner, _HOST, self._port, backlog=1024).start()
        except OSError as error:
            await self.__aexit__()
            cause = os.strerror(error.errno or 0).lower()
            raise SettingError(
                f"--port {self._port} cannot be used: {cause}. Choose another, or leave it out."
            ) from None
        self.url = self.slack.workspace.url = f"http://{_HOST}:{self._runner.addresses[0][1]}"
        self.wiki.url = f"{self.url}/mcp"
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.slack.deliverer.close()
        await self._runner.cleanup()
        self.tavily.close()

    def environment(self) -> dict[str, str]:
        """The settings that point a Footnote process at the stand-ins."""
        return {
            "SLACK_BOT_TOKEN": self.slack.app.bot_token,
            "SLACK_APP_TOKEN": self.slack.app.app_token,
            "SLACK_SIGNING_SECRET": self.slack.app.signing_secret,
            "SLACK_API_URL": f"{self.url}/api/",
            "OPENAI_API_KEY": self.model.api_key,
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "FOOTNOTE_REASONING_MODEL": REASONING_MODEL,
            "FOOTNOTE_FAST_MODEL": FAST_MODEL,
            "TAVILY_API_KEY": self.tavily.api_key,
            "TAVILY_API_URL": self.url,
        }
