"""`footnote ask --resume ID TEXT`."""

from pathlib import Path

import pytest

from tests.bot.cli.shell import COMPARISON, QUICK, only_line


@pytest.fixture
def ask(shell):
    shell.run("ask", QUICK, "--out", "first")
    session = shell.session
    return lambda *arguments, **how: shell.run("ask", "--resume", session, *arguments, **how)


def test_finished_session_takes_follow_ups_and_other_requests(shell, ask):
    answer = ask("How many jobs per second can SQLite handle in WAL mode?")

    assert "jobs per second" in answer.stdout and "[1] https://" in answer.stdout
    assert len(shell.record()["follow_ups"]) == 1
    assert "I cannot do that" in only_line(ask("email it to finance"))
    assert "cannot watch" in only_line(ask("watch this every Monday"))
    assert "finished" in only_line(ask("status"))
    ask("send the Word version", "--out", "word")
    assert [path.name for path in Path("word").iterdir()] == ["report.docx"]


def test_going_deeper_shows_an_outline_that_takes_questions_and_then_reissues(shell, ask):
    result = ask("go deeper on backups", "--out", "second", typing=[QUICK.removeprefix("quick: "), "👍", "ok"])

    assert result.stderr.count("Type “ok” to approve") == 3
    assert len(shell.record()["follow_ups"]) == 1
    assert "Backups" in Path("second/report.md").read_text()


def test_deleting_takes_a_typed_yes(shell, ask):
    assert "footnote delete" in only_line(ask("delete this session", "--yes", status=1))
    assert "Nothing was deleted" in ask("delete this session").stderr

    assert "has been deleted" in ask("delete this session", typing=["yes"]).stderr

    assert shell.sessions() == {}


@pytest.mark.parametrize("read", [1, 2, 3, 4])
def test_deletion_by_another_process_ends_a_request_with_one_line(shell, ask, delete_before_read, read):
    deleted = delete_before_read(read)

    result = ask("How many jobs per second can SQLite handle in WAL mode?", status=1)

    assert result.stderr.splitlines()[-1] == f"Session {deleted[0]} has been deleted."
    assert shell.sessions() == {}


def test_deletion_by_another_process_ends_an_export_with_one_line(shell, ask, delete_before_read):
    deleted = delete_before_read(1)

    assert only_line(shell.run("export", shell.session, status=1)) == f"Session {deleted[0]} has been deleted."


def test_request_to_a_session_with_no_report_says_how_to_finish_it(shell):
    shell.run("ask", COMPARISON, status=1)

    assert "no report yet" in only_line(shell.run("ask", "--resume", shell.session, "why?", status=1))


def test_edition_shows_its_cost_and_is_saved_beside_the_first_report(shell):
    shell.run("ask", COMPARISON, "--yes")
    session = shell.session

    result = shell.run("ask", "--resume", session, "one page for the board", typing=["ok"])

    assert "no new search" in " ".join(result.stderr.split()) and "Estimate" in result.stderr
    first, edition = (Path(f"footnote-report-{session}{ending}/report.md").read_text() for ending in ("", "-2"))
    assert len(edition) < len(first)


def test_terminal_says_that_it_keeps_no_notes(shell, ask):
    assert "keeps no standing notes" in only_line(ask("remember: we run on AWS"))
    assert "终端不保存" in only_line(shell.run("ask", "记住：我们用阿里云", status=1))
