from pathlib import Path

import pytest

from bot.sandbox.slack.workspace import PUBLIC, SHARED
from tests.bot.cli.shell import QUICK, only_line


def source_row(result):
    (row,) = [row for row in result.stdout.splitlines() if row[6:].startswith("Source")]
    return row


def test_the_terminal_uses_a_source_that_lists_no_channel(shell, services):
    shell.set(FOOTNOTE_SOURCES=str(services.wiki.sources_file(Path())))

    shell.run("ask", QUICK)

    assert "https://wiki.example/job-queue-today" in [it["url"] for it in shell.record()["report"]["sources"]]


@pytest.mark.logs("HTTP 401")
def test_doctor_tries_each_source_and_each_of_its_channels(shell, services):
    shell.set(FOOTNOTE_SOURCES=str(services.wiki.sources_file(Path(), [PUBLIC, SHARED])))

    row = source_row(shell.run("doctor"))
    assert row.startswith("warn") and "fetch worked" in row and f"not used in {SHARED}" in row and PUBLIC not in row

    services.wiki.token = "renewed"
    assert "rejected its credentials" in source_row(shell.run("doctor", status=1))


def test_a_missing_file_stops_a_command_before_it_spends(shell, services):
    shell.set(FOOTNOTE_SOURCES="sources.json")

    assert "FOOTNOTE_SOURCES" in only_line(shell.run("ask", QUICK, status=1))
    assert "FOOTNOTE_SOURCES" in only_line(shell.run("serve", status=1))
    assert not services.model.calls
