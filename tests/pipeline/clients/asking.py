"""The one question that these tests put to a model, and ways to answer it."""

from pydantic import BaseModel, Field

from bot.sandbox.model.dialects import DIALECTS
from pipeline.clients.model.client import Prompt
from pipeline.clients.model.providers import PROVIDERS

GOOD = '{"colours": ["red"]}'
PROFILES = {dialect: each for each in PROVIDERS for dialect in DIALECTS if dialect.startswith(each.name.lower())}
"""By the name of the stand-in's dialect."""


class Colours(BaseModel):
    colours: list[str] = Field(min_length=1)


async def ask(model, accounts, user="Which colours?", role="reasoning", check=None):
    reply = await model.ask(role, Prompt("You name colours.", user), Colours, accounts.meter, check)
    return reply.colours


def in_turn(*replies):
    left = iter(replies)
    return lambda messages: next(left)


def completion(content=GOOD, finish_reason="stop", usage=None, **message):
    return 200, {
        "choices": [{"message": {"content": content, **message}, "finish_reason": finish_reason}],
        "usage": usage,
    }


def formats(bodies):
    return [body.get("response_format", {}).get("type") for body in bodies]


def error(status, message, **fields):
    return status, {"error": {"message": message, **fields}}
