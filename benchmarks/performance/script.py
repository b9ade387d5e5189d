"""The model that Footnote gets in the benchmarks, and the checks that a run did all of its work."""

import json
from functools import cache
from pathlib import Path

from bot.sandbox import scripted
from bot.sandbox.calls import Call
from bot.sandbox.model.tokens import count_tokens
from bot.sandbox.scripted.prompt import Prompt
from performance import replies

Messages = list[dict[str, str]]

REPLY_TOKENS = Path(__file__).with_name("reply_tokens.json")
"""For each task, the median that a capable model wrote. benchmarks/reply_tokens.py works them out."""


def reply(messages: Messages, flawed: bool = True) -> str:
    """If `flawed`, each chapter, summary and short answer has a false figure."""
    task = scripted.stage_of(messages)
    fuller = replies.BY_TASK.get(task)
    written = fuller(Prompt(messages, flawed)) if fuller else json.loads(scripted.reply(messages, flawed))
    text = json.dumps(written, ensure_ascii=False, separators=(",", ":"))
    # A delay by the token must not be flattered by terse replies.
    return text + "    " * max(_reply_tokens().get(task, 0) - count_tokens(text), 0)


def task_of(call: Call) -> str:
    return scripted.stage_of(call.arguments["messages"])


def calls_at(task: str, calls: list[Call]) -> list[Prompt]:
    return [Prompt(call.arguments["messages"], flawed=True) for call in calls if task_of(call) == task]


def statements_checked(calls: list[Call]) -> int:
    return sum(len(prompt.lines("statements")) for prompt in calls_at("verify", calls))


def require_lengths(calls: list[Call]) -> None:
    if unknown := sorted(set(map(task_of, calls)) - _reply_tokens().keys()):
        raise SystemExit(f"{REPLY_TOKENS} has no figure for {', '.join(unknown)}, so the time would mean nothing.")


def require_rewrites(calls: list[Call], false_figures: int) -> None:
    """A session that skipped work must not pass for a fast one."""
    asked = calls_at("rewrite", calls)
    mended = sum(any(replies.is_flawed(line, prompt) for line in prompt.lines("flagged")) for prompt in asked)
    if mended != false_figures:
        raise SystemExit(
            f"{mended} of {false_figures} false figures were sent for rewriting. Does the corpus cover the question?"
        )
    if asked and not false_figures:
        raise SystemExit("An answer that should have passed was rewritten. Try another question.")


@cache
def _reply_tokens() -> dict[str, int]:
    return json.loads(REPLY_TOKENS.read_text())
