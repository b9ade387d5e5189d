"""The sandbox's page in real Chromium, with the real bot behind it."""

import asyncio
import re

import aiohttp
import pytest
from playwright.async_api import expect

from bot.cli.sandbox import modes
from tests.bot import values
from tests.browser import PHONE, browser  # noqa: F401

expect.set_options(timeout=90_000)


@pytest.fixture
async def address(unconfigured, monkeypatch, capsys):
    """Where `footnote sandbox` says that it is."""
    monkeypatch.setenv("FOOTNOTE_SHARE_OF_SLACK_RATE", "2")
    monkeypatch.setattr(modes, "MODEL_SECONDS", 0.05)
    serving = asyncio.create_task(modes.browse(None, None))
    while not (found := re.search(r"http://127\.0\.0\.1:\d+", capsys.readouterr().out)):
        await asyncio.wait([serving], timeout=0.05)
        assert not serving.done(), serving.result()
    yield found[0]
    serving.cancel()
    await asyncio.wait([serving])


@pytest.fixture
async def page(browser, address):  # noqa: F811
    """A test fails if the page throws, or asks for anything that is not the sandbox's."""
    page, faults = await (await browser.new_context()).new_page(), []
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
    await page.goto(address)
    yield page
    assert faults == []


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def send(page, text):
    await page.get_by_label("Message").fill(text)
    await page.keyboard.press("Enter")


async def opened(page, link):
    async with page.context.expect_page() as tab:
        await link.click()
    return await tab.value


async def test_from_an_example_question_to_the_report_files(page):
    thread = page.get_by_role("log")
    await expect(page.get_by_role("note")).to_contain_text("Model: a scripted stand-in")
    await page.get_by_role("button", name="Should a small team use").click()
    await page.get_by_role("radio", name="Cost").check()
    await button(page, "Continue").click()
    await expect(thread).to_contain_text("→ Cost")

    await expect(button(page, "Revise")).to_be_in_viewport()
    await button(page, "Revise").click()
    await button(page.get_by_role("dialog"), "Revise").click()
    await expect(page.get_by_role("dialog")).to_contain_text("required")
    await page.get_by_label("What should change?").fill("add a part on backups")
    await button(page.get_by_role("dialog"), "Revise").click()
    await expect(thread).to_contain_text("5. Backups")
    await expect(button(page, "Approve")).to_have_count(1)
    await button(page, "Approve").click()
    await expect(thread).to_contain_text("Backups — done")

    markdown = await opened(page, page.locator("a.file[href$='.md']"))
    await expect(markdown.locator("body")).to_contain_text("(Source: [")
    pdf = await page.evaluate("fetch(document.querySelector('a.file[href$=pdf]').href).then((it) => it.text())")
    assert pdf.startswith("%PDF")
    await button(page, "Download…").click()
    await page.get_by_role("menuitem", name="HTML, with evidence").click()
    html = await opened(page, page.locator("a.file[href$='.html']"))
    await expect(html.get_by_role("heading", level=1)).to_contain_text("job queue")
    assert await html.evaluate("origin") == "null"

    await button(page, "Show evidence").click()
    await expect(page.get_by_role("dialog")).to_contain_text("(sample page)")
    await page.keyboard.press("Escape")
    source = await opened(page, thread.get_by_role("link", name="[1]").first)
    await expect(source.locator("body")).to_contain_text("its figures are made up")

    await page.get_by_role("link", name="Home tab").click()
    await page.get_by_role("link", name="Open the thread").click()
    await page.reload()
    await expect(thread).to_contain_text("your report is ready")


async def test_an_attached_file_is_cited_in_chinese_on_a_phone(page):
    await page.set_viewport_size(PHONE["viewport"])
    notes = "# 水獭观察\n\n海獭每天在海藻里睡觉大约 11 个小时，睡觉时会用海藻缠住身体。".encode("gbk")
    await page.get_by_label("Attach files").set_input_files({"name": "水獭.md", "mimeType": "", "buffer": notes})
    await send(page, "快速：海獭每天睡觉几个小时？")

    await expect(page.locator("article", has=button(page, "查看证据"))).to_contain_text(
        re.compile("11 个小时.*水獭.md")
    )
    assert await page.evaluate("scroller.scrollWidth <= innerWidth && document.body.scrollWidth <= innerWidth")


async def test_typed_markup_stays_text_and_an_ephemeral_message_is_marked(page):
    question = "Compare <img src=x onerror=alert(1)> & <b>SQLite</b> for a job queue"
    await send(page, question)
    await button(page, "Skip").click()
    await expect(button(page, "Approve")).to_be_visible()
    await page.get_by_label("Mention").uncheck()
    await send(page, "thanks")

    await expect(page.locator("article", has_text="Only visible to you")).to_contain_text("I have changed nothing")
    await expect(page.locator("article").first).to_contain_text(question)
    await expect(page.locator("img, b")).to_have_count(0)


async def test_table_is_drawn_as_text_and_does_not_widen_a_phone(page, monkeypatch):
    async def research(*_):
        return values.report(values.table(columns=12, text="<b>900</b> *jobs*"))

    monkeypatch.setattr("bot.work.jobs.research", research)
    await page.set_viewport_size(PHONE["viewport"])

    await send(page, "quick: How fast is a SQLite job queue?")

    await expect(page.get_by_role("cell", name="<b>900</b> *jobs* [1]")).to_have_count(24)
    assert await page.evaluate("scroller.scrollWidth <= innerWidth && document.body.scrollWidth <= innerWidth")


async def test_only_its_own_page_may_use_the_sandbox(address):
    async def status(**headers):
        async with aiohttp.request("POST", f"{address}/page/send", data={"text": "help"}, headers=headers) as response:
            return response.status

    assert await status(Origin=address) == 200
    assert await status(Origin="https://elsewhere.example") == 403
    assert await status(Origin="null") == 403
    assert await status(Host="elsewhere.example") == 403
