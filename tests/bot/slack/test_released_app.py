"""An app that was installed from the first release's manifest, and never reinstalled."""

from pathlib import Path

import yaml

from bot.slack.manifest import OPTIONAL_SCOPES, load_manifest
from tests.bot.team import QUEUES, report_of

RELEASED = yaml.safe_load((Path(__file__).parents[2] / "released/stored/manifest.yml").read_text(encoding="utf-8"))
SCOPES = set(RELEASED["oauth_config"]["scopes"]["bot"])


def test_every_scope_added_since_is_optional():
    assert set(load_manifest()["oauth_config"]["scopes"]["bot"]) - SCOPES == set(OPTIONAL_SCOPES)


async def test_it_takes_a_question_with_a_file_to_its_report(bot, services):
    services.slack.app.scopes = set(SCOPES)
    services.slack.app.events = set(RELEASED["settings"]["event_subscriptions"]["bot_events"])
    slack = await bot.start()

    thread = await slack.mention(QUEUES, files={"notes.txt": b"Our queue takes 40 jobs a second."})
    final = await report_of(thread)

    assert (await final.open_modal("evidence")).text
    assert "PostgreSQL" in (await slack.open_home()).text
    await (await slack.dm("help")).wait_for("quick:")
    assert not thread.ephemerals
