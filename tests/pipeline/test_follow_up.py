import pytest

from bot.sandbox.tavily import Page as WebPage
from pipeline.follow_up import follow_up
from pipeline.values.source import Page
from tests.pipeline.desk import SPEED, texts
from tests.pipeline.edits import trusting
from tests.pipeline.pages import SEATS, page

MASCOT = "The mascot of the project is a heron called Ada."


async def ask(desk, message, earlier=()):
    return await follow_up(message, message, desk.brief, desk.outline, list(earlier), desk.context())


async def test_a_follow_up_is_answered_from_the_stored_sources_and_checked(desk):
    await desk.run(SPEED)
    searches, before, desk.flawed = len(desk.tavily.calls), len(desk.server.calls), True

    answer = await ask(desk, "What is the median latency?")

    assert "median latency" in answer.report.summary.answer[0].text
    assert (answer.searched, len(desk.tavily.calls)) == ([], searches)
    assert answer.report.counts.rewritten == 1
    assert answer.report.usage.model_calls == len(desk.server.calls) - before


async def test_where_they_do_not_suffice_it_searches_and_later_follow_ups_use_what_it_found(desk):
    await desk.run(SPEED)
    desk.tavily.pages = [WebPage(url="https://birds.example/ada", title="Mascot", text=MASCOT)]

    first = await ask(desk, "Who is the mascot?")
    second = await ask(desk, "What is the heron called?", [first])

    assert first.searched
    assert [source.site for source in first.report.sources] == ["birds.example"]
    assert (second.report.summary.answer[0].text, second.searched) == (MASCOT, [])


async def test_with_no_evidence_there_is_no_answer_and_asking_again_is_free(desk):
    await desk.run(SPEED)
    first = await ask(desk, "Who painted the Sistine ceiling?")
    paid = desk.paid()

    assert (first.report, bool(first.searched)) == (None, True)
    assert (await ask(desk, "Who painted the Sistine ceiling?"), desk.paid()) == (first, paid)


async def test_a_file_attached_to_a_follow_up_is_a_source(desk):
    await desk.run(SPEED)
    desk.materials.append(Page(url="", title="notes.txt", text=MASCOT))

    answer = await ask(desk, "Who is the mascot?")

    record = await desk.record(follow_ups=[answer])
    assert [source.site for source in answer.report.sources] == ["notes.txt"]
    assert record.passages[answer.statements[0].verdict.passages[0]].text == MASCOT


async def test_a_request_for_more_research_proposes_an_outline_and_starts_nothing(desk):
    await desk.run(SPEED)
    written = len(desk.calls("write"))

    outline = await ask(desk, "go deeper on pricing")

    assert (outline.version, outline.sub_topics[0]) == (2, desk.outline.sub_topics[0])
    assert outline.sub_topics[1].topic == "Pricing"
    assert len(desk.calls("write")) == written


@pytest.mark.parametrize(
    ("message", "kept"), [("And if the vendor grows?", False), ("And if the vendor grows 40%?", True)]
)
async def test_a_figure_in_a_models_wording_of_a_follow_up_vouches_for_nothing(small_desk, message, kept):
    await small_desk.quick(SEATS)
    small_desk.edits = trusting(
        route=lambda reply, _: reply.update(question="What if the vendor grows by 40%?"),
        follow_up=lambda *_: {"answer": [{"text": "At 40% more it is the same.", "passages": ["P1"]}]},
    )

    answer = await ask(small_desk, message)

    assert (answer.statements[0].verdict.passed, bool(answer.report)) == (kept, kept)


@pytest.mark.parametrize("second_rating", ["low", "high"])
async def test_a_source_that_was_rated_low_is_cited_only_if_it_is_rated_higher_for_the_follow_up(desk, second_rating):
    def rates(level):
        def edit(reply, prompt):
            sites = {line["source"]: line["site"] for line in prompt.lines("sources") if "source" in line}
            for rating in (each for each in reply["ratings"] if sites[each["source"]] == "birds.example"):
                rating["overall"] = level

        return edit

    desk.tavily.pages = [page("acme.example", "A vendor may charge $4 per seat."), page("birds.example", MASCOT)]
    desk.edits["rate"] = rates("low")
    await desk.run(SEATS)
    desk.edits["rate"] = rates(second_rating)

    first = await ask(desk, "Who is the mascot?")
    second = await ask(desk, "What is the heron called?", [first])

    assert desk.prompts("rate")[1].line("subtopic")["topic"] == "Who is the mascot?"
    assert [each.report and texts(each.report) for each in (first, second)] == [
        MASCOT if second_rating == "high" else None
    ] * 2


async def test_after_a_translated_edition_it_answers_in_the_sessions_language_that_it_is_asked_in(desk):
    await desk.run(SPEED)
    await desk.edition("用中文再写一份")

    for message, language in [
        ("SQLite 的 median latency 是多少？", "zh"),
        ("What is the median latency?", "en"),
        ("Wie hoch ist die median latency?", "zh"),
    ]:
        answer = await ask(desk, message)
        assert (answer.report.language, desk.prompts("follow_up")[-1].language) == (language, language)
        assert not desk.prompts("follow_up")[-1].lines("steering")
