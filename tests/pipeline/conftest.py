import pytest

from tests.pipeline.desk import open_desk
from tests.pipeline.pages import vendors


@pytest.fixture
async def desk():
    async with open_desk() as desk:
        yield desk


@pytest.fixture
def small_desk(desk):
    """Its web is one page, so that a chapter has one section."""
    desk.tavily.pages = vendors()
    return desk
