"""The message on what a watch found stays short, and shows the difference."""

from datetime import date
from types import SimpleNamespace

import pytest

from bot.conversation.outgoing import ChangesFound
from bot.slack.blocks.changes import changes_message
from bot.wording.gist import gist
from pipeline.values.research import Source
from pipeline.values.source import Passage
from pipeline.values.watch import Change, Excerpt, Visit, Watched

FILLER = " ".join(f"Support answers on day {day} of each month." for day in range(1, 20))
PRICE = "Birch costs $19 per agent."
TABLE = "| Plan | Price |\n|---|---|\n| Solo | $5 |\n| Team | $19 |\n| Firm | $40 |"


def passage(text, form="prose"):
    return Passage(id=text, source="s", text=text, form=form)


def excerpt(text):
    source = Source(key="k", id="s", url="https://birch.example/", title="Birch", site="birch.example")
    return Excerpt(source=source, passage=passage(text))


def test_a_change_that_touches_ten_statements_shows_one_with_the_sentence_that_differs():
    elsewhere = [excerpt(f"A team of {size} pays ${19 * size}. {FILLER}") for size in range(2, 11)]
    old, new = excerpt(f"{FILLER} {PRICE}"), excerpt(f"{FILLER} {PRICE.replace('19', '24')}")
    change = Change(
        kind="changed",
        was=[Watched(text=PRICE, evidence=[old]), *(Watched(text=it.passage.text, evidence=[it]) for it in elsewhere)],
        now=Watched(text="Birch now costs $24 per agent.", evidence=[new]),
        before=[*elsewhere, old],
        after=[excerpt("Birch was founded in Oslo."), new],
    )
    visit = Visit(number=1, version=1, made_on=date(2027, 1, 4), changes=[change])
    found = ChangesFound(
        SimpleNamespace(language="en"), "U1", visit.model_copy(update={"changes": [change] * 2}), range(1)
    )

    texts = [block["text"]["text"] for block in changes_message(found, "key").blocks if "text" in block]

    assert "9 more statements" in texts[1] and sum(map(len, texts)) < 300
    assert texts[2:] == ["“… Birch costs $19 per agent.”", "“… Birch costs $24 per agent.”"]


@pytest.mark.parametrize(
    ("text", "other", "form", "shown"),
    [
        ("支持中文。每月 180 元。可随时取消。", "支持中文。每月 220 元。可随时取消。", "prose", "… 每月 180 元。…"),
        (TABLE, TABLE.replace("19", "24"), "table", "…\nPlan: Team · Price: $19\n…"),
        ("It has chat.", "It has chat. It has phone.", "prose", "It has chat."),
    ],
)
def test_only_what_differs_is_quoted_and_all_if_nothing_does(text, other, form, shown):
    assert gist(passage(text, form), passage(other, form), "") == shown


def test_a_long_passage_with_no_counterpart_is_cut_to_what_bears_on_the_statement():
    shown = gist(passage(f"{FILLER} {PRICE}"), None, PRICE)

    assert shown.endswith(PRICE) and "…" in shown and len(shown) < 330
