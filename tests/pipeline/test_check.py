from dataclasses import replace
from io import BytesIO

import docx
import pypdfium2
import pytest
from lxml import html
from markdown_it import MarkdownIt

from bot.sandbox.tavily import Page as WebPage
from bot.wording import Words
from bot.wording.checks import deciding_evidence, reason_of
from pipeline.check import NothingToCheck, TextTooLong, check
from pipeline.errors import GatheringClosed, Interrupted
from pipeline.estimate import estimate_check
from pipeline.report.check_wording import CHECK_WORDING
from pipeline.report.render import render_check
from pipeline.values.check import Check
from pipeline.values.outline import Scope
from pipeline.values.source import Page
from tests.pipeline.desk import Gate
from tests.pipeline.drafts import CHINESE, ENGLISH
from tests.pipeline.edits import passes_everything, rewrites_as

TRUE = "Of 240 small teams that Bench Lab surveyed, 85% run fewer than 50 jobs per second."
FALSE = TRUE.replace("85%", "65%")
BENCHMARK = "https://bench-lab.example/job-queue-benchmark"
HERONS = (
    "The office heron is called Ada and was hatched in 2019. She eats fourteen sardines before every release meeting. "
    "Her nest stands on the roof above the server room, beside the old aerial."
)


async def checked(desk, text, url="", **options):
    return await check("1", Page(url=url, title="", text=text), desk.context(), **options)


async def only_claim(desk, text, **options):
    (claim,) = (await checked(desk, text, **options)).sentences[0].claims
    return claim


async def test_each_sentence_gets_a_result_and_a_contradiction_its_passage_and_correction(desk):
    made = await checked(desk, ENGLISH)

    assert [each.result for each in made.sentences] == [
        *("not_a_claim", "supported", "contradicted", "unconfirmed", "not_a_claim"),
        *("supported", "unconfirmed", "not_a_claim"),
    ]
    assert [each.kind for each in made.worst] == ["contradicted", "miscited", "unconfirmed"]
    wrong = made.worst[0].claim
    assert [TRUE in each.passage.text for each in wrong.evidence] == [True]
    assert wrong.correction.text == TRUE
    assert not any("SQLite suits" in query for query in made.searched)
    assert Check.model_validate_json(made.model_dump_json()) == made
    expected = estimate_check(ENGLISH, desk.model, desk.search).usage
    assert 0.5 < expected.input_tokens / made.usage.input_tokens < 2


async def test_a_check_that_was_stopped_carries_on_and_pays_for_nothing_twice(desk):
    ledger = desk.ledger
    desk.ledger = Gate(ledger, lambda stage: Interrupted() if stage == "rewrite" else None)
    with pytest.raises(Interrupted):
        await checked(desk, CHINESE)
    desk.ledger, before = ledger, desk.paid()

    made = await checked(desk, CHINESE)

    assert (made.language, desk.paid() - before) == ("zh", 2)
    assert made.counts == {"supported": 1, "contradicted": 1, "unconfirmed": 1, "not_a_claim": 2}
    assert (await checked(desk, CHINESE), desk.paid() - before) == (made, 2)


async def test_a_sentence_is_supported_only_if_all_of_its_claims_are(desk):
    (sentence,) = (await checked(desk, f"{TRUE[:-1]}; penguins wrote the benchmark.")).sentences

    assert (sentence.result, [each.result for each in sentence.claims]) == ("unconfirmed", ["supported", "unconfirmed"])


async def test_a_model_that_mends_a_figure_as_it_lists_the_claims_does_not_get_the_sentence_passed(desk):
    desk.edits["claims"] = lambda reply, _: reply["sentences"][0]["claims"][0].update(text=TRUE)

    assert (await checked(desk, FALSE)).sentences[0].result == "contradicted"


async def test_the_text_does_not_vouch_for_its_own_figures_even_with_a_judge_who_passes_anything(desk):
    desk.edits["verify"] = passes_everything

    claim = await only_claim(desk, f"{FALSE[:-1]} ([Bench Lab]({BENCHMARK})).")

    assert (claim.result, claim.miscited) == ("unconfirmed", True)
    assert "65%" in claim.reason


