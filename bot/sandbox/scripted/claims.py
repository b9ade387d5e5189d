"""Replies for listing a text's claims: each sentence is its own claim, unless it looks like none."""

import re

from bot.sandbox.calls import Json
from bot.sandbox.scripted.prompt import Prompt
from pipeline.sources.markup import without_citations
from pipeline.sources.terms import terms

_NO_CLAIM = re.compile(
    r"[?？:：]$|^(?:I|We|Let|Please|Thanks?|Hi|Hello|Dear|In my)\b|^(?:我|请|谢谢|感谢|你好|大家好)", re.IGNORECASE
)
_CITATION = re.compile(r"\s*[(（](?:Sources?:|来源：)[^()（）]*[)）]")


def claims(prompt: Prompt) -> Json:
    return {
        "sentences": [{"sentence": line["sentence"], "claims": _claims(line)} for line in prompt.lines("sentences")]
    }


def _claims(line: Json) -> list[Json]:
    text = without_citations(_CITATION.sub("", line["text"]))
    is_label = line.get("form") in ("heading", "reference") or (line.get("form") == "row" and "columns" not in line)
    if is_label or _NO_CLAIM.search(text) or len(terms(text)) < 3:
        return []
    return [{"text": part[:900], "query": part[:300]} for part in re.split(r"; |；", text) if part.strip()]
