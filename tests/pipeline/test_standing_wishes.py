"""A channel's standing notes, and the sites that the operator excludes."""

import pytest

from pipeline.errors import Interrupted
from pipeline.follow_up import follow_up
from pipeline.values.outline import Scope
from pipeline.values.source import Page
from tests.pipeline.desk import SPEED, TWO_PARTS, Gate, texts

NOTES = ["We run 7319 workers on AWS", "never use ops-weekly.example"]


def sites(report):
    return {source.site for source in report.sources}


@pytest.mark.parametrize("way", ["report", "quick"])
async def test_notes_reach_every_prompt_with_a_brief_and_filter_every_search(desk, way):
    desk.notes += NOTES

    report = await getattr(desk, way)(SPEED)

    briefed = [call.prompt for call in desk.server.calls if "<brief>\n" in call.prompt]
    assert desk.calls("verify") and briefed and all(NOTES[0] in prompt for prompt in briefed)
    assert all(call.arguments["exclude_domains"] == ["ops-weekly.example"] for call in desk.tavily.calls)
    assert "ops-weekly.example" not in sites(report)


@pytest.mark.parametrize("notes", [NOTES[:1], []])
async def test_a_note_vouches_for_a_figure(desk, notes):
    desk.notes += notes
    desk.edits["quick_answer"] = lambda reply, _: reply["answer"][-1].update(text="This suits 7319 workers.")
    desk.edits["verify"] = lambda reply, prompt: {
        "verdicts": [
            {"statement": line["statement"], "ruling": "supported", "passages": line["cites"]}
            for line in prompt.lines("statements")
        ]
    }

    assert ("7319" in texts(await desk.quick(SPEED))) == bool(notes)
    assert any("standing_notes" in call.prompt for call in desk.server.calls) == bool(notes)


async def test_a_quick_question_outranks_a_note(desk):
    desk.notes += NOTES
    await desk.quick(f"{SPEED} Only use ops-weekly.example")
    assert desk.outline.scope == Scope(include_domains=["ops-weekly.example"])


async def test_an_excluded_site_is_never_searched_or_shown_even_if_people_ask_for_it(desk):
    desk.excluded.append("ops-weekly.example")
    link = "https://www.News.ops-weekly.example/queues"
    desk.materials.append(Page(url=link, title="Queues", text="A SQLite job queue handles 5 jobs per second."))

    report = await desk.report(SPEED)
    await follow_up("m", "What about zebras?", desk.brief, desk.outline, [], desk.context())

    assert all(call.arguments["exclude_domains"] == desk.excluded for call in desk.tavily.calls)
    assert not any('ops-weekly.example"' in call.prompt for call in desk.server.calls)
    assert [(each.name, each.cause) for each in report.left_out] == [(link, "excluded")]
    searches = len(desk.tavily.calls)
    desk.outline = desk.outline.model_copy(update={"scope": Scope(include_domains=desk.excluded)})
    await follow_up("n", "What about zebras?", desk.brief, desk.outline, [], desk.context())
    assert len(desk.tavily.calls) == searches


async def test_later_runs_do_not_cite_a_stored_page_whose_site_was_excluded_since(desk):
    first = await desk.report(TWO_PARTS)
    site, calls = first.sources[0].site, len(desk.server.calls)
    desk.excluded.append(site)

    answer = await follow_up("m", first.summary.answer[0].text, desk.brief, desk.outline, [], desk.context())
    later = [await desk.edition("one page"), await desk.edition("the full report")]
    later.append(await desk.reissue(edition_of=None))

    assert all(report.sources and site not in sites(report) for report in filter(None, [*later, answer.report]))
    assert not any(f'"site":"{site}"' in call.prompt for call in desk.server.calls[calls:])


async def test_a_paused_run_drops_what_it_had_checked_against_a_site_excluded_since(desk):
    await desk.plan(TWO_PARTS)
    ledger = desk.ledger
    desk.ledger = Gate(ledger, lambda stage: stage == "summarise" and Interrupted())
    with pytest.raises(Interrupted):
        await desk.research()
    desk.ledger = ledger
    record = await desk.record()
    cited = record.passages[record.subtopics[0].statements[1].verdict.passages[0]].source
    desk.excluded += [source.site for source in record.subtopics[0].sources if source.id == cited]

    report = await desk.research()

    assert report.sources and desk.excluded[0] not in sites(report)