async def test_a_true_claim_can_still_be_missing_from_its_own_source(desk):
    claim = await only_claim(desk, f"{TRUE}[1]\n\n[1]: https://cache-craft.example/redis-job-queue")

    assert (claim.result, claim.own_source.finding) == ("supported", "does_not_say_it")


@pytest.mark.parametrize("language", ["en", "zh"])
async def test_the_part_of_a_sentence_that_its_own_source_lacks_is_named(desk, language):
    (problem,) = (await checked(desk, f"{TRUE[:-1]}; penguins wrote the benchmark.[1]\n\n[1]: {BENCHMARK}")).worst

    assert problem.kind == "miscited" and "enguins wrote the benchmark”" in reason_of(problem, Words(language))


async def test_a_link_that_cannot_be_read_is_not_said_to_lack_the_claim(desk):
    made = await checked(
        desk, f"Penguins wrote the first benchmark.[1][2]\n\n[1]: https://gone.example\n[2]: {BENCHMARK}"
    )

    assert (made.sentences[0].claims[0].own_source.finding, made.miscited) == ("unread", 0)
    assert [each.name for each in made.left_out] == ["https://gone.example"]


async def test_neither_the_text_nor_a_copy_of_it_is_evidence(desk):
    own, copy = "https://blog.example/ada", "https://scraper.example/ada"
    desk.tavily.pages = [
        WebPage(url=own, title="Ada", text="An earlier draft. The office heron is called Ada and was hatched in 2019."),
        WebPage(url=copy, title="Reposted", text=f"Home | News\n\n**{HERONS.upper()}**\n\n{'Buy our hats now. ' * 50}"),
    ]
    desk.materials = [Page(url="", title="draft.txt", text=HERONS)]

    made = await checked(desk, f"{HERONS} [1]\n\n[1]: {copy}", url=own)

    assert (made.counts["unconfirmed"], made.miscited) == (3, 0)
    assert set(made.copies) == {own, copy, "draft.txt"}


async def test_without_the_web_nothing_goes_to_tavily_and_attached_files_are_the_evidence(desk):
    desk.materials = [Page(url="", title="birds.txt", text=HERONS)]
    text = f"She eats fourteen sardines before every release meeting. {TRUE[:-1]} ({BENCHMARK})."

    made = await checked(desk, text, scope=Scope(web=False))

    assert ([each.result for each in made.sentences], desk.tavily.calls) == (["supported", "unconfirmed"], [])
    assert (made.sentences[0].evidence[0].source.title, made.web, made.miscited) == ("birds.txt", False, 0)


async def test_a_connected_source_is_evidence_but_not_the_draft_that_it_holds(desk):
    text = HERONS.replace("fourteen", "40")

    class Wiki:
        async def search(self, *_):
            menu = "Our heron eats 14 sardines before every release meeting."
            return [Page(url="", title="Draft", text=text), Page(url="", title="Menu", text=menu)]

    ctx = replace(desk.context(), connected={"wiki": Wiki()})
    made = await check("1", Page(url="", title="", text=text), ctx, scope=Scope(web=False))

    assert [each.result for each in made.sentences] == ["unconfirmed", "contradicted", "unconfirmed"]
    assert (made.sentences[1].evidence[0].source.connection, made.copies, desk.tavily.calls) == ("wiki", ["Draft"], [])


@pytest.mark.parametrize("stage", ["claims", "verify"])
async def test_a_call_that_fails_leaves_the_sentence_unconfirmed(desk, stage):
    desk.edits[stage] = lambda *_: {"nothing": "of use"}

    made = await checked(desk, f"{TRUE} {FALSE[:-1]} ({BENCHMARK}).")

    assert [(each.result, each.claims[0].doubt) for each in made.sentences] == [("unconfirmed", "failed")] * 2
    assert made.miscited == 0


async def test_a_judge_who_names_no_passage_contradicts_nothing(desk):
    desk.edits["verify"] = lambda reply, _: reply["verdicts"][0].update(ruling="contradicted", passages=[])

    assert (await only_claim(desk, FALSE)).result == "unconfirmed"


async def test_a_correction_that_fails_the_check_is_not_shown(desk):
    desk.edits["correct"] = rewrites_as(TRUE.replace("85%", "99%"))

    claim = await only_claim(desk, FALSE)

    assert (claim.result, claim.correction) == ("contradicted", None)


