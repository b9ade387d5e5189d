import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.bot.cli.shell import QUICK, only_line
from tests.processes import ROOT


def test_help_loads_nothing_slow():
    code = "import sys; from bot.cli import app; app(['--help'], standalone_mode=False); print(*sys.modules)"

    output = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True).stdout

    assert "doctor" in output
    loaded = {name.partition(".")[0] for name in output.splitlines()[-1].split()}
    assert "typer" in loaded
    assert not loaded & {"pipeline", "storage", "pydantic", "aiohttp", "openai", "sqlalchemy", "dbos", "slack_sdk"}


def test_footnote_alone_serves_slack_beside_ask_until_sigterm(shell, services, portal):
    bot = shell.start(new_interpreter=True)
    bot.expect("Footnote is serving")

    thread = portal.call(services.slack.mention, QUICK)
    shell.run("ask", QUICK)
    portal.call(thread.wait_for, "here is the answer")

    rows = shell.run("list").stdout.splitlines()
    [in_slack] = [row.split()[0] for row in rows if "  Slack  " in row]
    assert "1,500" in shell.run("export", in_slack, "--out", "-").stdout
    assert "is a Slack thread" in only_line(shell.run("ask", "--resume", in_slack, status=1))
    assert "FOOTNOTE_DATA_DIR" in only_line(shell.run("serve", status=1))
    bot.process.send_signal(signal.SIGTERM)
    assert bot.end() == 0


def test_serve_over_http_needs_no_app_token(shell):
    shell.set(SLACK_APP_TOKEN=None)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    bot = shell.start("serve", "--http", str(port))
    bot.expect("Footnote is serving")

    assert httpx.get(f"http://127.0.0.1:{port}/health").text == "ok"
    bot.process.send_signal(signal.SIGINT)
    assert bot.end() == 0


def test_footnote_alone_starts_the_sandbox_if_slack_is_not_configured(bare):
    sandbox = bare.start()

    sandbox.expect("Slack is not configured")
    assert "Footnote" in httpx.get(sandbox.expect(r"(http://127\.0\.0\.1:\d+)\S* ")[1]).text
    sandbox.process.send_signal(signal.SIGINT)
    assert sandbox.end() == 0


@pytest.mark.parametrize("name", ["SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"])
@pytest.mark.parametrize("value", [None, "x-wrong"])
def test_serve_names_a_missing_or_wrong_token(shell, name, value):
    shell.set(**{name: value})

    assert name in only_line(shell.run(status=1))


def test_serve_says_when_slack_is_not_answering(shell, services):
    services.slack.fail(503)

    assert "Slack is not answering" in only_line(shell.run("serve", status=1))


def test_sandbox_explains_what_it_cannot_use(bare):
    Path("pages.jsonl").write_text("not json\n")

    assert "line 1" in only_line(bare.run("sandbox", "--services", "--corpus", "pages.jsonl", status=1))
    assert "--out needs --ask" in only_line(bare.run("sandbox", "--out", "x", status=1))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert port in only_line(bare.run("sandbox", "--services", "--port", port, status=1))
