"""When a statement is removed, nothing is left pointing at it."""

import pytest

from pipeline.report.tree import leaves
from pipeline.values.report import Statement
from tests.pipeline.edits import rewrites_as, says, trusting, writes
from tests.pipeline.pages import PRICE, SEATS

OPENING = says(PRICE, on=PRICE)
FALSE = says("Acme has 73 plans.")
LATER = says("Birch is dearer.")


async def first_section(desk):
    """The text of each statement, and the type of anything else."""
    section = (await desk.run(SEATS)).chapters[0].sections[0]
    return [leaf.text if isinstance(leaf, Statement) else leaf.type for leaf in leaves([section])]


@pytest.mark.parametrize(("words", "item"), [("acme seats add", "quotation"), ("$$", "formula")])
async def test_code_or_a_formula_follows_its_lead_in_and_goes_with_it(small_desk, words, item):
    true, false = (says(text, showing=words) for text in ("Use this:", "All 73 use this:"))
    small_desk.edits = trusting(write=writes([false, OPENING, true, LATER]))

    assert await first_section(small_desk) == [PRICE, "Use this:", item, "Birch is dearer."]


async def test_a_lead_in_that_is_rewritten_keeps_its_item(small_desk):
    lead_in = says("All 73 use this:", showing="acme seats add")
    small_desk.edits = trusting(write=writes([OPENING, lead_in]), rewrite=rewrites_as("Use this:"))

    assert await first_section(small_desk) == [PRICE, "Use this:", "quotation"]


async def test_a_lead_in_to_a_passage_that_does_not_exist_is_removed_however_it_is_rewritten(small_desk):
    lead_in = says("Run this command.", show="P999")
    small_desk.edits = trusting(write=writes([OPENING, lead_in]), rewrite=rewrites_as("Use this command."))

    assert await first_section(small_desk) == [PRICE]


@pytest.mark.parametrize(
    ("paragraphs", "printed"),
    [
        ([[OPENING, says("The steps are:")], (FALSE,), [LATER]], [PRICE, "Birch is dearer."]),
        ([[OPENING, says("步骤如下：")], (FALSE, LATER)], [PRICE, "步骤如下：", "Birch is dearer."]),
        ([[says("One thing matters:"), FALSE, OPENING]], [PRICE]),
        ([[says("One thing matters:"), OPENING]], ["One thing matters:", PRICE]),
        ([[OPENING, says("步骤如下：")]], [PRICE]),
    ],
)
async def test_a_lead_in_is_printed_only_with_what_it_announces(small_desk, paragraphs, printed):
    small_desk.edits = trusting(write=writes(*paragraphs))

    assert await first_section(small_desk) == printed


@pytest.mark.parametrize("sequel", ["This makes it flexible.", "因此它很灵活。"])
async def test_a_statement_that_points_back_goes_with_the_one_before_it(small_desk, sequel):
    small_desk.edits = trusting(
        write=writes([FALSE], [says(sequel), says("So it sells."), OPENING, says("It is low.")])
    )

    assert await first_section(small_desk) == [PRICE, "It is low."]


async def test_a_statement_that_points_back_stays_if_the_one_before_it_is_mended(small_desk):
    paragraph = [FALSE, says("This makes it flexible.")]
    small_desk.edits = trusting(write=writes(paragraph), rewrite=rewrites_as("Acme has plans."))

    assert await first_section(small_desk) == ["Acme has plans.", "This makes it flexible."]
