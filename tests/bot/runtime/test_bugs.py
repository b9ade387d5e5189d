"""A bug of ours is owned up to, and leaves the thread working."""

import pytest

from pipeline.report.render import MissingFont
from tests.bot.team import SPEED, download


def broken(*_, **__):
    raise ZeroDivisionError("internal detail")


@pytest.mark.parametrize("place", ["pipeline.stages.quick.verify_draft", "bot.slack.outbox.report_message"])
@pytest.mark.logs("internal detail")
async def test_bug_in_a_job_or_its_message_pauses_without_a_stack_trace(slack, monkeypatch, caplog, place):
    with monkeypatch.context() as patch:
        patch.setattr(place, broken)
        thread = await slack.mention(f"quick: {SPEED}")
        pause = await thread.wait_for_button("resume")

    assert "went wrong" in pause.text and "internal detail" not in thread.transcript
    assert "internal detail" in caplog.text
    await pause.click("resume")
    await thread.wait_for_button("evidence")


@pytest.mark.logs("internal detail")
async def test_click_that_cannot_be_played_can_be_made_again(slack, monkeypatch):
    thread = await slack.mention(SPEED)
    outline = await thread.wait_for_button("approve")
    with monkeypatch.context() as patch:
        patch.setattr("bot.conversation.steps.approve", broken)
        await outline.click("approve")
        await thread.wait_for_ephemeral("try again")

    await outline.click("approve")

    await thread.wait_for_file()


@pytest.mark.parametrize(
    ("fault", "said", "delivered"),
    [(ZeroDivisionError(), "A file is missing", ["md"]), (MissingFont("ก"), "no font", ["md", "html"])],
)
@pytest.mark.logs("could not be written as pdf")
async def test_format_that_cannot_be_written_keeps_no_other_back(bot, monkeypatch, fault, said, delivered):
    def write_pdf(*_):
        raise fault

    monkeypatch.setattr("pipeline.report.render.pdf.write", write_pdf)
    slack = await bot.start(formats="pdf,md")
    thread = await slack.mention(SPEED)
    await (await thread.wait_for_button("approve")).click("approve")

    await thread.wait_for(said)

    assert [file.name.rpartition(".")[2] for file in thread.files] == delivered
    assert await download(thread, await thread.wait_for_button("evidence"), "Word")
