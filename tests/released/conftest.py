from tests.bot.conftest import *  # noqa: F403
