"""The sandbox's scripted model, made to give Footnote as much work as a thorough real one would."""

import json
from itertools import cycle

from bot.sandbox import scripted
from bot.sandbox.calls import Call, Json
from bot.sandbox.model.tokens import count_tokens
from bot.sandbox.scripted.prompt import Prompt
from bot.sandbox.scripted.sentences import in_own_language, sentences_of, statement

Messages = list[dict[str, str]]

_STATEMENTS_A_PART = 7
_PARTS_A_THEME = 3


def reply(messages: Messages) -> str:
    """No source is rated low, subtopics are written to their limit, and each, like the summary, has a false figure."""
    stage, prompt = scripted.stage_of(messages), Prompt(messages, flawed=True)
    written = json.loads(scripted.reply(messages, flawed=True))
    if stage == "rate":
        for rating in written["ratings"]:
            rating["overall"] = rating["overall"].replace("low", "medium")
    if stage == "write":
        _fill(written, prompt)
    text = json.dumps(written, ensure_ascii=False)
    return text + "    " * max(_usual_tokens(stage, prompt) - count_tokens(text), 0)


def calls_at(stage: str, calls: list[Call]) -> list[Prompt]:
    asked = (call.arguments["messages"] for call in calls)
    return [Prompt(messages, flawed=True) for messages in asked if scripted.stage_of(messages) == stage]


def require_rewrites(calls: list[Call], subtopics: int) -> None:
    """A session that skipped work must not pass for a fast one."""
    mended = sum(
        any(prompt.say("flaw").strip() in line["text"] for line in prompt.lines("flagged"))
        for prompt in calls_at("rewrite", calls)
    )
    if mended != subtopics + 1:
        raise SystemExit(
            f"{mended} false figures were sent for rewriting, and {subtopics} subtopics and a summary have "
            f"{subtopics + 1}. Does the corpus cover the question?"
        )


def _fill(article: Json, prompt: Prompt) -> None:
    """Adds further sentences of the passages shown, as far as they and the article's shape allow."""
    written = json.dumps(article, ensure_ascii=False)
    room = prompt.line("limits")["statements"] - written.count('"passages":')
    sentences = in_own_language(sentences_of(list(prompt.passages.values())), prompt)
    spare = [statement(each.worded(prompt), [each.passage.label]) for each in sentences if each.text not in written]
    for theme in article["main_findings"]:
        theme["parts"] += [{"subheading": "", "statements": []} for _ in range(_PARTS_A_THEME - len(theme["parts"]))]
    parts = [part["statements"] for theme in article["main_findings"] for part in theme["parts"]]
    for statements, extra in zip(cycle(parts), spare[: max(room, 0)], strict=False):
        if len(statements) < _STATEMENTS_A_PART:
            statements.append(extra)
    for theme in article["main_findings"]:
        theme["parts"] = [part for part in theme["parts"] if part["statements"]]


def _usual_tokens(stage: str, prompt: Prompt) -> int:
    """Replies are padded to these lengths, so that a delay by the token is not flattered by terse ones."""
    sources = sum("source" in line for line in prompt.lines("sources"))
    return {
        "clarify": 300,
        "outline": 600,
        "scout": 600,
        "rate": 80 * sources,
        "reflect": 300 + 80 * sources,
        "integrate": 1_000,
        "write": 90 * prompt.line("limits").get("statements", 0),
        "verify": 70 * len(prompt.lines("statements")),
        "rewrite": 90 * len(prompt.lines("flagged")),
        "summarise": 500 if prompt.line("brief").get("kind") == "fact" else 1_500,
    }.get(stage, 100)
