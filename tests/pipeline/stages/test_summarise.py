"""What the summary is written from, and which marks its answer keeps."""

import pytest

from pipeline.planning import revise
from pipeline.report.tree import statements_in
from pipeline.values.outline import Steer
from tests.pipeline.desk import SPEED
from tests.pipeline.edits import closes, rewrites_as, says, trusting, writes
from tests.pipeline.pages import PRICE, SEATS


async def test_the_summary_reads_the_chapters_in_reading_order(desk):
    desk.edits["review"] = lambda reply, _: reply.update(repeats=[])

    report = await desk.run(SPEED, "Performance", "Cost")

    lines = desk.prompts("summarise")[0].lines("checked")
    printed = [each.text for chapter in report.chapters for each in statements_in(chapter.sections)]
    assert [line["text"] for line in lines if "text" in line] == printed
    assert [line["chapter"] for line in lines if "chapter" in line] == ["Performance", "Cost"]


async def test_every_part_of_the_summary_is_told_all_the_feedback_and_steering(small_desk):
    feedback = ["we are a charity", "mind our auditors", "no jargon"]
    small_desk.approve(SEATS, kind="decision")
    for text in feedback:
        small_desk.outline = await revise(small_desk.brief, small_desk.outline, [text], small_desk.context())
    small_desk.steers += [Steer(id="1", text="stress the price"), Steer(id="2", text="skip history")]

    await small_desk.research()

    for (prompt,) in map(small_desk.prompts, ["summarise", "overview", "advise"]):
        assert [line["text"] for line in prompt.lines("feedback")] == feedback
        assert [line["instruction"] for line in prompt.lines("steering")] == ["stress the price", "skip history"]


@pytest.mark.parametrize("rewritten", [False, True])
@pytest.mark.parametrize("mark", ["inference", "disputed"])
async def test_a_figure_that_the_chapter_marks_stays_marked_in_the_answer(small_desk, mark, rewritten):
    bare = "A seat is $4."
    answer = [{"text": f"{bare} It was $77." if rewritten else bare, "passages": ["P1"]}]

    def marks(reply, prompt):
        writes([says(PRICE, on=PRICE, **{mark: True})])(reply, prompt)
        closes(reply, "Seats add up.", "Count them.")

    small_desk.edits = trusting(
        write=marks,
        summarise=lambda reply, _: reply.update(answer=answer),
        rewrite=rewrites_as(bare),
    )

    (headline,) = (await small_desk.run(SEATS)).summary.answer

    assert (headline.text, getattr(headline, mark)) == (bare, True)


@pytest.mark.parametrize("rewritten", [False, True])
async def test_a_figure_that_a_quick_answer_works_out_is_marked(small_desk, rewritten):
    def adds_up(_, prompt):
        return {
            "answer": [says(f"There are {36 if rewritten else 35}.", "20 editors", arithmetic="20 + 15 = 35")(prompt)]
        }

    small_desk.edits = trusting(quick_answer=adds_up, rewrite=rewrites_as("There are 35.", arithmetic="20 + 15 = 35"))

    (headline,) = (await small_desk.quick(SEATS)).summary.answer

    assert (headline.text, headline.inference) == ("There are 35.", True)
