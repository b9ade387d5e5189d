import pytest

from tests.pipeline.desk import open_desk


@pytest.fixture
async def desk():
    async with open_desk() as desk:
        yield desk
