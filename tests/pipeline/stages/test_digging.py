"""Stages 6 to 10 go after what an expert would miss, and cite nothing that was rated low."""

import pytest

from pipeline.values.shape import Shape
from tests.pipeline.desk import texts
from tests.pipeline.edits import also_writes, trusting
from tests.pipeline.pages import SEATS, page

REFUNDS = "Refunds cover any unused seat that a vendor did charge for."


def misses(**lead):
    return lambda reply, _: reply.update(missing=[lead])


def found_only_by_digging(desk, *pages):
    """They go on the web once the first search is over."""

    def publish(reply, _):
        desk.tavily.pages = [*desk.tavily.pages, *pages]

    desk.edits["rate"] = publish


async def test_an_essential_that_the_first_search_missed_is_dug_up_and_reported(small_desk):
    def misses_essential(reply, prompt):
        reply["missing"] = [{"need": "essential", "detail": line["essential"]} for line in prompt.lines("essentials")]

    small_desk.edits = {"search": lambda reply, _: reply.update(essentials=["Refunds"]), "reflect": misses_essential}
    found_only_by_digging(small_desk, page("terms.example", REFUNDS))

    report = await small_desk.run(SEATS)

    (subtopic,) = (await small_desk.record()).subtopics
    assert small_desk.prompts("dig")[0].lines("details") == [{"need": "essential", "detail": "Refunds"}]
    assert small_desk.prompts("integrate")[0].lines("essentials") == [{"essential": "Refunds"}]
    assert (subtopic.essentials, subtopic.sources[-1].rating.overall) == (["Refunds"], "high")
    assert REFUNDS in texts(report)


async def test_an_essential_is_no_evidence(small_desk):
    small_desk.edits = trusting(
        search=lambda reply, _: reply.update(essentials=["The usual 35% discount"]),
        write=also_writes(text="The usual discount is 35%."),
    )

    assert "35%" not in texts(await small_desk.run(SEATS))


@pytest.mark.parametrize(("need", "excluded"), [("second_publisher", ["prices.example"]), ("primary_source", [])])
async def test_a_second_publisher_is_looked_for_away_from_the_first(small_desk, need, excluded):
    small_desk.edits["reflect"] = misses(need=need, detail="Acme's price", source="S1")

    await small_desk.run(SEATS)

    assert (small_desk.tavily.calls[-1].arguments.get("exclude_domains") or []) == excluded


async def test_a_dug_source_that_is_rated_low_is_not_cited_though_a_finding_rests_on_it(small_desk):
    def rates_low(reply, _):
        assert REFUNDS in str(reply["sections"])
        reply["ratings"][0].update(overall="low")

    small_desk.edits = {"reflect": misses(detail="Refunds"), "integrate": rates_low}
    found_only_by_digging(small_desk, page("terms.example", REFUNDS))

    report = await small_desk.run(SEATS)

    assert (await small_desk.record()).subtopics[0].sources[-1].rating.overall == "low"
    assert [source.site for source in report.sources] == ["prices.example"]
    assert not any(REFUNDS in call.prompt for call in small_desk.calls("write") + small_desk.calls("verify"))


async def test_a_model_that_cites_a_dug_source_without_rating_it_is_asked_again(small_desk):
    lapses = iter([{"ratings": []}])
    small_desk.edits = {"reflect": misses(detail="Refunds"), "integrate": lambda reply, _: reply | next(lapses, {})}
    found_only_by_digging(small_desk, page("terms.example", REFUNDS))

    report = await small_desk.run(SEATS)

    assert len(small_desk.calls("integrate")) == 2
    assert REFUNDS in texts(report)


@pytest.mark.parametrize(
    ("length", "new_pages", "rounds"), [("standard", 5, 1), ("thorough", 5, 3), ("thorough", 1, 2)]
)
async def test_a_thorough_report_digs_up_to_three_times_while_it_finds_more(small_desk, length, new_pages, rounds):
    words = iter(["Refunds", "Audits", "Trials", "Invoices", "Renewals"])

    def misses_more(reply, _):
        reply["missing"] = [{"detail": (word := next(words))}]
        if len(small_desk.tavily.pages) <= new_pages:
            found = page(f"{word.lower()}.example", f"{word} change what a vendor will charge for a seat.")
            small_desk.tavily.pages = [*small_desk.tavily.pages, found]

    small_desk.edits["reflect"] = misses_more

    await small_desk.run(SEATS, shape=Shape(length=length))

    (subtopic,) = (await small_desk.record()).subtopics
    assert (len(subtopic.reflection.leads), len(subtopic.second_queries)) == (rounds, rounds)
    assert sum(source.important for source in subtopic.sources) == min(rounds, new_pages)
