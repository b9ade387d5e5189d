import os
from pathlib import Path

import pytest

from pipeline.clients.model import providers


def failures(result):
    return {row[6:23].strip(): row[23:] for row in result.stdout.splitlines() if row.startswith("FAIL")}


def test_a_sound_set_up_passes_with_a_real_call_to_each_model(shell, services):
    result = shell.run("doctor")

    assert [row.split()[0] for row in result.stdout.splitlines()] == ["ok"] * 8
    assert sorted(call.arguments["model"] for call in services.model.calls) == sorted(services.model.models)
    assert all(call.arguments["response_format"]["type"] == "json_schema" for call in services.model.calls)


@pytest.mark.parametrize(
    ("name", "value", "failing"),
    [
        ("SLACK_BOT_TOKEN", "xoxb-zzzz", {"Slack bot token"}),
        ("SLACK_BOT_TOKEN", None, {"Slack bot token"}),
        ("SLACK_APP_TOKEN", "xapp-zzzz", {"Slack app token"}),
        ("OPENAI_API_KEY", "sk-zzzz", {"Reasoning model", "Fast model"}),
        ("FOOTNOTE_FAST_MODEL", "no-such-model", {"Fast model"}),
        ("TAVILY_API_KEY", "tvly-zzzz", {"Tavily"}),
        ("TAVILY_API_KEY", None, {"Tavily"}),
        ("FOOTNOTE_DATA_DIR", "a-file", {"Database"}),
    ],
)
def test_a_wrong_setting_fails_its_own_check_by_name(shell, name, value, failing):
    Path("a-file").touch()
    shell.set(**{name: value})

    result = shell.run("doctor", status=1)

    assert failures(result).keys() == failing
    assert all(name in text for text in failures(result).values())
    assert "zzzz" not in result.output


def test_faults_of_the_services_are_told_apart(shell, services, monkeypatch):
    monkeypatch.setattr("bot.cli.setup.checks.PATIENCE", 0.1)
    monkeypatch.setattr("pipeline.report.render.fonts.cjk_font", lambda: None)
    services.slack.app.scopes -= {"files:write", "im:write"}
    services.slack.fail(503, on="apps.connections.open")
    services.model.fail(503, on=lambda call: call.arguments["model"] == os.environ["FOOTNOTE_FAST_MODEL"])
    services.model.reply = lambda messages: "Paris, I think."
    services.tavily.fail(432)

    found = failures(shell.run("doctor", status=1))

    assert "lacks files:write, im:write." in found["Slack scopes"]
    assert "not answering" in found["Slack app token"]
    assert "no usable JSON" in found["Reasoning model"]
    assert "not answering" in found["Fast model"]
    assert "no credit" in found["Tavily"]
    assert "pip install" in found["PDF fonts"]


@pytest.mark.parametrize(
    ("dialect", "provider", "found"),
    [
        ("openai-reasoning", providers.OPENAI, "(OpenAI, strict schema, effort max was refused, so it is high)"),
        ("dashscope", providers.DASHSCOPE, "(DashScope, JSON mode, streamed, effort max)"),
        ("anthropic", providers.UNKNOWN, "(an unlisted server, prompt only, effort max)"),
    ],
)
def test_the_provider_and_what_it_accepts_are_named(shell, services, monkeypatch, dialect, provider, found):
    monkeypatch.setattr("bot.settings.provider_at", lambda url: provider)
    services.model.dialect = dialect
    shell.set(FOOTNOTE_REASONING_EFFORT="max")

    assert found in shell.run("doctor").stdout


def test_slack_is_not_required_and_http_needs_no_app_token(shell):
    shell.set(SLACK_APP_TOKEN=None)
    assert "only `serve --http` works" in shell.run("doctor").stdout

    shell.set(SLACK_BOT_TOKEN=None, SLACK_SIGNING_SECRET=None)
    assert shell.run("doctor").stdout.startswith("skip  Slack")


def test_a_missing_optional_scope_only_warns_of_what_is_lost(shell, services):
    services.slack.app.scopes.remove("users:read")

    (warning,) = [row for row in shell.run("doctor").stdout.splitlines() if not row.startswith("ok")]

    assert warning.startswith("warn") and "Without users:read" in warning and "Enterprise Grid" in warning
