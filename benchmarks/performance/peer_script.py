"""A scripted model and embeddings for GPT Researcher. Replies are as long as its prompts ask, and no longer."""

import base64
import json
import re
from array import array
from itertools import cycle, islice

from aiohttp import web

from bot.sandbox.scripted import aspects
from bot.sandbox.scripted.questions import keywords
from performance.script import Messages

_DIMENSIONS = 256
_SECTIONS = 3
_FRAME_WORDS = 200
"""For its introduction and its conclusion, whose prompts give no number."""


def reply(messages: Messages) -> str:
    prompt = messages[-1]["content"]
    if prompt.startswith("task: "):
        role = "You are an experienced research analyst who writes thorough, impartial and well-structured reports."
        return json.dumps({"server": "Research Agent", "agent_role_prompt": role})
    if asked := re.match(r'Write (\d+) search queries to research the following task: "(.*)"', prompt):
        angles = ("", " overview", " limits")[: int(asked[1])]
        return json.dumps([keywords(asked[2]) + angle for angle in angles])
    if asked := re.search(r"Limit the number of subtopics to a maximum of (\d+)", prompt):
        return json.dumps({"subtopics": [{"task": aspect.english} for aspect in aspects.ALL[: int(asked[1])]]})
    if "construct a draft section title headers" in prompt:
        return "\n".join(f"### {_prose(prompt, 6, section)}" for section in range(_SECTIONS))
    if asked := re.search(r"(?:and at least|have a minimum length of) (\d+) words\.", prompt):
        words = int(asked[1]) // _SECTIONS
        sections = (f"### {_prose(prompt, 6, at)}\n\n{_prose(prompt, words, at)}" for at in range(_SECTIONS))
        return "\n\n".join([f"## Report {len(prompt)}", *sections])
    if "detailed report introduction" in prompt or "write a concise conclusion" in prompt:
        return _prose(prompt, _FRAME_WORDS, 0)
    raise ValueError(f"The script has no reply to: {prompt[:200]}")


async def embed(request: web.Request) -> web.Response:
    """Counts of the tokens, with no delay, and not counted as a model call. Both favour GPT Researcher."""
    data = []
    for index, tokens in enumerate((await request.json())["input"]):
        vector = array("f", [0] * _DIMENSIONS)
        for token in tokens:
            vector[token % _DIMENSIONS] += 1
        data.append({"object": "embedding", "index": index, "embedding": base64.b64encode(vector).decode()})
    return web.json_response({"object": "list", "data": data, "usage": {"prompt_tokens": 0, "total_tokens": 0}})


def _prose(prompt: str, words: int, section: int) -> str:
    start = section * 500
    return " ".join(islice(cycle(re.findall(r"[A-Za-z]+", prompt)), start, start + words))
