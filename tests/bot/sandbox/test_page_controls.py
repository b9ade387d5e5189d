"""The page's controls in real Chromium. A small Bolt app takes the bot's place, so each test says what is posted."""

import json
import re

import aiohttp
import pytest
from playwright.async_api import expect

from bot.sandbox.page import add_page
from bot.sandbox.services import Services
from bot.sandbox.slack import PUBLIC
from tests.bot.sandbox.test_page import button
from tests.bot.sandbox.test_slack_people import FEEDBACK, MODAL, OPTIONS, plain
from tests.browser import PHONE, browser  # noqa: F401

BANNER = "Nothing is billed. " + "Slack is a stand-in. " * 9
CONTROLS = [
    {"type": "button", "action_id": "stop", "text": plain("Stop")},
    {"type": "button", "action_id": "revise", "text": plain("Revise")},
    {"type": "static_select", "action_id": "download", "placeholder": plain("Download"), "options": OPTIONS},
]


def saying(text):
    return [
        {"type": "section", "text": plain(text)},
        {"type": "actions", "elements": CONTROLS},
        {"type": "context_actions", "elements": [FEEDBACK]},
    ]


@pytest.fixture
async def stand_ins():
    services = Services()
    add_page(services, BANNER, ["An example"])
    async with services:
        yield services


@pytest.fixture
async def actions(workspace, bolt, connect):
    """What the app has been told of clicks and picks. Its Home tab counts the threads."""
    told = []
    workspace.workspace.trigger_lifetime = 60

    @bolt.action(re.compile("."))
    async def record(ack, action, body, client):
        told.append(action.get("selected_option", action).get("value", action["action_id"]))
        await ack()
        if action["action_id"] == "revise":
            await client.views_open(trigger_id=body["trigger_id"], view=MODAL)

    @bolt.event(re.compile("."))
    async def publish_home(event, client):
        if event["type"] == "app_home_opened":
            count = {"type": "section", "text": plain(f"Threads so far: {len(workspace.threads())}")}
            await client.views_publish(user_id=event["user"], view={"type": "home", "blocks": [count]})

    await connect()
    return told


@pytest.fixture
async def thread(workspace, client, actions):
    thread = await workspace.say("First")
    await client.chat_postMessage(channel=PUBLIC, thread_ts=thread.ts, text="-", blocks=saying("Searching"))
    return thread


@pytest.fixture
async def page(browser, stand_ins, thread):  # noqa: F811
    page, faults = await (await browser.new_context()).new_page(), []
    page.on("pageerror", faults.append)
    await page.goto(stand_ins.url)
    await visit(page, "First")
    yield page
    assert faults == []


async def visit(page, name):
    await page.get_by_role("link", name=name).click()
    await expect(page.get_by_role("link", name=name)).to_have_attribute("aria-current", "page")


async def test_a_draft_stays_with_its_thread_and_is_sent_once(page, workspace, thread):
    box, files = page.get_by_label("Message"), page.get_by_label("Attach files")
    await box.fill("加上备份")
    await files.set_input_files({"name": "notes.md", "mimeType": "", "buffer": b"Otters"})
    await visit(page, "New question")
    await expect(box).to_be_empty()
    await expect(files).to_have_value("")
    await box.fill("Another")
    await button(page, "An example").dblclick()
    await expect(page.get_by_role("log")).to_contain_text("An example")

    await visit(page, "First")
    await page.route("**/page/send", lambda route: route.abort(), times=1)
    await button(page, "Send").click()
    await expect(page.get_by_role("alert")).to_contain_text("not sent")
    await expect(box).to_have_value("加上备份")
    await button(page, "Send").dblclick()
    await expect(page.get_by_role("log")).to_contain_text("notes.md")
    await visit(page, "New question")

    await expect(box).to_have_value("Another")
    assert [len(it.messages) for it in workspace.threads()] == [3, 1]
    assert thread.messages[-1].text.endswith("加上备份")


async def test_controls_act_once_when_asked_and_outlast_a_redraw(page, client, thread, actions):
    await button(page, "Download").focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowUp", "Escape", "ArrowUp", "Enter"):
        await page.keyboard.press(key)

    await button(page, "Stop").hover()
    await page.mouse.down()
    await client.chat_update(channel=PUBLIC, ts=thread.bot_messages[0].ts, text="-", blocks=saying("Writing"))
    await expect(page.get_by_role("log")).to_contain_text("Writing")
    await expect(button(page, "Stop")).to_be_focused()
    await page.mouse.up()

    await button(page, "Good").dblclick()
    await button(page, "Bad").click()
    await expect(page.get_by_role("button", pressed=True)).to_have_accessible_name("Bad")
    assert actions == ["speed", "stop", "up", "down"]

    await client.reactions_add(channel=PUBLIC, timestamp=thread.ts, name="+1")
    await expect(page.locator("article").first).to_contain_text("👍 1")


async def test_seven_tabs_stay_current_and_a_dialog_keeps_to_its_tab_until_back(page, stand_ins, workspace):
    for _ in range(6):
        other = await page.context.new_page()
        await other.goto(f"{stand_ins.url}/#home")
        await expect(other.get_by_text("Threads so far: 1")).to_be_visible()
    await button(page, "Revise").click()
    await expect(page.get_by_role("dialog")).to_be_visible()

    await workspace.say("Second")
    await expect(other.get_by_text("Threads so far: 2")).to_be_visible()
    await expect(other.get_by_role("dialog")).to_be_hidden()

    await page.go_back()
    await expect(page.get_by_role("dialog")).to_be_hidden()
    await workspace.until(lambda: not any(it.view and it.view.is_open for it in workspace.workspace.triggers.values()))


async def test_the_banner_takes_one_line_of_a_phone_until_it_is_tapped(page):
    await page.set_viewport_size(PHONE["viewport"])
    banner = page.get_by_role("note")

    assert (await banner.bounding_box())["height"] < 40
    assert await page.evaluate("scroller.clientHeight / innerHeight") > 0.7
    await banner.click()
    assert (await banner.bounding_box())["height"] > 60


async def test_a_program_can_read_the_workspace_as_events(stand_ins):
    async with aiohttp.request("GET", f"{stand_ins.url}/page/stream") as response:
        assert json.loads((await response.content.readline()).removeprefix(b"data: "))["banner"] == BANNER
