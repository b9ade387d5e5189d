from pathlib import Path

from tests.bot.cli.shell import COMPARISON, QUICK, only_line
from tests.postgres import postgres  # noqa: F401


def test_list_shows_the_newest_first_and_needs_no_keys(shell):
    assert "No sessions yet" in only_line(shell.run("list"))
    shell.run("ask", QUICK)
    shell.run("ask", COMPARISON, status=1)
    shell.set(OPENAI_API_KEY=None, OPENAI_BASE_URL=None, TAVILY_API_KEY=None)

    assert list(shell.sessions().values()) == ["reviewing", "done"]
    [_, row] = shell.run("list", "--limit", "1").stdout.splitlines()
    assert row.endswith(f"tok  -         {COMPARISON}")


def test_export_writes_each_format_to_a_file_a_folder_or_a_pipe(shell):
    shell.run("ask", QUICK, "--out", "asked")
    id = shell.session

    shell.run("export", id, "--format", "PDF")
    shell.run("export", id, "--format", "docx", "--out", "new/answer.docx")
    shell.run("export", id.upper(), "--format", "html", "--out", "pages")

    assert Path(f"footnote-report-{id}.pdf").read_bytes().startswith(b"%PDF")
    assert Path("new/answer.docx").read_bytes().startswith(b"PK")
    assert "1,500" in Path(f"pages/footnote-report-{id}.html").read_text()
    assert shell.run("export", id, "--out", "-").stdout == Path("asked/report.md").read_text()
    assert "cannot be written" in only_line(shell.run("export", id, "--out", "asked/report.md/x.md", status=1))


def test_before_the_report_only_the_record_can_be_exported(shell):
    shell.run("ask", COMPARISON, status=1)

    assert "--format json" in only_line(shell.run("export", shell.session, status=1))
    assert len(shell.record()["outlines"]) == 1


def test_delete_takes_one_session_and_leaves_its_files(shell):
    shell.run("ask", QUICK)
    shell.run("ask", QUICK)
    gone, kept = shell.sessions()

    shell.run("delete", gone)

    assert list(shell.sessions()) == [kept]
    assert Path(f"footnote-report-{gone}/report.md").exists()
    for command in ("delete", "export"):
        assert f"There is no session {gone}" in only_line(shell.run(command, gone, status=1))


def test_sessions_are_kept_in_postgresql_when_it_is_named(shell, postgres):  # noqa: F811
    shell.set(FOOTNOTE_DATABASE_URL=postgres.url)
    shell.run("ask", COMPARISON, status=1)
    id = shell.session

    shell.run("ask", "--resume", id, "--yes", "--out", "asked")

    assert shell.sessions() == {id: "done"}
    assert shell.run("export", id, "--out", "-").stdout == Path("asked/report.md").read_text()
    shell.set(FOOTNOTE_DATABASE_URL=None)
    assert shell.sessions() == {}
    shell.set(FOOTNOTE_DATABASE_URL=postgres.url)
    shell.run("delete", id)
    assert shell.sessions() == {}
