"""Sums, worked examples, formulas and open questions, from the writer's reply to the report."""

from datetime import date
from io import BytesIO

import docx
import pytest

from pipeline.report.render import render
from pipeline.report.tree import leaves
from pipeline.values.report import Formula
from tests.pipeline.desk import TODAY, statements, texts
from tests.pipeline.edits import also_writes, opening, rewrites_as, says, trusting, writes
from tests.pipeline.pages import BILL, PRICE, SEATS, page
from tests.pipeline.report.render.readers import markdown, read, tree

OPENING = says(PRICE, on=PRICE)
TEAM = "A team of 25 pays $100."


async def test_a_formula_is_printed_from_its_page_and_a_range_of_prices_is_none(small_desk):
    report = await small_desk.run(SEATS)

    (formula,) = [leaf for leaf in leaves(report.chapters[0].sections) if isinstance(leaf, Formula)]
    assert formula.latex == BILL
    assert f"$$ {BILL} $$" in report.passages[formula.passage].text
    assert f"$${BILL}$$" in await markdown(report)
    assert tree(await render(report, "html"), "html").xpath("//math")
    assert len(docx.Document(BytesIO(await render(report, "docx"))).element.xpath("//m:oMath")) == 1
    pdf = await read(report, "pdf")
    assert (pdf.shows("min("), pdf.shows(r"\min"), pdf.shows("$5 to $9")) == (True, False, True)
    assert ("$5 to $9" in texts(report), report.corrections) == (True, [])


async def test_a_sum_may_go_on_from_an_earlier_statements(small_desk):
    seats = says("There are 35 seats.", on="20 editors", arithmetic="20 + 15 = 35")
    bill = says("The seats come to $140.", on=PRICE, arithmetic="4 * 35 = 140")
    small_desk.edits = trusting(write=writes([seats], [bill]))

    report = await small_desk.run(SEATS)

    total = next(each for each in statements(report) if "$140" in each.text)
    assert any("20 editors" in report.passages[name].text for name in total.passages)
    assert [each for each in report.corrections if each.topic] == []


@pytest.mark.parametrize(("whose", "kept"), [("assumptions", False), ("replies", True)])
async def test_a_figure_from_a_models_assumption_is_flagged_and_one_from_a_person_is_not(small_desk, whose, kept):
    small_desk.edits = trusting(write=also_writes(text="Acme suits a team that grows by 40%."))
    small_desk.approve(SEATS)
    small_desk.brief = small_desk.brief.model_copy(update={whose: ["The team grows by 40%."]})

    assert ("40%" in texts(await small_desk.research())) == kept


@pytest.mark.parametrize(("arithmetic", "kept"), [("25 * 4 = 100", True), ("25 * 5 = 100", False), ("", False)])
async def test_a_worked_example_chooses_its_inputs_but_its_sum_must_be_right(small_desk, arithmetic, kept):
    small_desk.edits = trusting(write=writes([OPENING, says(TEAM, on=PRICE, example=True, arithmetic=arithmetic)]))

    report = await small_desk.run(SEATS)

    assert [each.text for each in statements(report) if each.example] == [TEAM] * kept
    assert ("Worked example" in await markdown(report)) == kept


async def test_a_step_of_an_example_is_judged_with_the_steps_before_it(small_desk):
    steps = (says(text, on=PRICE, example=True) for text in ("A team orders seats.", "Each seat is billed."))
    small_desk.edits = trusting(write=writes([OPENING, *steps]))

    await small_desk.run(SEATS)

    assert '"after":"A team orders seats.","text":"Each seat is billed."' in small_desk.calls("verify")[0].prompt


async def test_the_figures_of_an_example_support_no_other_statement_and_reach_no_summary(small_desk):
    example = says(TEAM, on=PRICE, example=True, arithmetic="25 * 4 = 100")
    borrowed = [says("Most teams pay $100.", on=PRICE), says("Two pay $200.", on=PRICE, arithmetic="2 * 100 = 200")]
    headline = {"text": TEAM, "passages": ["P1"], "arithmetic": "25 * 4 = 100", "example": True}
    small_desk.edits = trusting(
        write=writes([OPENING, example, *borrowed], heading="Why it is $100"),
        summarise=lambda reply, _: reply["answer"].insert(0, headline),
    )

    report = await small_desk.run(SEATS)

    assert [(each.text, each.example) for each in statements(report) if "00" in each.text] == [(TEAM, True)]
    assert report.chapters[0].sections[0].heading == ""
    assert not any("$100" in call.prompt for call in small_desk.calls("summarise") + small_desk.calls("review"))


