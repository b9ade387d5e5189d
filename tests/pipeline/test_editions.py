"""A finished report is given anew from its findings."""

import pytest

from pipeline.errors import Interrupted, NoEdition, NothingFound
from pipeline.estimate import estimate
from pipeline.follow_up import follow_up
from pipeline.planning import plan_edition, prepare, revise, still_to_research
from pipeline.report.editing import size_of_report
from pipeline.values.usage import total
from tests.pipeline.desk import QUEUES, SPEED, TWO_PARTS, Gate, statements, texts

PAGE, CHINESE = "one page for the board", "用中文再写一份"


async def tokens(desk):
    used = total((await desk.ledger.usage()).values())
    return used.input_tokens + used.output_tokens


async def test_one_page_takes_under_a_third_of_the_tokens_and_full_length_under_seven_tenths(desk):
    first = await desk.report(QUEUES)
    reported, cost, searches, before = desk.outline, await tokens(desk), len(desk.tavily.calls), desk.stages()

    page = await desk.edition(PAGE)

    after_page = await tokens(desk)
    assert after_page - cost < cost / 3
    assert not {"write", "integrate", "rate"} & set(desk.stages() - before)
    assert page.summary.answer and not page.chapters and page.shape.audience == "the board"
    assert size_of_report(page.summary, []) < 500 * 1.25

    desk.outline = await plan_edition(desk.brief, reported, [CHINESE], 3, desk.context())
    chinese = await desk.research()

    assert await tokens(desk) - after_page < 0.7 * cost
    assert chinese.language == "zh" and chinese.title == f"译文：{first.title}"
    assert [each.topic for each in chinese.chapters] == [f"译文：{each.topic}" for each in first.chapters]
    assert chinese.assumptions == [f"译文：{each}" for each in first.assumptions] != []
    assert len(statements(chinese)) > 0.8 * len(statements(first))
    assert CHINESE in desk.calls("write")[-1].prompt
    assert len(desk.tavily.calls) == searches


@pytest.mark.parametrize("words", ["as a checklist", "for engineers"])
async def test_an_edition_is_checked_again(desk, words):
    first = await desk.report(TWO_PARTS)
    desk.flawed = True

    edition = await desk.edition(words)

    assert edition.corrections and not first.corrections
    assert not any(each.original in texts(edition) for each in edition.corrections)


async def test_an_edition_of_which_nothing_passes_is_no_report(desk):
    await desk.run(SPEED)
    desk.edits["verify"] = lambda reply, _: {"verdicts": [{**it, "ruling": "unsupported"} for it in reply["verdicts"]]}

    with pytest.raises(NothingFound):
        await desk.edition(PAGE)


async def test_editions_of_editions_follow_ups_the_record_and_revisions_all_work(desk):
    first = await desk.report(TWO_PARTS)
    outlines, searches = [desk.outline], len(desk.tavily.calls)
    for words in PAGE, CHINESE, "the full report":
        report = await desk.edition(words)
        outlines.append(desk.outline)
        assert report.summary.answer and bool(report.chapters) == (words == "the full report")

    assert [each.edition_of for each in outlines] == [None, 1, 2, 3] and report.language == "zh"
    assert (await follow_up("m", SPEED, desk.brief, desk.outline, [], desk.context())).report
    assert len(desk.tavily.calls) == searches
    record = await desk.record(report, outlines)
    assert [each.versions for each in record.subtopics] == [[1, 2, 3], [1, 2, 3], [4], [4]]
    assert record.subtopics[2].findings == record.subtopics[0].findings and record.subtopics[2].status == "done"
    assert [each.version for each in record.summaries] == [1, 2, 3, 4]

    desk.outline = await revise(desk.brief, desk.outline, ["add a part on backups"], desk.context())
    assert desk.outline.edition_of is None and (await desk.research()).language == "zh"
    desk.outline, paid = outlines[0], desk.paid()
    assert (await desk.research()).chapters == first.chapters and desk.paid() == paid


async def test_an_edition_is_planned_in_one_call_and_estimated_without_searches(desk):
    await desk.report(TWO_PARTS)
    paid, ctx = desk.paid(), desk.context()
    page, chinese = [await plan_edition(desk.brief, desk.outline, [words], 2, ctx) for words in (PAGE, CHINESE)]
    await prepare(desk.brief, chinese, ctx)

    assert desk.paid() == paid + 2 and not await still_to_research(desk.brief, chinese, ctx)
    small, large, whole = (
        estimate(each.sub_topics, desk.brief, each, desk.model, desk.search).usage
        for each in (page, chinese, desk.outline)
    )
    assert 0 < small.input_tokens < large.input_tokens < whole.input_tokens and not large.searches


async def test_an_interrupted_edition_goes_on_without_writing_again(desk):
    await desk.report(TWO_PARTS)
    ledger = desk.ledger
    desk.ledger = Gate(ledger, lambda stage: stage == "summarise" and Interrupted())
    with pytest.raises(Interrupted):
        await desk.edition(CHINESE)
    desk.ledger, before = ledger, desk.stages()

    assert (await desk.research()).summary.answer
    assert not {"write", "translate", "edition"} & set(desk.stages() - before)


async def test_a_quick_answer_or_unfinished_research_has_no_edition(desk):
    await desk.plan(SPEED)
    with pytest.raises(NoEdition, match="unfinished"):
        await desk.edition(PAGE)
    await desk.quick(SPEED)
    with pytest.raises(NoEdition, match="quick"):
        await desk.edition(PAGE)
    assert not desk.calls("edition")
