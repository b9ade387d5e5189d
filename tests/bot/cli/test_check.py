import json
import signal
from pathlib import Path

from tests.bot.cli.shell import only_line
from tests.bot.team import at
from tests.pipeline.drafts import CHINESE, ENGLISH


def test_check_writes_its_files_and_succeeds_whatever_it_found(shell):
    Path("draft.md").write_text(ENGLISH, encoding="utf-16")

    result = shell.run("check", "draft.md", "--out", "out")

    assert "Estimate" in result.stderr and "go to Tavily" in result.stderr
    assert "1 contradicted" in result.stdout
    assert sorted(path.name for path in Path("out").iterdir()) == ["check.json", "check.md"]
    assert shell.sessions() == {shell.session: "done"}
    assert shell.record() == json.loads(Path("out/check.json").read_text())


def test_standard_input_and_a_link_are_checked_too(shell):
    assert "1 句与来源矛盾" in shell.run("check", "-", typing=[CHINESE]).stdout
    assert Path(f"footnote-check-{shell.session}/check.md").exists()

    shell.run("check", "https://bench-lab.example/job-queue-benchmark")
    assert shell.record()["url"] == "https://bench-lab.example/job-queue-benchmark"


def test_what_cannot_be_checked_fails_with_one_line(shell, services):
    Path("long.txt").write_text("word " * 10_001)

    assert "10,001 words" in only_line(shell.run("check", "long.txt", status=1))
    assert "There is no file" in only_line(shell.run("check", "Redis is fast. " * 50, status=1))
    assert "empty" in only_line(shell.run("check", "-", status=1))
    assert "could not be read" in only_line(shell.run("check", "https://gone.example/", status=1))
    assert not services.model.calls


def test_ask_checks_against_a_file_without_the_web_once_approved(shell, services):
    Path("handbook.md").write_text("Staff get 25 days of paid leave a year.")
    asking = ("ask", "check without the web: Staff get 30 days of paid leave a year.", "--file", "handbook.md")

    assert "not approved" in shell.run(*asking, status=1).stderr
    assert "25 days" in shell.run("ask", "--resume", shell.session, typing=["y"]).stdout
    assert not services.tavily.calls


def test_ctrl_c_stops_a_check_and_the_printed_command_finishes_it(shell, services, portal):
    Path("draft.md").write_text(ENGLISH)
    hold = portal.call(services.model.hold, at("claims"))
    terminal = shell.start("check", "draft.md")
    portal.call(hold.reached)
    terminal.expect("finding its claims")
    terminal.process.send_signal(signal.SIGINT)
    terminal.expect("Stopping")
    portal.call(hold.release)
    command = terminal.expect(r"To go on: footnote (.*)\n")[1]
    assert terminal.end() == 130

    assert "1 contradicted" in shell.run(*command.split()).stdout
    assert sum(map(at("claims"), services.model.calls)) == 1


def test_a_chinese_file_gets_its_findings_in_chinese(shell):
    Path("draft.md").write_text(CHINESE)

    shell.run("check", "draft.md", "--out", "out")

    assert json.loads(Path("out/check.json").read_text())["language"] == "zh"
