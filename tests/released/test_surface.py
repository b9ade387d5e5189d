"""What the release offered to programs is still offered."""

import socket
from typing import Annotated, Literal

import aiohttp
import pytest
from pydantic import Field, create_model

from tests.released.stores import released_surface
from tests.released.surface import breaches, describe, surface

RELEASED = released_surface()


def test_no_command_flag_setting_or_field_is_lost_or_narrowed():
    assert breaches(RELEASED["parts"], surface()) == []


async def test_every_route_is_served(bot):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        host, port = spare.getsockname()
    await bot.start(http=(host, port))

    statuses = {}
    async with aiohttp.ClientSession(f"http://{host}:{port}") as client:
        for route in RELEASED["routes"]:
            async with client.request(*route.split()) as response:
                statuses[route] = response.status

    assert statuses == {"GET /health": 200, "HEAD /health": 200, "POST /slack/events": 401}


def breaches_after(**changes):
    fields = {"unit": (Literal["page", "sheet"], ...), "names": (list[str | None], []), "at": (from_(1), 1)}
    old, new = (
        {"Place": describe(create_model("Place", **{name: it for name, it in each.items() if it}).model_json_schema())}
        for each in (fields, fields | changes)
    )
    return breaches(old, new)


def from_(least):
    return Annotated[int, Field(ge=least)]


@pytest.mark.parametrize(
    ("changes", "breach"),
    [
        ({"at": None}, "has lost at as integer"),
        ({"at": (str, "")}, "has lost at as integer"),
        ({"at": (from_(2), 2)}, "now demands at minimum: 2"),
        ({"at": (from_(1), ...)}, "now demands at required: True"),
        ({"unit": (Literal["page"], ...)}, "has lost unit = sheet"),
        ({"names": (list[str], [])}, "has lost names[] as null"),
        ({"row": (int, ...)}, "now demands row required: True"),
    ],
)
def test_loss_is_noticed(changes, breach):
    assert breaches_after(**changes) == [f"Place {breach}"]


def test_additions_pass():
    wider = {"unit": (Literal["page", "sheet", "query"], "page"), "at": (from_(0) | None, 1), "row": (from_(5), 5)}

    assert breaches_after(**wider) == []
