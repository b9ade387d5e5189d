"""A stand-in for a model. It derives each reply from the request by matching words, and understands nothing.

Its reports are sentences copied from the pages, so they show how Footnote works and not how well it researches.
"""

import json
from collections.abc import Callable

from bot.sandbox.calls import Json
from bot.sandbox.scripted import (
    checking,
    claims,
    editions,
    gathering,
    intents,
    planning,
    summarising,
    tables,
    watching,
    writing,
)
from bot.sandbox.scripted.prompt import Prompt, task_of

__all__ = ["reply", "stage_of"]

_SCRIPTS: dict[str, Callable[[Prompt], Json]] = {
    "intent": intents.intent,
    "clarify": planning.clarify,
    "quick": planning.quick,
    "scope": planning.scope,
    "outline": planning.outline,
    "scout": planning.scout,
    "revision_queries": planning.revision_queries,
    "revise": planning.revise,
    "lift": planning.lift,
    "edition": editions.edition,
    "translate": editions.translate,
    "route": planning.route,
    "search": gathering.search,
    "compute": tables.compute,
    "rate": gathering.rate,
    "reflect": gathering.reflect,
    "reflect_connected": gathering.reflect,
    "dig": gathering.dig,
    "integrate": gathering.integrate,
    "screen": gathering.screen,
    "write": writing.write,
    "quick_answer": writing.quick_answer,
    "summarise": summarising.summarise,
    "overview": summarising.overview,
    "advise": summarising.advise,
    "deliver_table": summarising.deliver_table,
    "deliver_text": summarising.deliver_text,
    "review": summarising.review,
    "follow_up": writing.follow_up,
    "claims": claims.claims,
    "verify": checking.verify,
    "rewrite": checking.rewrite,
    "correct": checking.rewrite,
    "watch_queries": watching.queries,
    "compare": watching.compare,
    "news": watching.news,
}


def reply(messages: list[dict[str, str]], flawed: bool = False) -> str:
    """If `flawed`, one statement of each subtopic, summary and follow-up has a figure that no page gives."""
    script = _SCRIPTS.get(stage_of(messages))
    if script is None:
        return json.dumps({"stand_in": "This scripted model answers only Footnote's own prompts."})
    return json.dumps(script(Prompt(messages, flawed)), ensure_ascii=False)


def stage_of(messages: list[dict[str, str]]) -> str:
    """The name of the prompt's template, which for a stage of the method is the stage's. Empty for any other prompt."""
    return task_of(messages)