async def test_a_claim_that_rests_on_a_competitor_alone_must_say_so(desk):
    desk.edits["rate"] = lambda reply, _: reply["ratings"][0].update(standing="competitor", publisher="Rival")

    claim = await only_claim(desk, "Redis was the fastest job queue by a wide margin.")

    assert (claim.result, "competitor" in claim.reason) == ("unconfirmed", True)


async def test_when_the_budget_ends_the_searching_the_check_says_so(desk):
    desk.ledger = Gate(desk.ledger, lambda stage: GatheringClosed() if stage == "search" else None)

    made = await checked(desk, TRUE)

    assert (made.cut_short, made.sentences[0].claims[0].doubt) == (True, "cut_short")


async def test_searches_are_limited_by_the_length_of_the_text(desk):
    desk.tavily.pages = []

    made = await checked(desk, " ".join(f"Heron number {n} eats sardines." for n in range(100)))

    assert (made.usage.searches, made.counts["unconfirmed"]) == (30, 100)


@pytest.mark.parametrize(
    ("text", "error"),
    [("word " * 10_001, TextTooLong), ("热" * 20_001, TextTooLong), (" \n--- ", NothingToCheck)],
    ids=["English", "Chinese", "no words"],
)
async def test_a_text_that_cannot_be_checked_is_refused_before_anything_is_paid(desk, text, error):
    with pytest.raises(error):
        await checked(desk, text)

    assert desk.paid() == 0


async def test_every_format_shows_the_text_as_text_with_its_marks_in_words_and_its_evidence(desk):
    odd = "Cats <img src=x onerror=y> like #set page() a lot."
    made = await checked(desk, f"{FALSE} {odd} Why?\n\n| Bird | Food |\n|---|---|\n| Grey heron | fresh sardines |")
    files = {format: await render_check(made, format) for format in ("md", "html", "pdf", "docx")}

    for shown in (
        html.fromstring(MarkdownIt().enable("table").render(files["md"].decode())).text_content(),
        html.fromstring(files["html"].decode()).text_content(),
        " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(files["pdf"])),
        " ".join(docx.Document(BytesIO(files["docx"])).element.xpath("//w:t/text()")),
    ):
        squeezed = "".join(shown.replace("[", "").replace("]", "").split())
        for part in (f"{FALSE} × contradicted #1", f"{odd} ? unconfirmed #2", "Why? – no claim", "#3 Grey heron", TRUE):
            assert "".join(part.split()) in squeezed


def test_both_languages_have_the_same_wording():
    assert CHECK_WORDING.placeholders("zh") == CHECK_WORDING.placeholders("en")


def relents(on_new_passage):
    """A judge who finds a part missing at first, and then passes the claim, on a new passage or on an old one."""
    seen = []

    def rule(reply, prompt):
        ((verdict, line),) = zip(reply["verdicts"], prompt.lines("statements"), strict=True)
        texts = {label: prompt.passages[label].text for label in line["cites"]}
        named = [label for label, text in texts.items() if not seen or (text not in seen[0]) == on_new_passage]
        verdict.update(ruling="supported" if seen else "partial", reason="Nothing on sardines.", passages=named[:1])
        seen.append(set(texts.values()))

    return rule


@pytest.mark.parametrize(("on_new_passage", "result"), [(True, "supported"), (False, "unconfirmed")])
async def test_an_open_claim_is_searched_for_again_and_only_a_new_passage_can_settle_it(desk, on_new_passage, result):
    text = "The office heron eats sardines."
    desk.tavily.pages = [
        WebPage("https://birds.example/", "Pets", "Pets at work include a bird in the office."),
        WebPage("https://fish.example/", "Diet", "The heron eats sardines."),
    ]
    listed = {"sentences": [{"sentence": 1, "claims": [{"text": text, "query": "pets"}]}]}
    desk.edits = {"claims": lambda *_: listed, "verify": relents(on_new_passage)}

    made = await checked(desk, f"{text[:-1]}, we hear.")

    assert (made.searched, len(desk.calls("verify"))) == (["pets", text], 2)
    assert made.sentences[0].result == result


