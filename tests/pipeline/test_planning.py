from datetime import date

import pytest

from pipeline.errors import MalformedReply
from pipeline.planning import clarify, make_brief, prepare, revise
from pipeline.values.brief import Answer, Clarification, Question, Request
from pipeline.values.outline import Scope
from pipeline.values.source import Page
from tests.pipeline.desk import QUEUES, SPEED, TODAY, TWO_PARTS, at


def topics(outline):
    return [topic.topic for topic in outline.sub_topics]


@pytest.mark.parametrize(
    ("question", "kind", "language", "asks"),
    [
        (SPEED, "fact", "en", False),
        (QUEUES, "comparison", "en", True),
        ("小团队的任务队列应该选 PostgreSQL 还是 Redis？", "decision", "zh", True),
        ("如何搭建任务队列", "exploration", "zh", True),
    ],
)
async def test_a_question_is_classified_after_one_search(desk, question, kind, language, asks):
    clarification = await clarify(Request(question=question, asked_on=TODAY), desk.context())

    assert (clarification.kind, clarification.language, bool(clarification.questions)) == (kind, language, asks)
    assert len(desk.tavily.calls) == 1
    assert "<sources>" in desk.calls("clarify")[0].prompt


@pytest.mark.parametrize(
    ("picked", "replies", "assumed"),
    [
        ([], [], "ABC"),
        (["b?"], [], "AC"),
        ([], ["1. about 2.5 GB 3) no"], "B"),
        ([], ["2、预算不限"], "AC"),
        ([], ["we have 2.5 GB and three people"], ""),
    ],
)
def test_only_what_nobody_answered_is_assumed(picked, replies, assumed):
    questions = [Question(text=f"{name}?", suggestions=["x"], assumption=name.upper()) for name in "abc"]
    clarification = Clarification(kind="decision", language="en", questions=questions)
    answers = [Answer(question=text, answer="x") for text in picked]

    brief = make_brief(Request(question="?", asked_on=TODAY), clarification, answers, replies)

    assert "".join(brief.assumptions) == assumed


async def test_the_outline_shown_is_the_one_that_scouting_corrected(desk):
    added = {"topic": "Backups", "explain": "The search showed that they matter.", "priority": "low"}
    desk.edits["scout"] = lambda reply, _: {"parts": [added]}

    outline = await desk.plan(TWO_PARTS)

    assert topics(outline) == ["Performance", "Cost", "Backups"]
    assert all(topic.explain for topic in outline.sub_topics)
    assert outline.options == ["PostgreSQL", "SQLite", "Redis"]


@pytest.mark.parametrize(
    ("question", "feedback", "expected"),
    [
        (TWO_PARTS, ["add a part on backups", "ok but drop part 2"], ["Performance", "Backups"]),
        (TWO_PARTS, ["make it 3 parts"], ["Performance", "Cost", "Reliability and risks"]),
        ("对比 SQLite 和 Redis 的任务队列，分 2 个部分", ["去掉第二部分，增加关于备份的部分"], ["性能表现", "备份"]),
    ],
)
async def test_a_revision_follows_all_the_feedback_and_keeps_the_rest(desk, question, feedback, expected):
    first = await desk.plan(question)
    searches = len(desk.tavily.calls)

    second = await revise(desk.brief, first, feedback, desk.context())

    assert (second.version, topics(second), second.feedback) == (2, expected, feedback)
    assert second.sub_topics[0].id == first.sub_topics[0].id
    assert second.changes
    assert len(desk.tavily.calls) > searches


async def test_a_retry_with_more_feedback_is_not_given_the_earlier_revision(desk):
    first = await desk.plan(TWO_PARTS)
    await revise(desk.brief, first, ["add backups"], desk.context())

    second = await revise(desk.brief, first, ["add backups", "add security"], desk.context())

    assert topics(second)[2:] == ["Backups", "Security"]


async def test_scope_in_plain_words_becomes_filters_that_later_versions_keep(desk):
    first = await desk.plan(f"{TWO_PARTS}, only from bench-lab.example, past year")
    second = await revise(desk.brief, first, ["add backups"], desk.context())
    desk.outline = await revise(desk.brief, second, ["not Reddit"], desk.context())
    report = await desk.research()

    assert first.scope == second.scope == Scope(include_domains=["bench-lab.example"], start_date=date(2025, 12, 1))
    assert desk.tavily.calls[-1].arguments["exclude_domains"] == ["reddit.com"]
    assert [source.site for source in report.sources] == ["bench-lab.example"]
    assert not any("<sources>\n" in call.prompt for call in desk.calls("scope"))


async def test_a_filter_that_nobody_asked_for_is_not_set(desk):
    desk.edits["scope"] = lambda *_: {"wishes": ["only evil.example"], "include_domains": ["evil.example"]}

    assert (await desk.plan(TWO_PARTS)).scope == Scope()


async def test_an_outline_without_subtopics_is_asked_for_again_but_not_for_ever(desk):
    desk.edits["outline"] = lambda reply, _: reply.update(sub_topics=[])

    with pytest.raises(MalformedReply):
        await desk.plan(QUEUES)

    assert len(desk.calls("outline")) == 3


async def test_the_draft_stands_if_scouting_fails(desk):
    desk.server.fail(400, on=at("scout"))

    assert topics(await desk.plan(TWO_PARTS)) == ["Performance", "Cost"]


async def test_long_questions_and_queries_reach_the_search_engine_within_its_limit(desk):
    desk.edits["search"] = lambda *_: {"queries": ["SQLite job queue throughput " * 22]}

    report = await desk.report(f"{SPEED} {'We care about every detail of it. ' * 43}")

    assert report.summary.answer
    assert all("SQLite" in call.arguments["query"][:400] and call.status == 200 for call in desk.tavily.calls)
    assert 380 < max(len(call.arguments["query"]) for call in desk.tavily.calls) <= 400


async def test_a_quick_question_is_planned_in_one_call(desk):
    report = await desk.quick(SPEED)

    assert desk.stages().keys() == {"quick", "rate", "quick_answer", "verify"}
    assert (report.chapters, report.title) == ([], SPEED)
    assert any("1,500" in statement.text for statement in report.summary.answer)


async def test_queries_prepared_during_review_are_not_written_again(desk):
    outline = await desk.plan(TWO_PARTS)
    searches = len(desk.tavily.calls)

    await prepare(desk.brief, outline, desk.context())
    assert (len(desk.calls("search")), len(desk.tavily.calls)) == (2, searches)

    await desk.research()
    assert len(desk.calls("search")) == 2


async def test_the_teams_files_are_seen_in_planning_and_cited_in_the_report(desk):
    text = "Our own SQLite job queue handled 777 jobs per second last week."
    desk.materials.append(Page(url="", title="load-test.md", text=text))

    report = await desk.report(TWO_PARTS)

    assert all(text in desk.calls(stage)[0].prompt for stage in ("clarify", "outline"))
    assert sum(text in call.prompt for call in desk.calls("rate")) == 2
    assert ("", "load-test.md") in [(source.url, source.site) for source in report.sources]
