import pytest

from pipeline.values.report import Chapter, Gap, LeftOut
from tests.pipeline.report.render.readers import FORMATS, markdown, read
from tests.pipeline.report.render.samples import rich, short


@pytest.mark.parametrize("format", FORMATS)
async def test_queries_tokens_and_cost_stay_out_of_the_report(format):
    reading = await read(rich(), format)
    assert [text for text in ("Plover Cloud benchmark", "tokens", "$0.31") if reading.shows(text)] == []


async def test_each_thing_that_is_missing_is_named_once_with_its_reason():
    report = short(
        chapters=[Chapter(topic="Support", gap=Gap(reason="failed", searched=["support plans"]))],
        unanswered=[Gap(reason="unconfirmed", subject="A timeline")],
        open_questions=[Gap(reason="not_found", subject=text) for text in ("a timeline?", "Who pays?", "Who pays?")],
        left_out=[LeftOut(name="plan.pdf", cause="encrypted"), LeftOut(name="b.bin", cause="a newer cause")],
        short_of_length=True,
        cut_short=True,
    )
    text = await markdown(report)
    assert text.partition("## Limits\n\n")[2].split("\n\n")[:3] == [
        "- “A timeline” is not covered: what was written on it could not be confirmed.\n"
        "- Research on “Support” failed: a provider could not complete the request.\n"
        "- “plan.pdf” was left out: it is protected by a password.\n"
        "- “b.bin” was left out: it could not be read.\n"
        "- The report is shorter than was asked for, because the evidence ran out.",
        "Left open:",
        "- Who pays?",
    ]
    assert text.count("Support") == text.count("The budget ran out") == 1


@pytest.mark.parametrize(
    ("language", "notice", "sources"),
    [("en", "rests on a single publisher, Heron.", "## Sources"), ("zh", "依据同一发布方：Heron。", "## 来源")],
)
async def test_the_summary_says_when_one_publisher_is_behind_most_of_it(language, notice, sources):
    text = await markdown(short(language=language, main_publisher="Heron"))
    assert text.index(notice) < text.index(sources)
