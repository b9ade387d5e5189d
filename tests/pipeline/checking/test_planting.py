"""The benchmark of planted errors, on the drafts of a scripted session."""

import json

import pytest

from bot.sandbox import scripted
from pipeline.context import Context
from pipeline.ledger import names
from pipeline.ledger.in_memory import InMemoryLedger
from pipeline.values.source import Page
from pipeline.values.verdict import Checked, Claim, Verdict
from tests.pipeline.desk import TODAY, TWO_PARTS
from tests.pipeline.edits import passes_everything


@pytest.mark.parametrize(("gullible", "caught"), [(False, "3/3"), (True, "0/3")])
async def test_only_errors_that_code_cannot_see_are_planted_and_the_judge_is_scored(
    desk, monkeypatch, gullible, caught
):
    monkeypatch.syspath_prepend("benchmarks")
    from verification import planting
    from verification.drafts import ChapterDraft

    await desk.report(TWO_PARTS)
    chapter = (await desk.record()).subtopics[0]
    pages = {source.key: await desk.ledger.recall(names.page(source.key), Page) for source in chapter.sources}
    prose = [each for each in chapter.statements if not each.claim.about]
    drafts = [ChapterDraft(brief=desk.brief, sources=chapter.sources, pages=pages, statements=prose)]
    edits, judge = iter(["Zebras handled 987 jobs."]), desk.server.reply

    def reply(messages):
        is_planting = scripted.stage_of(messages) == "plant"
        return json.dumps({"text": next(edits, "Zebras graze quietly.")}) if is_planting else judge(messages)

    def context():
        return Context(desk.model, desk.search, InMemoryLedger(), TODAY)

    desk.server.reply, desk.edits = reply, {"verify": passes_everything} if gullible else {}
    await planting.plant(drafts, 3, 0, context)
    lines = list(planting.summary(drafts, await planting.judge(drafts, context)))

    assert [each.claim.text for each in drafts[0].planted.values()] == ["Zebras graze quietly."] * 3
    assert f"caught {caught}" in next(line for line in lines if line.startswith("all planted"))


def test_the_statement_after_a_planted_error_does_not_give_away_the_true_wording(monkeypatch):
    monkeypatch.syspath_prepend("benchmarks")
    from verification.drafts import ChapterDraft, Planted

    true, false = (Claim(text=text, passages=["p"]) for text in ("Herons wade.", "Swifts wade."))
    claims = [true, Claim(text="So they get wet.", passages=["p"], follows=true.text)]
    statements = [Checked(claim=each, verdict=Verdict(ruling="supported")) for each in claims]
    draft = ChapterDraft.model_construct(statements=statements, planted={0: Planted(kind="subject", claim=false)})

    assert [each.follows for each in draft.claims] == ["", "Swifts wade."]