@pytest.mark.parametrize("on_new_passage", [True, False])
async def test_more_of_a_long_page_is_read_before_it_is_said_to_lack_a_claim(desk, on_new_passage):
    days = (f"# Day {day}\n\n{f'The office heron ate sardines on day {day}. ' * 12}" for day in range(30))
    desk.tavily.pages = [WebPage("https://birds.example/", "Diary", "\n\n".join(days))]
    seen = []

    def needs_a_second_look(reply, prompt):
        ((verdict, line),) = zip(reply["verdicts"], prompt.lines("statements"), strict=True)
        texts = {label: prompt.passages[label].text for label in line["cites"]}
        again = bool(seen) and not seen[0].issuperset(texts.values())
        named = [label for label, text in texts.items() if not again or (text not in seen[0]) == on_new_passage]
        verdict.update(ruling="supported" if again else "partial", reason="Not daily.", passages=named[:1])
        seen.append({passage.text for passage in prompt.passages.values()})

    desk.edits["verify"] = needs_a_second_look

    claim = await only_claim(desk, "The office heron eats sardines daily ([diary](https://birds.example/)).")

    assert (claim.result, claim.miscited) == (("supported", False) if on_new_passage else ("unconfirmed", True))


async def test_a_figure_that_its_sentence_does_not_state_is_not_held_against_the_link(desk):
    listed = {"sentences": [{"sentence": 1, "claims": [{"text": f"On 24 GB servers: {TRUE}"}]}]}
    desk.edits = {"claims": lambda *_: listed, "verify": passes_everything}

    claim = await only_claim(desk, f"{TRUE[:-1]} ([Bench Lab]({BENCHMARK})).")

    assert (claim.result, claim.miscited) == ("unconfirmed", False)


@pytest.mark.parametrize(
    ("quotation", "miscited"),
    [("大多数小团队每秒运行的任务都不算多", False), ("most of the small teams hardly run any jobs", True)],
)
async def test_a_quotation_is_held_against_the_link_unless_it_is_a_translation(desk, quotation, miscited):
    desk.edits["verify"] = passes_everything

    claim = await only_claim(desk, f"Bench Lab 对 small teams 的调查称“{quotation}”（[来源]({BENCHMARK})）。")

    assert (claim.result, claim.miscited) == ("unconfirmed", miscited)


async def test_a_figure_on_a_page_that_the_judge_passed_over_vouches_for_nothing(desk):
    def passes_by_the_survey(reply, prompt):
        survey = [label for label, passage in prompt.passages.items() if TRUE in passage.text]
        reply["verdicts"][0].update(ruling="supported", passages=survey)

    desk.edits["verify"] = passes_by_the_survey
    desk.tavily.pages = [
        WebPage(url=BENCHMARK, title="Survey", text=f"{TRUE}\n\n# Thanks\n\nBench Lab thanks the small teams."),
        WebPage(url="https://disks.example/", title="Disks", text="Small teams that run jobs keep disks 65% full."),
    ]

    claim = await only_claim(desk, FALSE)

    assert claim.result == "unconfirmed" and "65%" in claim.reason
    assert [each.passage.text for each in claim.evidence] == [TRUE]


async def test_no_other_pages_link_is_shown_as_the_source_that_does_not_say_it(desk):
    def bears_out_a_part(reply, _):
        for verdict in reply["verdicts"]:
            verdict["ruling"] = "partial"

    desk.tavily.pages = [*desk.tavily.pages, WebPage("https://birds.example/", "Herons", HERONS)]
    desk.edits["verify"] = bears_out_a_part

    (problem,) = (await checked(desk, f"{TRUE[:-1]} ([source](https://birds.example/)).")).worst

    assert (problem.kind, problem.claim.evidence[0].source.url) == ("miscited", BENCHMARK)
    assert deciding_evidence(problem) == []


async def test_the_rater_is_shown_the_claims_and_a_false_one_is_corrected_under_a_prompt_of_its_own(desk):
    made = await checked(
        desk, f"Our office heron, who is called Ada, has asked us all to read the following.\n\n{FALSE}"
    )

    assert FALSE in desk.prompts("rate")[0].line("subtopic")["topic"]
    assert (desk.stages()["correct"], desk.stages()["rewrite"]) == (1, 0)
    assert "85%" in made.worst[0].claim.correction.text


async def test_a_japanese_text_is_not_taken_for_chinese(desk):
    assert (await checked(desk, "東京の人口は約1400万人です。")).language == "en"
