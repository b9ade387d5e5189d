import json
import ssl
from contextlib import AsyncExitStack
from types import SimpleNamespace

import pytest
from aiohttp import web

from bot.sandbox.model import FAST_MODEL, REASONING_MODEL
from bot.sandbox.services import Services
from pipeline.clients.model.client import Model
from pipeline.clients.model.config import ModelConfig
from pipeline.clients.model.providers import DEEPSEEK
from pipeline.clients.search.client import Search
from pipeline.clients.search.config import SearchConfig
from tests.pipeline.clients.accounts import Accounts
from tests.pipeline.clients.asking import PROFILES


@pytest.fixture(autouse=True)
def no_certificates(monkeypatch):
    """Loading them takes longer than most of these tests, and loopback is plain HTTP."""
    monkeypatch.setattr(ssl.SSLContext, "load_verify_locations", lambda *_, **__: None)


@pytest.fixture
def accounts():
    return Accounts()


@pytest.fixture
def canned():
    """Replies that the stand-ins never give, served in turn under `url`. The last one repeats."""
    server = SimpleNamespace(url="", replies=[], headers=[], bodies=[])

    async def handle(request):
        server.headers.append(request.headers)
        server.bodies.append(await request.json())
        status, body = server.replies.pop(0) if server.replies[1:] else server.replies[0]
        return web.Response(status=status, text=body if isinstance(body, str) else json.dumps(body))

    server.handle = handle
    return server


@pytest.fixture
async def services(canned):
    services = Services()
    services.app.router.add_post("/canned/{path:.*}", canned.handle)
    services.model.reply = lambda messages: '{"colours": ["red"]}'
    async with services:
        canned.url = f"{services.url}/canned"
        yield services


@pytest.fixture
async def clients():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def new_model(services, clients):
    def build(**settings):
        defaults = {
            "base_url": f"{services.url}/v1",
            "api_key": services.model.api_key,
            "reasoning_model": REASONING_MODEL,
            "fast_model": FAST_MODEL,
            "patience": 0.1,
        }
        model = Model(ModelConfig(**defaults | settings))
        clients.push_async_callback(model.close)
        return model

    return build


@pytest.fixture
def deepseek(services, new_model):
    services.model.dialect = "deepseek"
    return new_model(provider=DEEPSEEK, reasoning_model="deepseek-v4-pro", fast_model="deepseek-flash")


@pytest.fixture
def model_of(services, new_model):
    """A client with a provider's profile, and the stand-in playing that provider."""

    def build(dialect, **settings):
        services.model.dialect = dialect
        return new_model(**{"provider": PROFILES[dialect]} | settings)

    return build


@pytest.fixture
def new_search(services, clients):
    def build(**settings):
        defaults = {"base_url": services.url, "api_key": services.tavily.api_key, "patience": 0.1}
        search = Search(SearchConfig(**defaults | settings))
        clients.push_async_callback(search.close)
        return search

    return build
