"""What the bot can put in a thread. These wait in the outbox as JSON."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from bot.slack.blocks.elements import Message
from pipeline.values.value import Value


class Post(Value):
    type: Literal["post"] = "post"
    message: Message
    or_to: str = ""
    """Who gets it in a DM if the thread will not take it."""


class Whisper(Value):
    """A message that only one person sees."""

    type: Literal["whisper"] = "whisper"
    user: str
    message: Message


class Upload(Value):
    type: Literal["upload"] = "upload"
    result: str
    """The key of the message that announced the report."""
    formats: tuple[str, ...]
    or_to: str


Outgoing = Post | Whisper | Upload
OUTGOING: TypeAdapter[Outgoing] = TypeAdapter(Annotated[Outgoing, Field(discriminator="type")])
