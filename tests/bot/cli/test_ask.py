import json
import re
from pathlib import Path

import pytest

from pipeline.report.render import MissingFont
from tests.bot.cli.shell import COMPARISON, QUICK, only_line


def test_yes_goes_from_question_to_files(shell, services):
    shell.set(FOOTNOTE_FORMATS="html", SLACK_BOT_TOKEN=None, SLACK_APP_TOKEN=None)

    result = shell.run("ask", "--yes", COMPARISON)

    folder = Path(f"footnote-report-{shell.session}")
    assert result.stdout.splitlines()[-3:] == [f"{folder}/{it}" for it in ("report.md", "research.json", "report.html")]
    returned = {page["url"] for call in services.tavily.calls for page in call.result["results"]}
    cited = set(re.findall(r"https://[^\s)>#]+", result.stdout + (folder / "report.md").read_text()))
    assert cited and cited <= returned
    assert json.loads((folder / "research.json").read_text())["brief"]["assumptions"]
    assert "Summary — done" in result.stderr
    assert services.slack.calls == []


def test_answers_and_a_revision_shape_the_research(shell):
    typing = ["２", "for a shop of 3 people", "thanks", "", "n", "ok, but add a part on backups", "y"]

    result = shell.run("ask", COMPARISON, "--out", "out", typing=typing)

    record = json.loads(Path("out/research.json").read_text())
    [pick] = record["brief"]["answers"]
    assert f"2) {pick['answer']}" in result.stderr
    assert record["brief"]["replies"] == ["2. for a shop of 3 people"]
    assert "What should change?" in result.stderr
    assert [outline["version"] for outline in record["outlines"]] == [1, 2]
    assert record["report"]["chapters"][-1]["topic"].lower() == "backups"


def test_length_is_shown_on_the_outline_and_shapes_the_report(shell):
    result = shell.run("ask", "--yes", "--length", "Brief", COMPARISON)

    assert "Length: brief" in result.stderr
    assert shell.record()["report"]["chapters"] == []


def test_length_is_refused_where_it_would_be_ignored(shell):
    assert "--length" in only_line(shell.run("ask", "--length", "thorough", QUICK, status=1))
    assert "length" in only_line(shell.run("ask", "--length", "brief", "--resume", "abc", status=1))
    assert "thorough" in shell.run("ask", "--length", "huge", COMPARISON, status=2).stderr
    assert shell.sessions() == {}


def test_a_chinese_question_is_answered_in_chinese(shell):
    result = shell.run("ask", "任务队列应该选 PostgreSQL 还是 SQLite？分成两个部分", typing=["跳过", "开始"])

    assert "第 1 版大纲" in result.stderr
    assert "总结 — " in result.stderr
    assert not re.search(r"\*|Type|checked", result.output)


def test_the_end_of_input_approves_nothing_and_the_session_can_go_on(shell):
    left = shell.run("ask", COMPARISON, status=1)

    assert shell.sessions() == {shell.session: "reviewing"}
    assert left.stderr.endswith(f"--yes approves it. To go on: footnote ask --resume {shell.session}\n")
    assert not list(Path().iterdir())

    shell.run("ask", "--resume", shell.session, "--yes")

    assert len(shell.record()["outlines"]) == 1
    assert Path(f"footnote-report-{shell.session}/report.md").exists()


def test_quick_asks_nothing_and_a_second_session_overwrites_nothing(shell):
    result = shell.run("ask", *QUICK.split())
    shell.run("ask", QUICK)

    assert "1,500 jobs per second" in result.stdout
    assert "Outline" not in result.stderr
    assert len(list(Path().glob("*/report.md"))) == 2


def test_resuming_a_finished_session_writes_its_files_for_nothing(shell, services):
    shell.run("ask", QUICK, "--out", "first")
    calls = len(services.model.calls)

    shell.run("ask", "--resume", shell.session, "--out", "again")

    assert Path("again/report.md").read_text() == Path("first/report.md").read_text()
    assert len(services.model.calls) == calls


def test_files_and_links_are_sources_and_an_unreadable_one_is_named_once(shell, services):
    Path("notes 100%.md").write_text("Our own SQLite job queue can handle 777 jobs per second.")
    Path("photo.png").write_bytes(b"\x89PNG")
    link = "https://small-systems.example/sqlite-job-queue"

    result = shell.run("ask", f"{QUICK} See {link}.", "--file", "notes 100%.md", "--file", "photo.png", "--out", "out")

    assert "777 jobs per second" in Path("out/report.md").read_text()
    assert "notes 100%.md" in [source["site"] for source in shell.record()["report"]["sources"]]
    assert str(Path.cwd()) not in Path("out/research.json").read_text()
    assert result.stderr.count("I left out “photo.png”") == 1
    assert [call.arguments["urls"] for call in services.tavily.calls_to("extract")] == [[link]]


def test_finding_nothing_says_what_was_searched_and_writes_no_report(shell):
    result = shell.run("ask", "--yes", "quick: zebra migration wingspan", status=1)

    assert "“zebra migration wingspan”" in result.stderr
    assert "I have not written a report" in result.stderr
    assert not list(Path().iterdir())


def test_after_finding_nothing_ok_starts_nothing_and_other_terms_make_an_outline(shell):
    result = shell.run("ask", "quick: zebra migration wingspan", typing=["ok", "add a part on backups"], status=1)

    assert "What should change?" in result.stderr
    assert "Outline version 2" in result.stderr


def test_markup_and_control_characters_stay_text(shell):
    hostile = "[bold]x[/oops] *a* :smile: \x1b]0;title\x07\x9b2J\u202e"

    output = shell.run("ask", f"Compare PostgreSQL and SQLite {hostile}", status=1).output + shell.run("list").output

    assert output.count("[bold]x[/oops] *a* :smile:") >= 2
    assert not re.search("[\x1b\x07\x9b\u202e]", output)


def test_a_script_with_no_font_gets_html_in_place_of_the_pdf(shell, monkeypatch):
    def write(document):
        raise MissingFont("ก")

    monkeypatch.setattr("pipeline.report.render.pdf.write", write)
    shell.set(FOOTNOTE_FORMATS="pdf")

    result = shell.run("ask", QUICK, "--out", "out")

    assert sorted(path.name for path in Path("out").iterdir()) == ["report.html", "report.md", "research.json"]
    assert "There is no PDF" in result.stderr
    assert "--format html" in only_line(shell.run("export", shell.session, "--format", "pdf", status=1))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "Give a question"),
        ([" "], "not a question"),
        (["quick:"], "not a question"),
        (["你好"], "不是一个可以研究的问题"),
        (["why " * 1_100], "4,000 at most"),
        ([QUICK, "--out", "taken"], "--out taken cannot be used"),
        (["--file", "taken", "--resume", "abc"], "Leave them out"),
        (["--resume", "abc"], "There is no session abc"),
    ],
)
def test_bad_input_gets_one_line_and_costs_nothing(shell, services, arguments, complaint):
    Path("taken").touch()

    assert complaint in only_line(shell.run("ask", *arguments, status=1))
    assert services.model.calls == services.tavily.calls == []
    assert shell.sessions() == {}


def test_a_file_that_is_not_there_is_refused_before_anything_is_paid(shell, services):
    assert "gone.pdf" in shell.run("ask", QUICK, "--file", "gone.pdf", status=2).stderr
    assert services.model.calls == []
