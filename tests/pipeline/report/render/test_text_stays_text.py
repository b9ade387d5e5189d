"""Whatever users, models and pages write is shown as written, and never becomes markup or a link."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pipeline.report.render import render
from pipeline.values.report import (
    Chapter,
    Chart,
    Correction,
    Gap,
    LeftOut,
    Listing,
    Paragraph,
    Quotation,
    Row,
    Section,
    Series,
    Statement,
    Summary,
    Table,
)
from tests.pipeline.report.render.readers import FORMATS, read, tree
from tests.pipeline.report.render.samples import PAGE, short

MARKUP = [
    "<!channel>", "@here", "](javascript:x)", "<script>", "</script>", '#read("x")', "<img src=x onerror=y>", "<!--",
    "![a](b)", "[a]: b", "**“词”**后", "{{ 7*7 }}", "</w:t>", "&amp;", "&#60;", "$5", "https://b.example/x",
    "www.b.example", "b.com", "a@b.com", "mailto:a@b.com", "//b.example", "1.", "2)", "---", "~~", "===", "词", "a",
    *"*_#>-+=|\\[]()<\"'!&:. \n\t",
]  # fmt: skip
texts = st.lists(st.sampled_from(MARKUP), min_size=1, max_size=6).map("".join).filter(str.strip)


def everywhere(text, language="en"):
    """A report with the text in each place that text can reach."""
    says = Statement(text=text, passages=["p"])
    blocks = [
        Paragraph(entries=[says, Gap(reason="not_found", subject=text, searched=[text])]),
        Listing(items=[[says], [Statement(text=text, lead=f"{text}x", passages=["p"])]]),
        Table(columns=[text], rows=[Row(label=text, cells=[says])], caption=text, corner=text),
        Chart(kind="bar", title=text, unit=text, labels=[text], series=[Series(name=text, values=[1])], passages=["p"]),
        Quotation(passage="p"),
    ]
    return short(
        language=language,
        title=text,
        question=f"{text}?",
        assumptions=[text],
        models=[text],
        main_publisher=text,
        unanswered=[Gap(reason="failed", subject=f"{text}x")],
        left_out=[LeftOut(name=text, cause=text)],
        summary=Summary(answer=[says], caveat=says),
        chapters=[Chapter(topic=text, sections=[Section(heading=text, blocks=blocks)])],
        corrections=[Correction(topic=text, original=text, reason=text, rewritten=text)],
        source={"title": text, "site": text},
        passage={"text": f"```\n{text}\n```", "form": "code", "lead_in": "It reads:"},
    )


def structure(page):
    """Markdown puts an address in a code span, which is the one way to keep GitHub from linking it.

    A chart has a text element for each line of a label.
    """
    return [(element.tag, sorted(element.attrib)) for element in page.iter() if element.tag not in ("code", "text")]


@pytest.mark.parametrize(("format", "language"), [("md", "en"), ("md", "zh"), ("html", "en")])
@settings(max_examples=40)
@given(text=texts)
async def test_text_changes_no_structure(format, language, text):
    page = tree(await render(everywhere(text, language), format), format)
    harmless = tree(await render(everywhere("word", language), format), format)

    assert structure(page) == structure(harmless)
    shown = " ".join(text.split())
    for path in ["//h1", "//thead//th[2]", "(//ul)[last()]/li"]:
        assert page.xpath(path)[0].text_content() == shown
    assert all(link.startswith((PAGE, "#passage-", "#citation-", "#sources")) for link in page.xpath("//@href"))


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=4)
@given(text=texts)
@example(text=" ".join(MARKUP))
async def test_text_is_shown_as_written_and_links_nowhere(format, text):
    reading = await read(everywhere(text), format)
    assert reading.shows(f"Question: {text}?")
    assert reading.shows(f"Main caveat: {text} (Source: {text} [1])")
    assert reading.links == {PAGE}


@pytest.mark.parametrize("format", ["md", "html"])
@settings(max_examples=30)
@given(
    text=st.lists(st.sampled_from([*MARKUP, "`", "`", "```", "\n", "&#12;"]), max_size=10).map("".join),
    form=st.sampled_from(["prose", "table", "code"]),
)
async def test_a_quoted_passage_brings_no_markup_of_its_own(format, text, form):
    summary = Summary(
        answer=[Statement(text=f"a {text}", passages=["p"])], sections=[Section(blocks=[Quotation(passage="p")])]
    )
    page = tree(await render(short(summary=summary, passage={"text": text, "form": form}), format), format)
    assert [heading.text for heading in page.xpath("//h1|//h2")] == ["Retries", "Sources"]
    assert not page.xpath("//img|//hr|//blockquote//em|//table//em|//s|//comment()|//main//script")
    assert all(link.startswith((PAGE, "#passage-", "#citation-", "#sources")) for link in page.xpath("//@href"))


@pytest.mark.parametrize("format", FORMATS)
async def test_control_characters_are_left_out(format):
    reading = await read(everywhere("a\x00b\x1b\u202ec\ufffed"), format)
    assert reading.shows("Question: abcd")


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("url", ["javascript:alert(1)", "file:///notes.txt", "data:text/html,x"])
async def test_only_a_web_address_becomes_a_link(format, url):
    assert (await read(short(source={"url": url}), format)).links == set()


@pytest.mark.parametrize("format", FORMATS)
async def test_an_awkward_address_still_leads_to_its_page(format):
    url = 'https://a.example/x y/(z)|"><b>?a=1&copy;=词'
    assert (await read(short(source={"url": url}), format)).links == {url}


@pytest.mark.parametrize("format", ["pdf", "docx"])
@pytest.mark.parametrize("language", ["", "Chinese (Simplified)", '"><b>', "zh_Hant"])
async def test_a_language_tag_that_a_model_got_wrong_costs_nothing(format, language):
    assert (await read(short(language=language), format)).shows("Heron retries a job five times.")
