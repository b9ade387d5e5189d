"""What a report owns up to."""

import pytest

from pipeline.values.report import Gap
from pipeline.values.shape import Shape
from tests.pipeline.desk import SPEED, at
from tests.pipeline.pages import SEATS, page
from tests.pipeline.report.render.readers import markdown


@pytest.mark.parametrize(
    ("sites", "publisher"),
    [
        (["docs.acme.com", "blog.acme.com", "shop.acme.com"], "acme.com"),
        (["docs.acme.com", "birch.org", "cedar.net"], ""),
    ],
)
async def test_the_summary_says_so_if_one_publisher_is_behind_most_of_the_report(desk, sites, publisher):
    plans = [
        "The vendor will charge $4 per seat on Basic.",
        "A Team seat has a vendor charge of $9.",
        "For a seat, Pro's vendor may charge $20.",
    ]
    desk.tavily.pages = [page(site, text) for site, text in zip(sites, plans, strict=True)]

    report = await desk.run(SEATS)

    assert (len(report.sources), report.main_publisher) == (3, publisher)
    assert ("rests on a single publisher" in await markdown(report)) == bool(publisher)


async def test_a_research_question_counts_as_answered_only_by_a_checked_statement(small_desk):
    def vouches(reply, _):
        reply["coverage"][2]["statements"] = [999]

    small_desk.edits["review"] = vouches

    report = await small_desk.run(SEATS, research_questions=[SEATS, "Who founded Dogwood?", "Any zebras?"])

    assert report.unanswered == [Gap(reason="not_found", subject=it) for it in ("Who founded Dogwood?", "Any zebras?")]
    assert "“Who founded Dogwood?” is not covered" in await markdown(report)


@pytest.mark.parametrize("weighed", [True, False])
async def test_at_most_five_gaps_are_listed_and_the_weightiest_first(small_desk, weighed):
    def wonders(reply, prompt):
        reply["open_questions"] = [f"{word} {prompt.line('subtopic')['topic']}?" for word in ("Why", "When")]

    small_desk.edits = {"integrate": wonders, "review": lambda reply, _: reply.update(gaps=[6, 5, 4, 3, 2, 1])}
    if not weighed:
        small_desk.server.fail(400, on=at("review"))

    report = await small_desk.run(SEATS, "Acme", "Birch", "Editors")

    gaps = [gap.subject for gap in report.open_questions]
    assert (len(gaps), gaps[:2]) == (5, ["When Editors?", "Why Editors?"] if weighed else ["Why Acme?", "Why Birch?"])


async def test_a_part_of_a_long_chapter_that_could_not_be_written_is_named_and_the_rest_is_delivered(desk):
    desk.server.fail(400, on=at("write", section=1))

    report = await desk.run(SPEED, kind="exploration", shape=Shape(size=2_000))

    (plan,) = [each.lines("plan") for each in desk.prompts("write") if each.line("findings")["section"] > 1]
    lost = [Gap(reason="failed", subject=line["subject"]) for line in plan if "written_by_another" in line]
    assert [section.role for section in report.chapters[0].sections][-3:] == ["finding", "insights", "outlook"]
    assert lost and report.open_questions == lost
