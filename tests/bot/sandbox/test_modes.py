"""`footnote sandbox --ask` and `--services`, and which services the sandbox uses."""

import asyncio
import json
import socket
from pathlib import Path

import pytest
import typer
from openai import AsyncOpenAI

from bot.cli.sandbox import modes
from bot.sandbox.choice import ServiceChoice
from bot.settings import SettingError, load_settings

pytestmark = pytest.mark.usefixtures("unconfigured")
QUICK = "quick: How many jobs per second can a SQLite job queue handle?"


async def test_a_whole_thread_is_played_and_its_files_are_saved(capsys):
    await modes.play("对比 PostgreSQL 和 SQLite 做任务队列，分2个子主题", None, None)

    shown = capsys.readouterr()
    (folder,) = Path().glob("footnote-report-*")  # noqa: ASYNC240
    assert sorted(path.name for path in folder.iterdir()) == ["report.md", "report.pdf", "research.json"]
    assert "（来源：[" in (folder / "report.md").read_text()
    assert shown.out.index("You pick: ") < shown.out.index("You click: 批准") < shown.out.index("报告已完成")
    assert "scripted stand-in" in shown.err


async def test_a_quick_answer_over_a_corpus_leaves_real_sessions_and_the_proxy_alone(tmp_path, monkeypatch, stand_ins):
    page = {"url": "https://zoo.example/otters", "title": "Otters", "text": "Sea otters sleep for 11 hours a day."}
    (tmp_path / "pages.jsonl").write_text(json.dumps(page))
    monkeypatch.setenv("FOOTNOTE_DATA_DIR", str(tmp_path / "real"))
    monkeypatch.setenv("http_proxy", stand_ins.url)

    await modes.play("quick: How many hours do sea otters sleep?", tmp_path / "pages.jsonl", tmp_path / "a" / "b")

    assert "https://zoo.example/otters" in (tmp_path / "a" / "b" / "report.md").read_text()
    assert not (tmp_path / "real").exists()
    assert not stand_ins.model.calls + stand_ins.tavily.calls


@pytest.mark.parametrize(("question", "said"), [("help", "quick:"), ("quick: Where do otters sleep?", "no checked")])
async def test_a_thread_without_a_report_fails_and_leaves_nothing(question, said, tmp_path, capsys):
    with pytest.raises(typer.Exit) as raised:
        await modes.play(question, None, tmp_path / "out")

    assert raised.value.exit_code == 1
    assert said in capsys.readouterr().out
    assert not (tmp_path / "out").exists()


async def test_a_fault_that_a_person_can_mend_is_named(tmp_path):
    (tmp_path / "file").write_text("prose")
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SettingError, match=r"--port \d+ .* in use"):
        await modes.browse(taken.getsockname()[1], None)
    with pytest.raises(SettingError, match="file, line 1: not a JSON object"):
        await modes.services_only(None, tmp_path / "file")
    with pytest.raises(SettingError, match="Name a folder with --out"):
        await modes.play(QUICK, None, tmp_path / "file")


async def test_the_printed_settings_reach_the_stand_ins(capsys):
    serving = asyncio.create_task(modes.services_only(None, None))
    while not (printed := capsys.readouterr().out):
        await asyncio.wait([serving], timeout=0.01)
        assert not serving.done(), serving.result()
    model = load_settings(dict(line.split("=") for line in printed.splitlines())).model()

    async with AsyncOpenAI(api_key=model.api_key, base_url=model.base_url) as client:
        assert model.reasoning_model in [one.id async for one in client.models.list()]
    serving.cancel()
    await asyncio.wait([serving])


@pytest.mark.parametrize(("corpus", "real_search"), [(None, True), (Path("pages.jsonl"), False)])
def test_keys_that_are_set_are_used_but_never_the_real_slack_or_database(stand_ins, tmp_path, corpus, real_search):
    own = {"DEEPSEEK_API_KEY": "sk-own", "TAVILY_API_KEY": "tvly-own", "SLACK_BOT_TOKEN": "xoxb-own"}
    setup = ServiceChoice(
        load_settings(own | {"FOOTNOTE_DATABASE_URL": "postgresql://own", "FOOTNOTE_USERS": "U1"}), corpus
    )

    settings = setup.settings(stand_ins, tmp_path)

    assert (settings.model().api_key, settings.model().base_url) == ("sk-own", "https://api.deepseek.com")
    assert (settings.search().api_key == "tvly-own") == (settings.search().base_url is None) == real_search
    assert ("Tavily, for real" in setup.banner) == real_search
    assert "deepseek-v4-pro" in setup.banner and "billed to your keys" in setup.banner
    assert settings.secret("slack_bot_token") == stand_ins.slack.app.bot_token
    assert (settings.database_url, settings.data_dir, settings.users) == (None, tmp_path, frozenset())


def test_an_openai_key_that_names_no_model_is_left_unused_and_the_banner_says_why(stand_ins, tmp_path):
    setup = ServiceChoice(load_settings({"OPENAI_API_KEY": "sk-for-another-program"}), None)

    assert setup.settings(stand_ins, tmp_path).model().api_key == stand_ins.model.api_key
    assert "set FOOTNOTE_REASONING_MODEL" in setup.banner and "Nothing is billed" in setup.banner
