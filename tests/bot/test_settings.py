import re
from pathlib import Path

import pytest

from bot.settings import SettingError, Settings, load_settings, variable


def test_deepseeks_key_is_enough():
    model = load_settings({"DEEPSEEK_API_KEY": "sk-deep"}).model()

    assert (model.reasoning_model, model.fast_model, model.api_key) == ("deepseek-v4-pro", "deepseek-flash", "sk-deep")
    assert model.base_url.startswith("https://api.deepseek.com") and model.price_for("fast")


@pytest.mark.parametrize(
    ("given", "host", "key"),
    [
        ({"DEEPSEEK_API_KEY": "deep", "OPENAI_API_KEY": "open"}, "api.deepseek.com", "deep"),
        ({"DEEPSEEK_API_KEY": "deep", "OPENAI_BASE_URL": "http://127.0.0.1:1/v1"}, "127.0.0.1", ""),
        ({"DEEPSEEK_API_KEY": "deep", "OPENAI_BASE_URL": "https://api.deepseek.com.example"}, "example", ""),
        ({"OPENAI_API_KEY": "open"}, "api.openai.com", "open"),
    ],
)
def test_key_goes_only_to_its_own_provider(given, host, key):
    model = load_settings(given | {"FOOTNOTE_REASONING_MODEL": "m"}).model()

    assert host in model.base_url and model.api_key == key


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TAVILY_API_KEY", "tvly-secret value"),
        ("OPENAI_BASE_URL", "localhost:8080"),
        ("FOOTNOTE_DATABASE_URL", "mysql://user:secret@host/db"),
        ("FOOTNOTE_CHANNELS", "#general"),
        ("FOOTNOTE_FORMATS", "pdf,epub"),
        ("FOOTNOTE_SESSION_BUDGET", "nan"),
        ("FOOTNOTE_REASONING_PRICE", "1"),
        ("FOOTNOTE_MAX_RUNS", "0"),
        ("FOOTNOTE_REASONING_EFFORT", "hard"),
    ],
)
def test_bad_setting_is_named_in_one_line_without_its_value(name, value):
    with pytest.raises(SettingError, match=f"^{name} is not valid: [^\n]+$") as raised:
        load_settings({name: value})

    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("address", "provider"),
    [
        ("https://API.openai.com:443/v1/", "OpenAI"),
        ("https://acme.openai.azure.com/openai/v1/", "Azure"),
        ("https://api.anthropic.com/v1/", "Anthropic"),
        ("https://generativelanguage.googleapis.com/v1beta/openai/", "Gemini"),
        ("https://openrouter.ai/api/v1", "OpenRouter"),
        ("https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "DashScope"),
        ("https://api.moonshot.cn/v1", "Moonshot"),
        ("https://api.deepseek.com/v1", "DeepSeek"),
        ("https://gateway.example/api.openai.com/v1", "an unlisted server"),
    ],
)
def test_the_host_selects_the_providers_profile(address, provider):
    given = {"OPENAI_API_KEY": "k", "FOOTNOTE_REASONING_MODEL": "m", "FOOTNOTE_REASONING_EFFORT": " Low"}

    model = load_settings(given | {"OPENAI_BASE_URL": address}).model()

    assert (model.provider.name, model.reasoning_effort) == (provider, "low")


@pytest.mark.parametrize("typed", ["pdf,html", " PDF, .html ", "pdf html pdf", "pdf，html"])
def test_lists_are_read_as_people_type_them(typed):
    assert load_settings({"FOOTNOTE_FORMATS": typed}).formats == ("pdf", "html")


def test_the_docs_list_every_setting_and_no_other():
    page = (Path(__file__).parents[2] / "docs" / "settings.md").read_text(encoding="utf-8")

    assert set(re.findall(r"`([A-Z]+_[A-Z_]+)`", page)) == set(map(variable, Settings.model_fields))
