"""The thumbs under an answer."""

import asyncio

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.sandbox.slack import COLLEAGUE, REQUESTER
from storage.retention import delete_session
from tests.bot.team import SPEED, closed


async def test_each_persons_latest_vote_is_listed_and_goes_with_the_session(bot, slack, folder):
    thread = await slack.mention(f"quick: {SPEED}")
    answer = await thread.wait_for_button("feedback")

    for user, positive in [(REQUESTER, False), (COLLEAGUE, False), (REQUESTER, True)]:
        thanked = len(thread.ephemerals)
        await answer.give_feedback(positive=positive, user=user)
        await thread.until(lambda thanked=thanked: thread.ephemerals[thanked:])

    listing = await asyncio.to_thread(CliRunner(env={"FOOTNOTE_DATA_DIR": str(folder)}).invoke, app, ["list"])
    assert "+1/-1" in listing.stdout
    session = await bot.session()
    await delete_session(bot.store.database, session.id)
    assert not await bot.store.feedback.counts([session.id])
    await bot.start()
    await closed(thread, answer)


@pytest.mark.logs("invalid_blocks")
async def test_answer_arrives_with_its_other_controls_if_slack_refuses_the_thumbs(slack):
    slack.fail("invalid_blocks", on=lambda call: "feedback_buttons" in str(call.arguments.get("blocks")))

    answer = await (await slack.mention(f"quick: {SPEED}")).wait_for_button("evidence")

    assert answer.actions == ["evidence", "download"] and "jobs per second" in answer.text
