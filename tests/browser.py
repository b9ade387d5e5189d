"""Real Chromium for tests. A test module imports the fixture: `from tests.browser import browser`."""

import os
import shutil
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright

NAMES = ["chromium", "chromium-browser", "google-chrome"]
# Without these Chromium calls its maker's servers at every start.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}


@asynccontextmanager
async def chromium():
    """For a fixture of a wider scope than `browser`'s."""
    executable = next(filter(None, map(shutil.which, NAMES)), None)
    if executable is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Chromium is not on PATH. On Debian: apt-get install chromium")
    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(executable_path=executable, args=FLAGS)
        try:
            yield launched
        finally:
            await launched.close()


@pytest.fixture
async def browser():
    """A Playwright browser of the test's own. `await browser.new_page(**PHONE)` is a phone."""
    async with chromium() as launched:
        yield launched
