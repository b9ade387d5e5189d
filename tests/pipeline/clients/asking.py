"""The one question that these tests put to a model, and ways to answer it."""

from pydantic import BaseModel, Field

from pipeline.clients.model.client import Prompt

GOOD = '{"colours": ["red"]}'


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


def error(status, message, **fields):
    return status, {"error": {"message": message, **fields}}
