"""One signal is enough, however unlucky its moment. Each prelude brings about a moment that is otherwise rare."""

import signal

import pytest

from tests.bot.cli.shell import COMPARISON

# As when the signal comes after the prompt is printed and before the wait begins: no system call is interrupted.
TAKEN_BY_ANOTHER_THREAD = """
import signal, threading
threading.Thread(target=threading.Event().wait, daemon=True).start()
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM])
"""
WHILE_A_QUESTION_IS_DRAWN = """
import signal
from bot.cli.terminal import dialogue
draw = dialogue.question_view
dialogue.question_view = lambda *it: signal.raise_signal(signal.SIGINT) or draw(*it)
"""
AS_SERVING_BEGINS = """
import logging, signal
logging.getLogger("bot.slack.running").addFilter(lambda record: signal.raise_signal(signal.SIGTERM) or True)
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["ctrl-c", "term"])
def test_a_signal_that_does_not_interrupt_the_prompt_still_ends_it(shell, number):
    terminal = shell.start("ask", COMPARISON, prelude=TAKEN_BY_ANOTHER_THREAD)
    terminal.expect("> ")

    terminal.process.send_signal(number)

    assert terminal.end() == 130
    assert shell.sessions() == {shell.session: "clarifying"}


def test_ctrl_c_just_before_a_prompt_does_not_wait_for_an_answer(shell):
    terminal = shell.start("ask", COMPARISON, prelude=WHILE_A_QUESTION_IS_DRAWN)

    assert terminal.end() == 130
    assert shell.sessions() == {shell.session: "clarifying"}


def test_sigterm_at_the_very_end_of_the_start_stops_the_bot(shell):
    bot = shell.start("serve", prelude=AS_SERVING_BEGINS)

    assert bot.end() == 0
    assert "Footnote is serving" in bot.text