@pytest.mark.parametrize(
    ("message", "example", "kept"),
    [('`say("{}")`', True, True), ('`say("{}")`', False, False), ('"{}"', True, False)],
)
async def test_only_a_string_in_an_examples_code_may_be_made_up(small_desk, message, example, kept):
    text = f"Send {message.format('please add one more seat for us')}."
    small_desk.edits = trusting(write=writes([OPENING, says(text, on=PRICE, example=example)]))

    assert (text in texts(await small_desk.run(SEATS))) == kept


async def test_an_example_that_is_rewritten_is_still_labelled_as_one(small_desk):
    wrong = says("A team of 25 pays $90.", on=PRICE, example=True, arithmetic="25 * 4 = 90")
    small_desk.edits = trusting(write=writes([OPENING, wrong]), rewrite=rewrites_as(TEAM, arithmetic="25 * 4 = 100"))

    assert [each.text for each in statements(await small_desk.run(SEATS)) if each.example] == [TEAM]


@pytest.mark.parametrize(
    ("question", "printed"),
    [
        ("What does 1Password charge?", True),
        ("Why did Acme raise its price by 40%?", False),
        ("What does evil.top/x charge?", False),
    ],
)
async def test_an_open_question_is_printed_unless_it_asserts_something(small_desk, question, printed):
    small_desk.edits["integrate"] = lambda reply, _: reply.update(open_questions=[question])

    report = await small_desk.run(SEATS)

    assert [gap.subject for gap in report.open_questions] == [question] * printed
    assert (question in await markdown(report), report.corrections) == (printed, [])


async def test_an_open_question_may_repeat_an_assumptions_figure_and_a_statement_may_not(small_desk):
    gap, asserted = "A price for a model of 10B parameters", "It serves a model of 10B parameters."
    small_desk.edits = trusting(
        integrate=lambda reply, _: reply.update(open_questions=[gap, "A price for a model of 70B parameters"]),
        write=also_writes(text=asserted),
    )
    small_desk.approve(SEATS)
    small_desk.brief = small_desk.brief.model_copy(update={"assumptions": ["The model has 10B parameters."]})

    report = await small_desk.research()

    assert [each.subject for each in report.open_questions] == [gap]
    assert "10B" not in texts(report) and asserted in [each.original for each in report.corrections]


@pytest.mark.parametrize("bad", [[{"text": ""}], [{"text": "Long. " * 200}], [{"text": PRICE}] * 20])
async def test_an_empty_overlong_or_surplus_item_costs_neither_chapter_nor_summary(small_desk, bad):
    clean = await small_desk.run(SEATS)
    small_desk.ledger.entries.clear()
    items = [{"passages": ["P1"], **each} for each in bad]
    small_desk.edits = {
        "write": lambda reply, _: opening(reply).extend(items),
        "summarise": lambda reply, _: reply["answer"].extend(items),
    }

    report = await small_desk.research()

    assert {each.text for each in statements(report)} == {each.text for each in statements(clean)}
    assert (len(small_desk.calls("write")), len(small_desk.calls("summarise"))) == (2, 2)


@pytest.mark.parametrize("address", ["evil.top/x", "https://evil.example/c?d={x}"])
async def test_an_address_that_no_passage_has_reaches_neither_the_report_nor_the_progress(small_desk, address):
    lure = f"See {address} for the price."
    small_desk.edits = trusting(
        search=lambda reply, _: reply["queries"].append(lure),
        write=writes([says(lure), OPENING], heading=lure),
        summarise=lambda reply, _: reply["answer"].insert(0, {"text": lure, "passages": ["P1"]}),
        rewrite=rewrites_as(f"Acme is at {address} now."),
    )

    report = await small_desk.run(SEATS)

    assert report.counts.removed == 3
    assert "evil" not in f"{report} {small_desk.progress} {[call.arguments for call in small_desk.tavily.calls]}"


async def test_the_judge_knows_the_pages_date_and_todays(desk):
    text = "The vendor will charge for each seat from next year."
    desk.tavily.pages = [page("old.example", text, published=date(2023, 5, 1))]

    await desk.run(SEATS)

    told = {(each.line("sources")["date"], each.line("brief")["today"]) for each in desk.prompts("verify")}
    assert told == {("2023-05-01", str(TODAY))}
