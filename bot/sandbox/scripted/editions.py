"""Replies for planning an edition. The stand-in cannot translate, so it only marks a text with the language."""

import re

from bot.sandbox.calls import Json
from bot.sandbox.scripted.language import asked_for
from bot.sandbox.scripted.prompt import Prompt
from bot.sandbox.scripted.shapes import shape_in

_PAGE = re.compile(r"\b(?:one|a|1)[ -]pager?\b|一页", re.IGNORECASE)
CHECKLIST = re.compile(r"\bchecklist\b|(?:检查)?清单", re.IGNORECASE)
_FULL = re.compile(r"\bfull[ -](?:report|length)\b|完整", re.IGNORECASE)
_AUDIENCE = re.compile(r"\bfor (the \w+|\w+s)\b|给(\w+?)看", re.IGNORECASE)
_MARK = re.compile(r"^(?:译文：|\([a-z]{2}\) )")


def edition(prompt: Prompt) -> Json:
    words, before = (
        " ".join(line.get("text", "") for line in prompt.lines("feedback")),
        prompt.line("brief")["language"],
    )
    language = asked_for(words) or before
    shape = shape_in([words], prompt.line("shape"), prompt.say("verdicts")) or dict(prompt.line("shape"))
    if _FULL.search(words):
        shape |= {"length": "standard", "size": 0}
    if listed := CHECKLIST.search(words):
        shape |= {"length": "brief", "size": 0, "deliverables": [{"name": listed[0].capitalize(), "form": "list"}]}
    if _PAGE.search(words):
        shape["size"] = 800 if language == "zh" else 500
    if audience := _AUDIENCE.search(words):
        shape["audience"] = audience[1] or audience[2]
    translations = _marked(prompt, language) if language != before else []
    return {"language": language, "shape": shape, "translations": translations, "changes": words[:300]}


def translate(prompt: Prompt) -> Json:
    return {"translations": _marked(prompt, prompt.language)}


def unmarked(text: str) -> str:
    return _MARK.sub("", text)


def _marked(prompt: Prompt, language: str) -> list[Json]:
    mark = "译文：" if language == "zh" else f"({language}) "
    return [{"text": it["number"], "translation": mark + unmarked(it["text"])} for it in prompt.lines("texts")]
