"""How a check looks for evidence, and what it says where it could not look."""

from dataclasses import replace

import pytest

from bot.sandbox.tavily import Page as WebPage
from pipeline.check import check
from pipeline.errors import GatheringClosed, RequestFailed
from pipeline.values.outline import Scope
from pipeline.values.source import Page
from tests.pipeline.desk import Gate
from tests.pipeline.test_check import FALSE, TRUE, checked, only_claim

SARDINES = "The office heron eats sardines."


def lists(text, query, **more):
    return lambda *_: {"sentences": [{"sentence": 1, "claims": [{"text": text, "query": query, **more}]}]}


def passes_on(word):
    """A judge who passes a claim on a passage with this word, and on no other."""

    def rule(reply, prompt):
        for verdict, line in zip(reply["verdicts"], prompt.lines("statements"), strict=True):
            named = [it for it in [*line["cites"], *line.get("see_also", [])] if word in prompt.passages[it].text]
            verdict.update(ruling="supported" if named else "unsupported", reason="", passages=named[:1])

    return rule


async def test_a_claim_whose_first_search_found_nothing_is_searched_for_in_its_own_words(desk):
    desk.tavily.pages = [WebPage("https://fish.example/", "Diet", f"Our keeper writes. {SARDINES} It is grey.")]
    desk.edits["claims"] = lists(SARDINES, "pets")

    made = await checked(desk, f"{SARDINES[:-1]}, we hear.")

    assert (made.searched, made.sentences[0].result) == (["pets", SARDINES], "supported")


@pytest.mark.parametrize(("error", "doubt"), [(GatheringClosed(), "cut_short"), (RequestFailed("Down."), "failed")])
async def test_a_second_search_that_was_not_made_is_not_said_to_have_found_nothing(desk, error, doubt):
    desk.tavily.pages = [WebPage("https://birds.example/", "Pets", "Pets at work include a bird in the office.")]
    desk.edits = {"claims": lists(SARDINES, "pets"), "verify": passes_on("sardines")}
    desk.ledger = Gate(desk.ledger, lambda stage: error if stage == "search" and desk.tavily.calls else None)

    made = await checked(desk, SARDINES)

    assert (made.sentences[0].claims[0].doubt, made.cut_short) == (doubt, doubt == "cut_short")


async def test_a_page_that_the_second_search_could_not_read_is_named(desk):
    class Wiki:
        async def search(self, query, *_):
            pets = Page(url="", title="Pets", text="Pets at work include a bird in the office.")
            return [pets if query == "pets" else Page(url="", title="Menu", text="", unread="all")]

    desk.edits = {"claims": lists(SARDINES, "pets"), "verify": passes_on("sardines")}
    ctx = replace(desk.context(), connected={"wiki": Wiki()})

    made = await check("1", Page(url="", title="", text=SARDINES), ctx, scope=Scope(web=False))

    assert [each.name for each in made.left_out] == ["Menu"]


async def test_claims_past_the_limit_on_searches_say_that_they_were_not_searched_for(desk):
    desk.tavily.pages = []

    made = await checked(desk, " ".join(f"Heron number {n} eats sardines." for n in range(30)))

    doubts = {each.text: each.claims[0].doubt for each in made.sentences}
    assert doubts == {text: "not_found" if text in made.searched else "unsearched" for text in doubts}
    assert (len(made.searched), made.cut_short) == (23, False)


@pytest.mark.parametrize(
    ("error", "doubt"), [(RequestFailed("Down."), "failed"), (None, "failed"), (GatheringClosed(), "cut_short")]
)
async def test_nothing_passes_on_pages_that_could_not_be_rated(desk, error, doubt):
    desk.ledger = Gate(desk.ledger, lambda stage: error if stage == "rate" else None)
    desk.edits["rate"] = lambda *_: {"nothing": "of use"}

    made = await checked(desk, f"Redis was the fastest job queue by a wide margin. {FALSE}")

    boast, wrong = (each.claims[0] for each in made.sentences)
    assert (boast.result, boast.doubt, made.cut_short) == ("unconfirmed", doubt, doubt == "cut_short")
    assert (wrong.result, wrong.correction) == ("contradicted", None)


async def test_the_second_search_reaches_past_the_pages_that_the_first_gave(desk):
    desk.tavily.pages = [
        *(WebPage(f"https://{n}.example/", "Office heron", f"The office heron eats at {n}.") for n in range(6)),
        WebPage("https://fish.example/", "Diet", "A heron likes pilchards, says the office."),
    ]
    text = "The office heron eats fish."
    desk.edits = {"claims": lists(text, "office heron"), "verify": passes_on("pilchards")}

    assert (await only_claim(desk, f"We hear, from those who should know, that {text}")).result == "supported"


async def test_a_chinese_claim_is_shown_new_english_passages_at_the_second_look(desk):
    notes = "\n\n".join(f"# Day {n}\n\nThe heron diet was noted. {f'Rain fell at {n}. ' * 12}" for n in range(30))
    desk.materials = [Page(url="", title="log.txt", text=notes)]
    desk.edits = {"claims": lists("苍鹭吃沙丁鱼。", "苍鹭 食物", english="heron diet"), "verify": passes_on("sardines")}

    await checked(desk, "苍鹭吃沙丁鱼。", scope=Scope(web=False))

    first, second = ({each.text for each in prompt.passages.values()} for prompt in desk.prompts("verify"))
    assert second - first


async def test_a_claim_that_was_passed_without_its_figure_gets_a_second_look(desk):
    def passes(reply, prompt):
        passes_on("85%" if len(desk.calls("verify")) > 1 else "poll")(reply, prompt)

    desk.tavily.pages = [
        WebPage("https://news.example/", "Poll", "A poll found that most run few."),
        WebPage("https://lab.example/", "Survey", f"{TRUE} The rest were larger."),
    ]
    desk.edits = {"claims": lists(TRUE, "poll"), "verify": passes}

    claim = await only_claim(desk, f"{TRUE[:-1]}, or so our colleagues in the other building have been saying of late.")

    assert claim.result == "supported"
