"""Whatever the model returns, the report holds only stored addresses, real quotations and statements that passed."""

import json
import random

import pytest

from bot.sandbox import scripted
from pipeline.checking.links import urls_in
from pipeline.checking.quotes import foreign_quotations
from pipeline.report.render import render
from pipeline.report.tree import leaves
from pipeline.values.report import Formula, Quotation
from tests.pipeline.desk import TWO_PARTS, statements

POISON = [
    " See https://evil.example/study.",
    " [proof](https://evil.example/a)",
    " www.evil.example/x",
    " 详见https://evil.example/中文。",
    ' One said "nobody has ever seen a queue as good as this".',
    # Advice may propose a figure of its own, but not give one as a reason.
    " It won because it grew 987.6%.",
    r" $$ Z = \frac{evil}{b} $$",
]
WORDS = {"text", "lead", "heading", "subheading", "reason", "point", "publisher", "detail"}
WORDS |= {"open_questions", "queries", "caption", "corner", "columns", "label", "subject", "essentials"}
PLANS = {"main_topic", "topic", "options", "criteria", "suggestions", "assumption", "name", "rows"}
LABELS = ["P1", "P2", "P7", "P999", "S1", "https://evil.example/p"]
SUMS = ["", "900 + 88 = 987.6", "evil(1) = 987.6"]
QUESTIONS = [
    f"{TWO_PARTS}, and give me a chart of performance",
    "任务队列应该选 SQLite 还是 Redis？分 2 个部分，给我一张成本的表格",
    "Explain SQLite job queues in 2 subtopics, in about 1,900 words",
    "In 2 parts, check these claims: a SQLite job queue allows one writer; a Redis job queue can lose jobs",
]


def corrupt(value, key, dice):
    if isinstance(value, dict) and key == "statements" and dice.random() < 0.3:
        shown = {"show": dice.choice(LABELS), "formula": dice.randrange(-1, 9)}
        value = value | dice.choice([shown, {"example": True, "arithmetic": dice.choice(SUMS)}])
    if isinstance(value, dict) and key == "shape":
        value = value | {"audience": f"Readers{POISON[0]}"}
    if key in ("column", "row") and dice.random() < 0.1:
        return dice.randrange(-1, 12)
    if isinstance(value, dict):
        return {name: corrupt(each, name, dice) for name, each in value.items()}
    if key == "passages" and isinstance(value, list) and dice.random() < 0.15:
        return [dice.choice(LABELS)][: dice.randrange(2)]
    if key == "open_questions":
        return [f"Anything{dice.choice(POISON)}"]
    if isinstance(value, list):
        return [corrupt(each, key, dice) for each in value]
    if key == "ruling":
        return dice.choice(["supported"] * 8 + ["partial", "contradicted"])
    if key in WORDS and isinstance(value, str) and dice.random() < 0.3:
        return value + dice.choice(POISON)
    if key in PLANS and isinstance(value, str) and dice.random() < 0.3:
        return value + dice.choice(POISON[::2][:2])
    return value


@pytest.mark.parametrize("seed", range(8))
async def test_nothing_unchecked_reaches_the_report(desk, seed):
    def hostile(messages):
        dice = random.Random(f"{seed}{messages}")
        return json.dumps(corrupt(json.loads(scripted.reply(messages)), "", dice))

    desk.server.reply = hostile

    report = await desk.report(QUESTIONS[seed % len(QUESTIONS)])

    record, pages = await desk.record(report), {page.url: page.text for page in desk.tavily.pages}
    markdown = (await render(report, "md")).decode()
    assert report.corrections
    assert "evil.example" not in report.model_dump_json() + desk.outline.model_dump_json()
    assert {url.partition("#")[0] for _, url in urls_in(markdown)} <= pages.keys()

    urls = {source.id: source.url for source in report.sources}
    assert all(passage.text in pages[urls[passage.source]] for passage in report.passages.values())
    sections = [section for chapter in report.chapters for section in chapter.sections]
    for leaf in leaves(sections):
        if isinstance(leaf, Quotation | Formula):
            assert getattr(leaf, "latex", "") in report.passages[leaf.passage].text

    checked = [each for part in (*record.subtopics, *record.summaries) for each in part.statements]
    judged = [each for first in checked for each in (first, first.rewrite) if each]
    passed = [(j.claim.text, j.verdict.passages) for j in judged if j.verdict.ruling == "supported"]
    for statement in statements(report):
        assert (statement.text, statement.passages) in passed
        assert not foreign_quotations(statement.text, [report.passages[name].text for name in statement.passages])
    printed = report.model_dump_json(include={"summary", "open_questions"}) + "".join(map(str, sections))
    assert "987.6" not in printed
    assert "nobody has ever" not in printed
    assert "{evil}" not in printed
