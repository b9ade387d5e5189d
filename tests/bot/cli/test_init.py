import json
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from dotenv import dotenv_values

from bot.cli.setup import questions
from bot.cli.setup.env_file import EnvFile
from bot.settings import load_settings
from bot.slack.manifest import load_manifest
from tests.bot.cli.shell import only_line

ENV = Path(".env")


@pytest.fixture
def right(bare, services):
    """The right answers, none of which is set yet."""
    values = services.environment()
    bare.set(SLACK_API_URL=values.pop("SLACK_API_URL"), TAVILY_API_URL=values.pop("TAVILY_API_URL"))
    del values["SLACK_SIGNING_SECRET"]
    return values


def test_on_a_terminal_keys_are_not_shown_and_the_result_passes_doctor(bare, right):
    terminal = bare.start("init")
    link = terminal.expect(r"(https://api\.slack\.com/\S+)\n")[1]
    for name in ("SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"):
        terminal.type(right[name], at=rf"{name} \(.*: ")
    terminal.type("4", at="Provider.*: ")
    for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "FOOTNOTE_REASONING_MODEL", "FOOTNOTE_FAST_MODEL"):
        terminal.type(right[name], at=rf"{name}.*\): ")
    terminal.type("", at="FOOTNOTE_CONTEXT_TOKENS.*: ")
    terminal.type(right["TAVILY_API_KEY"], at="TAVILY_API_KEY.*: ")

    assert terminal.end() == 0
    assert json.loads(parse_qs(urlsplit(link).query)["manifest_json"][0]) == load_manifest()
    assert not [name for name, value in right.items() if re.search("(KEY|TOKEN)$", name) and value in terminal.text]
    assert dotenv_values(ENV) == right
    assert ENV.stat().st_mode & 0o777 == 0o600
    bare.run("doctor")


def test_a_rejected_key_is_asked_for_again_and_never_saved(bare, right):
    pasted = f'export SLACK_BOT_TOKEN="{right["SLACK_BOT_TOKEN"]}"'

    result = bare.run("init", typing=[right["SLACK_APP_TOKEN"], pasted, "", "", "tvly-zzzz", "tvly zzzz"])

    assert "Slack rejected SLACK_BOT_TOKEN" in result.stderr
    assert "Tavily rejected TAVILY_API_KEY" in result.stderr
    assert "TAVILY_API_KEY is not valid" in result.stderr
    assert "zzzz" not in result.output
    assert ENV.read_text() == f"SLACK_BOT_TOKEN={right['SLACK_BOT_TOKEN']}\n"


def test_a_key_that_may_be_right_is_saved_on_request_and_an_override_is_pointed_out(bare, right, services):
    services.tavily.fail(432)
    bare.set(TAVILY_API_KEY="tvly-exported")
    key = right["TAVILY_API_KEY"]

    result = bare.run("init", typing=["", "", "", key, "", key, "y"])

    assert result.stderr.count("no credit left") == 2
    assert "unset TAVILY_API_KEY" in result.stderr
    assert dotenv_values(ENV) == {"TAVILY_API_KEY": key}


def test_another_providers_key_does_not_go_to_a_new_server(bare, right, services):
    ENV.write_text(f"OPENAI_API_KEY={services.model.api_key}\n")

    result = bare.run("init", typing=["", "", "4", right["OPENAI_BASE_URL"], "", right["FOOTNOTE_REASONING_MODEL"]])

    assert "rejected OPENAI_API_KEY" in result.stderr
    assert {call.status for call in services.model.calls} == {401}


def test_choosing_deepseek_puts_the_other_providers_settings_aside(bare, monkeypatch):
    ENV.write_text("OPENAI_BASE_URL=https://router.example/v1\nOPENAI_API_KEY=sk-or\nFOOTNOTE_REASONING_MODEL=big\n")
    typed = iter(["1", "sk-deep"])
    monkeypatch.setattr(questions, "read_line", lambda *_, **__: next(typed))
    env = EnvFile(ENV)

    env.update(questions.ask_model(env.values()))

    assert env.values() == {"DEEPSEEK_API_KEY": "sk-deep"}
    assert load_settings().model().reasoning_model == "deepseek-v4-pro"
    assert "# OPENAI_API_KEY=sk-or\n" in ENV.read_text()


@pytest.mark.parametrize(
    ("answers", "name", "address"),
    [
        (["2"], "OpenAI", "https://api.openai.com/v1"),
        (["3"], "OpenRouter", "https://openrouter.ai/api/v1"),
        (["5", "https://acme.openai.azure.com/openai/v1/"], "Azure", "https://acme.openai.azure.com/openai/v1"),
        (["10", "6"], "Anthropic", "https://api.anthropic.com/v1"),
        (["7"], "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai"),
        (["8", "2"], "DashScope", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1"),
        (["9", "1"], "Moonshot", "https://api.moonshot.ai/v1"),
    ],
)
def test_each_provider_is_offered(monkeypatch, answers, name, address):
    typed = iter([*answers, "sk-key", "big", ""])
    monkeypatch.setattr(questions, "read_line", lambda *_, **__: next(typed))

    model = load_settings({name: value for name, value in questions.ask_model({}).items() if value}).model()

    assert (model.provider.name, model.base_url, model.api_key, model.fast_model) == (name, address, "sk-key", "big")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# ours\nOTHER='a b' # why", "# ours\nOTHER='a b' # why\nTAVILY_API_KEY=new\n"),
        ("TAVILY_API_KEY=\nA=1\n", "TAVILY_API_KEY=new\nA=1\n"),
        ("\ufeffTAVILY_API_KEY=old\r\nA=中\r\n", "# TAVILY_API_KEY=old\r\nTAVILY_API_KEY=new\r\nA=中\r\n"),
        ('\nexport TAVILY_API_KEY="old"\n', '\n# export TAVILY_API_KEY="old"\nexport TAVILY_API_KEY=new\n'),
        ("tavily_api_key = a\nTAVILY_API_KEY=b\n", "# tavily_api_key = a\nTAVILY_API_KEY=new\n# TAVILY_API_KEY=b\n"),
        ('A="x\nTAVILY_API_KEY=y"\n', 'A="x\nTAVILY_API_KEY=y"\nTAVILY_API_KEY=new\n'),
        ("TAVILY_API_KEY='new'\n", "TAVILY_API_KEY='new'\n"),
    ],
)
def test_the_rest_of_the_file_is_kept_as_it_was_written(bare, before, after):
    ENV.write_bytes(before.encode())

    EnvFile(ENV).update({"TAVILY_API_KEY": "new"})

    assert ENV.read_bytes().decode() == after
    assert load_settings().secret("tavily_api_key") == "new"


def test_any_key_reads_back_and_a_linked_file_stays_linked(bare):
    ENV.symlink_to("elsewhere")

    EnvFile(ENV).update({"TAVILY_API_KEY": "a'b\\c#\"$d"})

    assert load_settings().secret("tavily_api_key") == "a'b\\c#\"$d"
    assert ENV.is_symlink()


def test_a_file_that_cannot_be_read_is_left_alone(bare):
    ENV.write_text("A=1\n", encoding="utf-16")

    assert "UTF-8" in only_line(bare.run("init", status=1))
    assert ENV.read_text(encoding="utf-16") == "A=1\n"
