import json
import signal
from collections import Counter
from pathlib import Path

import pytest

from bot.sandbox.scripted import stage_of
from tests.bot.cli.shell import COMPARISON, PATIENCE, QUICK, only_line


def at(stage):
    return lambda call: stage_of(call.arguments["messages"]) == stage


def repeats(stand_in):
    answered = Counter(json.dumps(call.arguments) for call in stand_in.calls if call.result)
    return sum(answered.values()) - len(answered)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TAVILY_API_KEY", None),
        ("TAVILY_API_KEY", "tvly-wrong"),
        ("OPENAI_API_KEY", "sk-wrong"),
        ("FOOTNOTE_REASONING_MODEL", "no-such-model"),
        ("FOOTNOTE_FORMATS", "pptx"),
    ],
)
def test_a_missing_or_wrong_setting_is_named_in_one_line(shell, name, value):
    shell.set(**{name: value})

    line = only_line(shell.run("ask", "--yes", COMPARISON, status=1))

    assert name in line
    assert "wrong" not in line


@pytest.mark.parametrize(("fault", "cause"), [(402, "has no credit left"), (503, "is not answering")])
def test_a_lasting_fault_ends_the_command_and_resuming_pays_for_nothing_twice(shell, services, portal, fault, cause):
    services.model.fail(fault, on=at("quick_answer"))

    last = shell.run("ask", QUICK, "--out", "my reports", status=1).stderr.splitlines()[-1]

    assert cause in last
    assert last.endswith(f"footnote ask --resume {shell.session} --out 'my reports'")
    portal.call(services.model.clear_faults)
    shell.run("ask", "--resume", shell.session, "--out", "my reports")
    assert Path("my reports/report.md").exists()
    assert repeats(services.model) == repeats(services.tavily) == 0


@pytest.mark.logs("ZeroDivisionError")
def test_a_bug_in_a_turn_ends_the_command_and_keeps_the_session(shell, monkeypatch):
    monkeypatch.setattr("bot.conversation.steps.approve", lambda *_: 1 / 0)

    assert "Something went wrong" in shell.run("ask", "--yes", COMPARISON, status=1).stderr
    assert list(shell.sessions().values()) == ["reviewing"]


@pytest.fixture
def poor(shell):
    """Gathering may spend $1.80, which pays for one of a quick answer's searches."""
    shell.set(FOOTNOTE_CREDIT_PRICE="1", FOOTNOTE_SESSION_BUDGET="3")
    return shell


@pytest.mark.parametrize(
    ("options", "typing", "cut_short"), [([], ["3", "1"], False), ([], ["2"], True), (["-y"], [], True)]
)
def test_at_the_budget_a_person_goes_on_or_writes_up_and_yes_writes_up(poor, options, typing, cut_short):
    result = poor.run("ask", QUICK, *options, typing=typing)

    assert "too little of this session’s budget" in result.stderr
    assert poor.record()["report"]["cut_short"] is cut_short


def test_resuming_at_the_budget_asks_again_before_it_spends(poor, services):
    poor.run("ask", QUICK, typing=["stop"], status=130)
    calls = len(services.tavily.calls)

    assert "2 to write up" in poor.run("ask", "--resume", poor.session, status=1).stderr
    assert len(services.tavily.calls) == calls


def test_on_a_terminal_ctrl_c_keeps_calls_in_flight_and_resume_pays_for_nothing_twice(shell, services, portal):
    hold = services.model.hold(at("write"))
    terminal = shell.start("ask", COMPARISON, new_interpreter=True)
    for line in ("1", "", "ok"):
        terminal.type(line)
    terminal.expect(r"Performance +writing · \d+ sources")
    portal.call(hold.reached, 2, PATIENCE)
    assert shell.record()["subtopics"]

    terminal.process.send_signal(signal.SIGINT)
    terminal.expect("Ctrl-C again")
    portal.call(hold.release)

    assert terminal.end() == 130
    assert f"footnote ask --resume {shell.session}" in terminal.text
    assert shell.sessions() == {shell.session: "paused"}
    assert not services.model.calls_to(at("verify"))
    shell.run("ask", "--resume", shell.session)
    assert len(services.model.calls_to(at("integrate"))) == 2
    assert repeats(services.model) == 0


def test_a_second_ctrl_c_waits_for_nothing_and_one_at_a_prompt_keeps_the_questions(shell, services, portal):
    hold = services.model.hold(times=1)
    terminal = shell.start("ask", COMPARISON)
    portal.call(hold.reached, 1, PATIENCE)
    terminal.process.send_signal(signal.SIGINT)
    terminal.expect("Ctrl-C again")
    terminal.process.send_signal(signal.SIGINT)
    assert terminal.end() == 130

    terminal = shell.start("ask", "--resume", shell.session)
    terminal.expect("> ")
    terminal.process.send_signal(signal.SIGINT)

    assert terminal.end() == 130
    assert shell.sessions() == {shell.session: "clarifying"}


def test_resuming_shuts_out_a_command_that_is_still_at_work(shell, services, portal):
    hold = services.model.hold(at("quick_answer"), times=1)
    first = shell.start("ask", QUICK)
    portal.call(hold.reached, 1, PATIENCE)

    shell.run("ask", "--resume", shell.session)
    calls = len(services.model.calls)
    portal.call(hold.release)

    assert first.end() == 1
    assert "resumed by another command" in first.text
    assert len(services.model.calls) == calls
