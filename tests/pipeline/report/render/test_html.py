"""The HTML report in real Chromium."""

import pypdfium2
import pytest
import pytest_asyncio
from playwright.async_api import expect

from pipeline.report.render import render
from tests.browser import PHONE, chromium
from tests.pipeline.report.render.readers import texts_of
from tests.pipeline.report.render.samples import AMOUNTS, PAGE, rich, short, wide

pytestmark = pytest.mark.asyncio(loop_scope="module")

COMMIT = "Jobs are rows in a PostgreSQL table. A job exists only if the transaction around it commits."
BENCH = "On one machine, with empty jobs, Heron sustained 4,200 jobs a second and Kestrel 31,000."


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with chromium() as launched:
        yield launched


@pytest_asyncio.fixture(loop_scope="module")
async def visit(browser, tmp_path):
    """Opens a report from disk, and fails the test if it loads anything or logs an error."""
    file, contexts, trouble = tmp_path / "report.html", [], []

    async def visit(report, **device):
        file.write_bytes(await render(report, "html"))
        contexts.append(await browser.new_context(offline=True, **device))
        page = await contexts[-1].new_page()
        page.on("request", lambda request: request.url == file.as_uri() or trouble.append(request.url))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        await page.goto(file.as_uri())
        return page, page.get_by_role("dialog")

    yield visit
    for context in contexts:
        await context.close()
    assert trouble == []


async def test_pointing_at_a_citation_shows_its_passage_site_and_date(visit):
    page, card = await visit(rich())
    await page.locator(".cite").nth(1).hover()
    await expect(card).to_contain_text(BENCH)
    await expect(card).to_contain_text("queuelab.example · 2026-01-14")

    await card.get_by_role("link").first.hover()
    await page.wait_for_timeout(350)
    await expect(card).to_be_visible()

    await page.mouse.move(1, 1)
    await expect(card).to_be_hidden()


async def test_the_keyboard_reaches_the_evidence_and_comes_back(visit):
    page, card = await visit(rich())
    citations = page.locator(".cite")

    await page.keyboard.press("Tab")
    await expect(card).to_contain_text(COMMIT)
    for key in ("Enter", "Tab", "Tab"):
        await page.keyboard.press(key)
    await expect(card.get_by_role("link", name="Open the page at this passage")).to_be_focused()

    for key in ("Tab", "Tab"):
        await page.keyboard.press(key)
    await expect(citations.nth(1)).to_be_focused()
    await expect(card).to_contain_text(BENCH)
    for key in ("Enter", "Escape"):
        await page.keyboard.press(key)
    await expect(card).to_be_hidden()
    await expect(citations.nth(1)).to_be_focused()


async def test_on_a_phone_a_tap_shows_an_attached_files_page_and_nothing_overflows(visit):
    page, card = await visit(rich("zh").model_copy(update={"question": "x" * 200}), **PHONE)
    citation = page.locator(".cite").nth(2)
    await citation.tap()

    await expect(card).to_contain_text("第 4 页")
    await expect(card).to_contain_text("最繁忙的一小时平均每秒 420 个任务。")
    await expect(card.get_by_role("link")).to_have_text(["在来源列表中查看"])
    await expect(card).to_be_in_viewport(ratio=0.99)
    assert (await citation.bounding_box())["y"] < (await card.bounding_box())["y"]
    assert await page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]

    await card.get_by_role("button", name="关闭").tap()
    await expect(card).to_be_hidden()


async def test_without_scripts_a_citation_leads_to_its_passage(visit):
    page, _ = await visit(rich(), java_script_enabled=False)
    await page.locator(".cite").first.click()
    await expect(page.get_by_text(COMMIT)).to_be_in_viewport()
    await page.get_by_role("link", name="Back to the text 1").first.click()
    await expect(page.locator(".cite").first).to_be_in_viewport()


async def test_the_card_leads_to_the_list_of_sources_and_the_list_back_to_that_citation(visit):
    page, card = await visit(rich())
    citation = page.locator("td .cite").first
    await citation.click()

    await card.get_by_role("link", name="Show in the list of sources").click()
    await expect(card).to_be_hidden()
    await expect(page.locator(".sources").get_by_text(COMMIT)).to_be_in_viewport()
    await expect(citation).not_to_be_in_viewport()

    await page.keyboard.press("Enter")
    await expect(citation).to_be_in_viewport()
    await expect(citation).to_be_focused()


async def test_a_wide_table_in_the_card_has_its_lead_in_and_scrolls_by_keyboard(visit):
    page, card = await visit(wide())
    for key in ("Tab", "Enter", "Tab", "Tab"):
        await page.keyboard.press(key)
    await expect(card).to_contain_text("What the year cost:")
    await expect(card.get_by_text(AMOUNTS[-1])).not_to_be_in_viewport()

    for _ in range(40):
        await page.keyboard.press("ArrowRight")
    await expect(card.get_by_text(AMOUNTS[-1])).to_be_in_viewport()


async def test_a_wide_table_is_printed_whole_with_no_figure_split(visit):
    page, _ = await visit(wide())
    words = " ".join(texts_of(pypdfium2.PdfDocument(await page.pdf(format="A4")))).split()
    assert [word for word in words if word in AMOUNTS] == AMOUNTS


async def test_marks_and_corrections_can_be_seen(visit):
    page, _ = await visit(rich())
    await expect(page.locator(".answer .analysis")).to_have_text("†")
    await expect(page.locator(".disputed").first).to_be_visible()
    await page.get_by_text("What was rewritten or removed (2)").click()
    await expect(page.locator("del")).to_have_text([correction.original for correction in rich().corrections])
    await expect(page.get_by_text("The passage gives 4,200, not 42,000.")).to_be_visible()


async def test_markup_in_a_page_is_text_in_the_card(visit):
    text = "</div><script>console.log(1)</script><img src=x onerror=console.log(2)>"
    page, card = await visit(short(source={"title": text}, passage={"text": text}))
    await page.locator(".cite").click()
    await expect(card.locator("strong")).to_have_text(text)
    await expect(card.locator("blockquote")).to_have_text(text)


@pytest.mark.parametrize(
    ("stored", "published"),
    [
        (
            "A **well-known** rule, in [the guide](/g): a failed job is tried five more times.\nThen it waits.",
            "<p>A <b>well-known</b> rule, in <a>the guide</a>: a failed job is tried five more times.<p>Then it waits.",
        ),
        (
            "失败的任务会**再重试五次**，每次的间隔都会加倍，此后任务将被搁置，等待管理员处理。",
            "<p>失败的任务会<b>再重试五次</b>，每次的间隔都会加倍，此后任务将被搁置，等待管理员处理。",
        ),
    ],
    ids=["en", "zh"],
)
async def test_the_link_opens_the_page_scrolled_to_the_passage(visit, stored, published):
    page, card = await visit(short(passage={"text": stored}))
    body = f"<!doctype html><meta charset=utf-8><div style='height: 5000px'></div><main>{published}</main>"
    await page.context.route("**/*", lambda route: route.fulfill(content_type="text/html", body=body))
    await page.locator(".cite").click()

    async with page.context.expect_page() as opening:
        await card.get_by_role("link").first.click()
    source = await opening.value

    await expect(source.locator("main")).to_be_in_viewport()
    assert source.url.startswith(PAGE)
