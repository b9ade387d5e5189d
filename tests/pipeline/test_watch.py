"""Visits to pages that change from one week to the next."""

from dataclasses import replace
from datetime import timedelta

import pytest

from pipeline.errors import NoEdition, RequestFailed
from pipeline.planning import plan_update
from pipeline.values.source import Page
from pipeline.watch import visit
from tests.pipeline import changing_web as web
from tests.pipeline.desk import TODAY, at, texts


class Watch:
    def __init__(self, desk, report):
        self.desk, self.report, self.visits, self.weeks = desk, report, [], 0

    @property
    def today(self):
        return TODAY + timedelta(weeks=self.weeks)

    async def visit(self, change=lambda pages, today: pages, **wishes):
        desk = self.desk
        self.weeks += 1
        desk.tavily.pages = change(list(desk.tavily.pages), self.today)
        ctx = replace(desk.context(), today=self.today)
        self.visits.append(await visit(self.weeks, desk.brief, desk.outline, self.report, self.visits, ctx, **wishes))
        return self.visits[-1]

    async def update(self):
        desk = self.desk
        desk.outline = await plan_update(
            desk.brief, desk.outline, self.visits, desk.outline.version + 1, desk.context()
        )
        self.report = await desk.research()
        return self.report


def edit(old, new):
    return lambda pages, today: web.edited(pages, old, new)


def told(made):
    return [(change.kind, change.now and change.now.text) for change in made.changes]


@pytest.fixture
async def watch(desk):
    desk.tavily.pages = web.pages()
    report = await desk.run(web.QUESTION, *web.TOPICS, kind="comparison")
    assert all(text in texts(report) for text in (web.PRICE, web.FEATURE, web.WORDING))
    return Watch(desk, report)


async def test_only_changes_of_fact_are_reported_and_each_once(watch):
    visits = {name: await watch.visit(change) for name, change in web.CHANGES.items()}
    judged = len(watch.desk.calls("verify"))
    visits["a week later"] = await watch.visit()

    assert {name: [kind for kind, _ in told(each)] for name, each in visits.items() if each.changes} == {
        "a new price": ["changed"],
        "a withdrawn feature": ["changed"],
        "a new rival": ["new"],
    }
    for name, old, new in [
        ("a new price", web.PRICE, web.NEW_PRICE),
        ("a withdrawn feature", web.FEATURE, web.WITHDRAWN),
    ]:
        (change,) = visits[name].changes
        assert old in change.before[0].passage.text and new in change.after[0].passage.text
        assert change.now.text == new and all(old[4:] in each.text for each in change.was)
    assert web.RIVAL[:-1] in visits["a new rival"].changes[0].now.text
    assert [source.url for source in visits["a dead link"].unreachable] == [web.REVIEW]
    assert len(watch.desk.calls("verify")) == judged
    for name in ("no change", "a rewording", "a dead link", "a week later"):
        assert visits[name].usage.tokens < watch.report.usage.tokens / 10, name


async def test_visit_that_meets_only_unread_and_irrelevant_pages_costs_under_a_tenth_of_the_report(watch):
    filler = "\n\n".join(f"Our help desk poem, verse {n}, sings of a small support team" for n in range(2_000))
    unread = [replace(web.pages()[0], url=f"https://{n}.example/", text=f"{n} {filler}"[n * 9_000 :]) for n in range(3)]

    made = await watch.visit(lambda pages, today: [*pages, *unread])

    assert watch.desk.calls("news") and not made.changes
    assert made.usage.tokens < watch.report.usage.tokens / 10


async def test_only_statements_whose_passages_are_gone_are_judged(watch):
    before = len(watch.desk.calls("verify"))
    await watch.visit(lambda pages, today: [replace(it, text=it.text.replace("Acme", "**Acme**")) for it in pages])
    assert len(watch.desk.calls("verify")) == before

    await watch.visit(edit("20 MB", "200 MB"))

    judged = [line["text"] for prompt in watch.desk.prompts("verify")[before:] for line in prompt.lines("statements")]
    assert judged and all("MB" in text for text in judged)


@pytest.mark.parametrize(
    "left", ["# Not found\n\nSorry, nothing is at this address.", web.pages()[1].text.partition("## Features")[0]]
)
async def test_page_that_is_replaced_or_cut_off_and_comes_back_is_no_change(watch, left):
    away = await watch.visit(edit(web.pages()[1].text, left))
    back = await watch.visit(lambda pages, today: web.pages())

    assert not away.changes and not back.changes


async def test_point_that_a_whole_page_leaves_out_is_reported_as_dropped(watch):
    made = await watch.visit(edit(web.FEATURE, "Write to us about anything else."))

    assert told(made) == [("dropped", None)] and web.FEATURE in made.changes[0].before[0].passage.text
    assert not (await watch.visit()).changes


async def test_what_a_visit_reported_is_watched_too(watch):
    await watch.visit(web.CHANGES["a new price"])

    assert told(await watch.visit(edit(web.NEW_PRICE, web.PRICE))) == [("changed", web.PRICE)]


async def test_second_page_on_the_same_news_is_not_reported_even_if_the_model_offers_it(watch):
    await watch.visit(web.with_rival)
    again = {"text": "Cedar costs $9 per agent.", "passages": ["P1"]}
    watch.desk.edits["news"] = lambda reply, prompt: {"findings": [again]}
    other = replace(web.pages()[0], url="https://blog.example/", text="Help desk news: Cedar costs $9 per agent.")

    made = await watch.visit(lambda pages, today: [*pages, other])

    assert len(watch.desk.calls("news")) == 2 and not made.changes


