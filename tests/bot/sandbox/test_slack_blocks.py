"""Block Kit's limits: each is allowed at its figure and refused one past it."""

import pytest

from bot.sandbox.slack.block_kit import HomeSurface, MessageSurface, ModalSurface
from bot.sandbox.slack.errors import SlackError
from bot.sandbox.slack.surfaces import accept


def plain(length=1):
    return {"type": "plain_text", "text": "字" * length}


def button(**fields):
    return {"type": "button", "text": plain(), **fields}


def actions(*elements):
    return {"type": "actions", "elements": list(elements)}


def choice(kind, count=1, **fields):
    return actions({"type": kind, "options": [{"text": plain(), "value": str(n), **fields} for n in range(count)]})


def text_box(**fields):
    return {"type": "input", "label": plain(), "element": {"type": "plain_text_input", **fields}}


def table(rows=1, cells=1, length=1, **fields):
    return {"type": "table", "rows": [[{"type": "raw_text", "text": "字" * length}] * cells] * rows, **fields}


def feedback(count=1, **fields):
    side = {"text": plain(), "value": "1", **fields}
    buttons = {"type": "feedback_buttons", "positive_button": side, "negative_button": side}
    return {"type": "context_actions", "elements": [buttons] * count}


def modal(**fields):
    return {"type": "modal", "title": plain(), "blocks": [], **fields}


def fits(surface, shape=MessageSurface):
    try:
        accept(surface, shape, "invalid_blocks")
    except SlackError:
        return False
    return True


BLOCK_LIMITS = {
    "section text": (3000, lambda n: {"type": "section", "text": plain(n)}),
    "fields": (10, lambda n: {"type": "section", "fields": [plain()] * n}),
    "field text": (2000, lambda n: {"type": "section", "fields": [plain(n)]}),
    "header": (150, lambda n: {"type": "header", "text": plain(n)}),
    "context": (10, lambda n: {"type": "context", "elements": [plain()] * n}),
    "actions": (25, lambda n: actions(*[button()] * n)),
    "button text": (75, lambda n: actions(button(text=plain(n)))),
    "button value": (2000, lambda n: actions(button(value="x" * n))),
    "button url": (3000, lambda n: actions(button(url="x" * n))),
    "action id": (255, lambda n: actions(button(action_id="x" * n))),
    "block id": (255, lambda n: {"type": "divider", "block_id": "x" * n}),
    "option text": (75, lambda n: choice("checkboxes", text=plain(n))),
    "option description": (75, lambda n: choice("checkboxes", description=plain(n))),
    "option value": (150, lambda n: choice("checkboxes", value="x" * n)),
    "select": (100, lambda n: choice("static_select", n)),
    "radio buttons": (10, lambda n: choice("radio_buttons", n)),
    "checkboxes": (10, lambda n: choice("checkboxes", n)),
    "overflow": (5, lambda n: choice("overflow", n)),
    "context actions": (5, feedback),
    "feedback text": (75, lambda n: feedback(text=plain(n))),
    "feedback value": (2000, lambda n: feedback(value="x" * n)),
    "table rows": (100, lambda n: table(rows=n)),
    "table cells": (20, lambda n: table(cells=n)),
    "table text": (2500, lambda n: table(2, 2, n)),
    "column settings": (20, lambda n: table(column_settings=[{"align": "right"}] * n)),
    "label": (2000, lambda n: text_box() | {"label": plain(n)}),
    "hint": (2000, lambda n: text_box() | {"hint": plain(n)}),
    "placeholder": (150, lambda n: text_box(placeholder=plain(n))),
    "max_length": (3000, lambda n: text_box(max_length=n)),
    "confirm": (
        300,
        lambda n: actions(button(confirm={"title": plain(), "text": plain(n), "confirm": plain(), "deny": plain()})),
    ),
}
SURFACE_LIMITS = {
    "message blocks": (50, MessageSurface, lambda n: {"blocks": [{"type": "divider"}] * n}),
    "tables in a message": (1, MessageSurface, lambda n: {"blocks": [table()] * n}),
    "tables in a view": (0, ModalSurface, lambda n: modal(blocks=[table()] * n)),
    "home blocks": (100, HomeSurface, lambda n: {"type": "home", "blocks": [{"type": "divider"}] * n}),
    "title": (24, ModalSurface, lambda n: modal(title=plain(n))),
    "submit": (24, ModalSurface, lambda n: modal(submit=plain(n))),
    "private metadata": (3000, ModalSurface, lambda n: modal(private_metadata="x" * n)),
    "250 kB": (27, ModalSurface, lambda n: modal(blocks=[{"type": "section", "text": plain(3000)}] * n)),
}


@pytest.mark.parametrize("name", BLOCK_LIMITS)
def test_limit_of_a_block(name):
    most, block = BLOCK_LIMITS[name]
    assert fits({"blocks": [block(most)]})
    assert not fits({"blocks": [block(most + 1)]})


@pytest.mark.parametrize("name", SURFACE_LIMITS)
def test_limit_of_a_surface(name):
    most, shape, surface = SURFACE_LIMITS[name]
    assert fits(surface(most), shape)
    assert not fits(surface(most + 1), shape)


@pytest.mark.parametrize(
    "blocks",
    [
        [{"type": "section", "text": plain(0)}],
        [{"type": "section"}],
        [{"type": "section", "text": plain() | {"verbatim": True}}],
        [{"type": "header", "text": {"type": "mrkdwn", "text": "x"}}],
        [{"type": "divider", "block_id": "same"}] * 2,
        [actions()],
        [actions(button(action_id="same"), button(action_id="same"))],
        [actions(button(style=None))],
        [choice("radio_buttons", 2, value="same")],
        [{"type": "carousel"}],
        [feedback(0)],
        [feedback(text="Good")],
        [feedback() | {"elements": [button()]}],
        [actions(*feedback()["elements"])],
        [table(rows=0)],
        [table(length=0)],
        [table() | {"rows": [[plain()]]}],
        [table(column_settings=[{"align": "middle"}])],
    ],
)
def test_malformed_blocks_are_refused(blocks):
    assert not fits({"blocks": blocks})


def test_a_modal_with_inputs_needs_a_submit_button():
    assert fits(modal(blocks=[text_box()], submit=plain()), ModalSurface)
    assert not fits(modal(blocks=[text_box()]), ModalSurface)
