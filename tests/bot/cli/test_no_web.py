"""`footnote ask --no-web`."""

from pathlib import Path

from tests.bot.cli.shell import only_line
from tests.bot.team import SPEED


def test_it_needs_no_tavily_key_from_the_question_to_a_follow_up(shell, services):
    shell.set(TAVILY_API_KEY=None)
    Path("timings.txt").write_text("Our own SQLite job queue can handle 777 jobs per second on staging.")

    result = shell.run("ask", "--no-web", "--yes", "--file", "timings.txt", f"{SPEED} Search the web")
    again = shell.run("ask", "--resume", shell.session, "How do heat pumps do in cold weather?")

    assert "Not using: the web" in result.stderr and "[1] timings.txt (internal)" in result.stdout
    assert "nothing that I could confirm" in again.stderr and services.tavily.calls == []


def test_no_web_alone_after_an_answer_is_confirmed_and_holds(shell, services):
    shell.run("ask", f"quick: {SPEED}")
    sent = len(services.tavily.calls)

    assert "web is now off" in shell.run("ask", "--resume", shell.session, "Stop using the web, please").stderr
    assert "The web is off" in shell.run("ask", "--resume", shell.session, "How do heat pumps work?").stderr
    assert len(services.tavily.calls) == sent


def test_with_nothing_else_to_search_it_is_refused_before_any_call(shell, services):
    assert "nothing to search" in only_line(shell.run("ask", "--no-web", SPEED, status=1))
    assert services.model.calls == []
