import logging
import traceback

import pytest

from pipeline.clients.model.config import ModelConfig
from pipeline.clients.model.providers import DEEPSEEK, UNKNOWN
from pipeline.clients.search.config import SearchConfig
from pipeline.errors import RequestFailed, ServiceDown
from pipeline.values.outline import Scope
from tests.pipeline.clients.asking import ask, completion, error

KEY = "Zq7x-Wv9k-Jm3y-Xp5z"
AMBIENT = [
    *(f"OPENAI_{name}" for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "BASE_URL")),
    *(f"TAVILY_{name}" for name in ("API_KEY", "PROJECT", "ORG_ID", "HTTP_PROXY")),
]


@pytest.fixture
def shown(caplog):
    """The parts of the key that an error, its traceback or any log line shows."""
    caplog.set_level(logging.DEBUG)

    def find(failure):
        text = caplog.text + repr(failure.value) + "".join(traceback.format_exception(failure.value))
        return [part for part in KEY.split("-") if part in text]

    return find


@pytest.fixture
def ambient(monkeypatch):
    for name in AMBIENT:
        monkeypatch.setenv(name, "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Key: ambient\nauthorization: Bearer ambient")


@pytest.mark.parametrize("dialect", ["openai", "deepseek"])
async def test_the_end_of_a_wrong_key_is_not_passed_on(services, new_model, accounts, shown, dialect):
    services.model.dialect = dialect

    with pytest.raises(ServiceDown, match="bad_key") as failure:
        await ask(new_model(api_key=KEY), accounts)

    assert shown(failure) == []


@pytest.mark.parametrize("status", [200, 400, 402, 403, 429])
async def test_a_key_that_a_model_server_echoes_is_not_passed_on(canned, new_model, accounts, shown, status):
    canned.replies = [error(status, f"Trouble with {KEY}, 密钥{KEY[:6]}***{KEY[-4:]}")]

    with pytest.raises((ServiceDown, RequestFailed), match="Trouble with") as failure:
        await ask(new_model(base_url=canned.url, api_key=KEY, patience=0.01), accounts)

    assert shown(failure) == []


@pytest.mark.parametrize("status", [400, 401, 432, 500])
async def test_a_key_that_tavily_echoes_is_not_passed_on(canned, new_search, accounts, shown, status):
    canned.replies = [(status, {"detail": {"error": f"Trouble with ****{KEY[-4:]}"}})]

    with pytest.raises((ServiceDown, RequestFailed), match="Trouble with") as failure:
        await new_search(base_url=canned.url, api_key=KEY, patience=0.01).search("queue", 5, Scope(), accounts.meter)

    assert shown(failure) == []


@pytest.mark.parametrize("key", [f"{KEY}\n", f"“{KEY}”"])
async def test_a_key_that_no_header_can_hold_is_a_bad_key(new_model, new_search, accounts, shown, key):
    with pytest.raises(ServiceDown, match="model: bad_key") as model_failure:
        await ask(new_model(api_key=key), accounts)
    with pytest.raises(ServiceDown, match="search: bad_key") as search_failure:
        await new_search(api_key=key).search("queue", 5, Scope(), accounts.meter)

    assert shown(model_failure) == shown(search_failure) == []


def test_a_printed_configuration_holds_no_key():
    assert KEY not in f"{ModelConfig('', KEY, 'r', 'f')} {SearchConfig(KEY)}"


@pytest.mark.parametrize(("key", "provider"), [(KEY, DEEPSEEK), (KEY, UNKNOWN), ("", UNKNOWN)])
async def test_a_model_server_gets_its_key_and_nothing_from_the_environment(
    ambient, canned, new_model, accounts, key, provider
):
    canned.replies = [completion()]

    await ask(new_model(base_url=canned.url, api_key=key, provider=provider), accounts)

    assert canned.headers[0].getall("Authorization") == [f"Bearer {key or 'none'}"]
    assert "ambient" not in str(canned.headers)


async def test_tavily_gets_its_key_and_nothing_from_the_environment(ambient, canned, new_search, accounts):
    canned.replies = [(200, {"results": []})]

    await new_search(base_url=canned.url, api_key=KEY).search("queue", 5, Scope(), accounts.meter)

    assert canned.headers[0].getall("Authorization") == [f"Bearer {KEY}"]
    assert "ambient" not in str(canned.headers)


async def test_an_empty_key_does_not_select_keyless_search(ambient, services, new_search, accounts):
    with pytest.raises(ServiceDown, match="bad_key"):
        await new_search(api_key="").search("queue", 5, Scope(), accounts.meter)

    assert not services.tavily.calls