async def test_news_in_nearly_the_words_of_a_known_statement_is_still_news(watch):
    gained = web.FEATURE.replace("Birch", "Acme")
    notice = replace(web.pages()[0], url="https://acme.example/news", text=f"# Acme news\n\n{gained}")

    def judge(reply, prompt):
        for line, verdict in zip(prompt.lines("statements"), reply["verdicts"], strict=True):
            if not any(gained in prompt.passages[label].text for label in line["cites"]):
                verdict["ruling"] = "unsupported"

    watch.desk.edits["verify"] = judge
    assert told(await watch.visit(lambda pages, today: [*pages, notice])) == [("new", gained)]


async def test_change_that_fails_the_check_is_not_reported_and_is_tried_again(watch):
    def invent(reply, prompt):
        for each in reply["differences"]:
            for now in each.get("now", []):
                now["text"] = "Acme has gone bankrupt with debts of $5 million."

    watch.desk.edits["compare"] = invent
    assert not (await watch.visit(web.CHANGES["a new price"])).changes

    del watch.desk.edits["compare"]
    assert told(await watch.visit()) == [("changed", web.NEW_PRICE)]


async def test_finding_on_another_page_overturns_a_statement_that_the_judge_finds_contradicted(watch):
    notice = replace(web.pages()[1], url="https://birch.example/news", text=f"# Birch news\n\n{web.WITHDRAWN}")

    def overturn(reply, prompt):
        every = [line["n"] for line in prompt.lines("known")][:8]
        return {"findings": [{"text": web.WITHDRAWN, "passages": ["P1"], "overturns": every}]}

    def judge(reply, prompt):
        for line, verdict in zip(prompt.lines("statements"), reply["verdicts"], strict=True):
            if line["text"] == web.FEATURE:
                verdict["ruling"] = "contradicted"

    watch.desk.edits |= {"news": overturn, "verify": judge}
    (change,) = (await watch.visit(lambda pages, today: [*pages, notice])).changes

    assert (change.kind, [each.text for each in change.was]) == ("changed", [web.FEATURE])


async def test_what_a_failed_visit_missed_is_found_by_the_next(watch):
    with watch.desk.server.fail(400, on=at("news")), pytest.raises(RequestFailed):
        await watch.visit(web.with_rival)

    assert [kind for kind, _ in told(await watch.visit())] == ["new"]


async def test_update_has_the_changes_and_the_old_report_keeps_its_text(watch):
    desk, first, planned = watch.desk, watch.report, watch.desk.outline
    for change in web.CHANGES.values():
        await watch.visit(change)
    searches = len(desk.tavily.calls)

    updated = await watch.update()

    cited = " ".join(passage.text for passage in updated.passages.values())
    assert all(text[:-1] in texts(updated) for text in (web.NEW_PRICE, web.WITHDRAWN, web.RIVAL))
    assert not any(text in texts(updated) + cited for text in (web.PRICE, web.FEATURE))
    assert len(desk.tavily.calls) == searches
    record = await desk.record(updated, [planned, desk.outline])
    assert (first.passages | updated.passages).items() <= record.passages.items()
    assert not (await watch.visit()).changes
    with pytest.raises(NoEdition, match="unchanged"):
        await watch.update()

    await desk.edition("one page for the board")
    summarised = [line.get("text") for line in desk.prompts("summarise")[-1].lines("checked")]
    assert web.NEW_PRICE in summarised and web.PRICE not in summarised


async def test_edition_that_repeats_an_outdated_statement_does_not_have_it_reported_again(watch):
    await watch.visit(web.CHANGES["a new price"])
    watch.report = await watch.desk.edition("用中文再写一份")
    assert "$19" in texts(watch.report)

    made = await watch.visit()

    assert made.settled and not made.changes


class Wiki:
    def __init__(self, text):
        self.text, self.queries = text, []

    async def search(self, query, limit, scope, meter):
        self.queries.append(query)
        return [Page(url="", title="Our help desk budget", text=f"# Our help desk budget\n\n{self.text}")]


async def test_connected_page_is_read_again_only_while_it_may_be_and_shapes_no_web_query(desk):
    budget = "Project Kestrel gives our small support team ${} per month for a help desk from Acme or Birch."
    wiki = desk.connected["wiki"] = Wiki(budget.format(120))
    desk.tavily.pages = web.pages()
    watch = Watch(desk, await desk.run(web.QUESTION, *web.TOPICS, kind="comparison", connected=["wiki"]))
    assert "Kestrel" in texts(watch.report)

    wiki.text = budget.format(150)
    assert told(await watch.visit()) == [("changed", wiki.text)]
    (writing,) = desk.calls("watch_queries")
    assert "Kestrel" not in str([writing.arguments, desk.tavily.queries])

    wiki.text, sent = budget.format(180), len(desk.tavily.calls)
    assert told(await watch.visit(web=False)) == [("changed", wiki.text)]
    assert len(desk.tavily.calls) == sent

    del desk.connected["wiki"]
    wiki.text, asked, prompts = budget.format(210), len(wiki.queries), len(desk.server.calls)
    assert told(await watch.visit(web.CHANGES["a new price"])) == [("changed", web.NEW_PRICE)]
    assert len(wiki.queries) == asked and "Kestrel" not in str([it.arguments for it in desk.server.calls[prompts:]])
