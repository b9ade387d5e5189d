import pytest

from pipeline.sources.formulas import formulas_in
from pipeline.sources.passages import cut
from pipeline.sources.ranking import PageIndex, best_matches
from tests.pipeline.sources.fixtures import filler, page

LATEX = "\n".join([r"J = \mathbb{E}[q, o]. A", "=", *[r"|o_i| + \min(r_{i,t} A_{i,t}, 1 - \epsilon), \\"] * 12, "-1"])


@pytest.mark.parametrize(
    ("lead_in", "definition"),
    [
        ("The objective is:", "where $r$ is the ratio."),
        ("目标函数为：", "其中：\n- $r$ 是比率\n- $A$ 是优势"),
    ],
)
@pytest.mark.parametrize("gap", ["\n\n", "\r\n", " "])
def test_a_formula_stays_whole_with_its_lead_in_and_its_definitions(lead_in, definition, gap):
    whole = gap.join([lead_in, f"$$\n{LATEX}\n$$", definition])

    [passage] = [each for each in cut(page(f"{filler(2)} {whole}\n\n{filler(2, 'farm')}")) if "min" in each.text]

    assert whole in passage.text
    assert formulas_in(passage.text) == [LATEX]


def test_a_long_derivation_is_cut_between_its_formulas():
    steps = [f"{LATEX} + {number}" for number in range(5)]

    passages = cut(page("It follows that\n\n" + "\n\n".join(f"$${step}$$" for step in steps)))

    assert [formulas_in(passage.text) for passage in passages] == [[step] for step in steps]
    assert {passage.lead_in for passage in passages[1:]} == {"It follows that"}


@pytest.mark.parametrize("marker", ["- ", "{}. ", "{}、", "（{}）"])
def test_a_list_stays_whole_with_its_lead_in(marker):
    items = [
        f"{marker.format(at)}Copy the files of the queue to another disk.\n  Then check them." for at in range(1, 9)
    ]
    whole = "\n".join(["Do not do any of these:", *items])

    assert any(whole in passage.text for passage in cut(page(f"{filler(1)} {whole}\n\n{filler(1, 'farm')}")))


def test_a_long_list_is_cut_between_items_and_every_part_has_the_lead_in():
    items = [f"- Region {number} is closed. It has no date for opening." for number in range(80)]

    first, *others = cut(page("\n".join(["We are growing. These are not served:", *items])))

    assert [line for passage in (first, *others) for line in passage.text.splitlines()][1:] == items
    assert (first.lead_in, {passage.lead_in for passage in others}) == ("", {"These are not served:"})


def test_every_part_of_a_table_has_the_sentence_that_introduces_it():
    rows = "\n".join(f"| plan {number} | ${number} |" for number in range(100))

    _, *parts = cut(page(f"Hello. Prices for\nschools are:\n\n![](a.png)\n\n| Plan | Price |\n|---|---|\n{rows}"))

    assert len(parts) > 1
    assert {passage.lead_in for passage in parts} == {"Prices for\nschools are:"}


def test_code_has_only_the_lead_in_that_stands_directly_before_it():
    text = "在 Linux 上：\n```\nmake\n```\n```\nls\n```\n在 macOS 上：\n```\nmake\n```\nDone.\n# Next\n```\npwd\n```"

    assert [(passage.lead_in, passage.text) for passage in cut(page(text)) if passage.form == "code"] == [
        ("在 Linux 上：", "make"),
        ("", "ls"),
        ("在 macOS 上：", "make"),
        ("", "pwd"),
    ]


def test_a_table_is_found_by_the_words_of_its_lead_in():
    tables = (
        f"{filler(6, name)}\n\nRates for {name}:\n| A | B |\n|---|---|\n| 1 | 2 |" for name in ("firms", "schools")
    )
    index = PageIndex(page("\n\n".join(tables).replace("The schools", "The farm")))

    assert ("table", "Rates for schools:") in [
        (each.form, each.lead_in) for each in best_matches([index], "schools", 2)
    ]


PINNED = "\n\n".join(
    [
        "# Wren",
        filler(1),
        f"The objective is:\n$$\n{LATEX}\n$$\nwhere $r$ is the ratio.",
        "## 价格",
        "价格如下：\n| 方案 | 价格 |\n|---|---|\n| 团队 | 20元 |",
        "Run this:\n```sh\nwren start\n```",
        "These are closed:\n"
        + "\n".join(f"{number}. Region {number} has no date for opening." for number in range(1, 31)),
    ]
)


@pytest.mark.parametrize(
    ("format", "ids"),
    [
        (
            1,
            "8888bfd5 36ac9196 2cfa35c5 ab901e1d 649aeab6 1e0aa832 6ea1364d d8fdaf07 75b15e8f ec411eaf "
            "fe891ee3 7ed69d89 8fbeee35 2d1a5b2a",
        ),
        (2, "d27cc539 d6001df7 1e0aa832 5038ec31 d8fdaf07 07a7d4b2 bd24e5e5 5a8f5bc0"),
    ],
)
def test_stored_work_finds_its_passages_by_the_same_ids_for_ever(format, ids):
    assert [passage.id for passage in PageIndex(page(PINNED), format=format).passages] == ids.split()
