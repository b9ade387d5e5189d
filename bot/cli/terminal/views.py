"""What the terminal shows of a session: pure functions from values to Rich's text."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from bot.cli.output import line
from bot.wording import Words
from bot.wording.notices import estimate_text, marked_text, outline_terms, shortfalls
from pipeline.report.wording import counts_text, usage_text
from pipeline.values.brief import Question
from pipeline.values.outline import Outline
from pipeline.values.report import CitedSource, Report
from storage.session import Session


def question_view(question: Question, number: int, words: Words) -> Group:
    choices = [line(f"{at}) {suggestion}") for at, suggestion in enumerate(question.suggestions, 1)]
    if question.assumption:
        choices.append(line(words.plain("terminal.otherwise", text=question.assumption), "dim"))
    return Group("", line(f"{number}. {question.text}", "bold"), *map(_indented, choices))


def outline_view(session: Session, outline: Outline) -> Group:
    words = Words(session.language)
    parts: list[RenderableType] = ["", line(words.plain("outline.overtaken", version=outline.version), "dim")]
    parts.append(line(outline.main_topic, "bold underline"))
    if outline.changes:
        parts.append(_worded(words, "outline.changes", outline.changes))
    terms = [_worded(words, label, text) for label, text in outline_terms(session, outline).items()]
    if outline.edition_of:
        return Group(*parts, line(words.to("", "outline.edition")), "", *terms, line(estimate_text(session)), "")
    if outline.research_questions:
        parts += ["", _worded(words, "outline.questions")]
        parts += [_indented(line(f"• {question}")) for question in outline.research_questions]
    parts.append("")
    for number, subtopic in enumerate(outline.sub_topics, 1):
        priority = words.plain(f"priority.{subtopic.priority}")
        parts.append(Text.assemble(line(f"{number}. {subtopic.topic}", "bold"), (f" · {priority}", "dim")))
        parts.append(_indented(line(subtopic.explain)))
    return Group(*parts, "", *terms, line(estimate_text(session)), "")


def answer_view(report: Report, words: Words) -> Iterator[Text]:
    """A line at a time, so that a pipe gets each statement and URL unbroken."""
    yield line(report.title, "bold underline")
    yield Text()
    summary = report.summary
    if not summary.answer:
        yield line(words.plain("report.no_short_answer"))
    for statement in summary.answer:
        yield line(marked_text(statement, report, words))
    if summary.caveat:
        yield _worded(words, "report.caveat", marked_text(summary.caveat, report, words))
    yield Text()
    statements = [*summary.answer, *filter(None, [summary.caveat])]
    cited = {report.passages[id].source for statement in statements for id in statement.passages}
    yield from (line(_listed(source, words)) for source in report.sources if source.id in cited)
    yield Text()
    yield from (line(text, "yellow") for text in shortfalls(report, words))
    yield line(counts_text(report.counts, words.language), "dim")
    yield line(usage_text(report.usage, words.language), "dim")


def _listed(source: CitedSource, words: Words) -> str:
    name = source.url or (f"{source.site}: {source.title}" if source.connection else source.site)
    return f"[{source.number}] {name}" + (f" {words.plain('report.internal')}" if source.internal else "")


def _worded(words: Words, key: str, text: str = "") -> Text:
    """Wording that ends in `text`. Its asterisks make bold, as in Slack, and those of `text` do not."""
    # The Chinese wording has a space after a closing asterisk, which only Slack needs.
    label = words.plain(key, text="").replace("* ：", "*：").replace("* （", "*（")
    pieces = [(piece, "bold" if at % 2 else "") for at, piece in enumerate(label.split("*"))]
    return Text.assemble(*pieces, line(text))


def _indented(text: Text) -> Padding:
    return Padding(text, (0, 0, 0, 3), expand=False)
