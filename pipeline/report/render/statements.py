"""Statements as running text, each run of them followed by its marks and its citation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, groupby

from pipeline.report.render.document import Cited, Line, Reference, Span
from pipeline.report.render.text import one_line, space_after, spans, web_url
from pipeline.report.wording import WORDING, gap_text, place_text
from pipeline.values.report import CitedSource, Entry, Gap, Report, Statement
from pipeline.values.source import Passage


@dataclass(frozen=True)
class Surroundings:
    """Where a line stands, as far as that changes its marks and citations."""

    in_cell: bool = False
    analysis_known: bool = False
    """Its section's heading or a note says that it is analysis, so it needs no mark."""
    example_known: bool = False
    """It goes on with a worked example that has its label."""


class Statements:
    def __init__(self, report: Report) -> None:
        self._language = report.language
        self._passages = report.passages
        self._sources = {source.id: source for source in report.sources}
        self._marks_internal = not report.all_internal
        self._used: set[str] = set()
        self._explained: set[str] = set()
        self.anchors = {key: f"passage-{index}" for index, key in enumerate(report.passages, 1)}
        self.cited_at: dict[str, list[str]] = {key: [] for key in report.passages}
        self._numbers = count(1)

    def line(self, entries: Sequence[Entry], around: Surroundings) -> Line:
        line: Line = []
        for _, neighbours in groupby(entries, partial(self._run_of, around=around)):
            run = list(neighbours)
            statements = [entry for entry in run if isinstance(entry, Statement)]
            gaps = [self._gap(entry, around) for entry in run if isinstance(entry, Gap)]
            pieces: Line = [self._cited(statements, around)] if statements else [*gaps]
            for piece in pieces:
                line += [*_space(line), piece]
            around = replace(around, example_known=is_example(run[-1]))
        return line

    def attribution(self, keys: list[str]) -> Cited:
        """The citation that stands under a quoted passage, a formula or a chart."""
        cited = self._cite([], keys, in_cell=False)
        return replace(cited, opening=cited.opening.lstrip())

    def with_numbers(self, words: list[Span], keys: list[str]) -> Cited:
        """Followed by its sources' numbers, as in a table's cell."""
        return self._cite(words, keys, in_cell=True)

    def analysis_mark(self) -> Span:
        self._used.add("analysis")
        return Span(self._say("mark.analysis"), "analysis")

    def explain(self, *marks: str) -> list[str]:
        """A sentence for each of these marks that has been used so far and has not had one."""
        due = [mark for mark in marks if mark in self._used and mark not in self._explained]
        self._explained.update(due)
        return [self._say(f"meaning.{mark}") for mark in due]

    def _run_of(self, entry: Entry, around: Surroundings) -> object:
        """Neighbours share a citation if each would have had the same one, or if they share a mark or a label.

        The citation before a run and its own then show the reader how far the mark reaches.
        """
        if isinstance(entry, Gap):
            return None
        if entry.example or (entry.inference and not around.analysis_known):
            return "example" if entry.example else "analysis", entry.disputed
        return {(self._passages[key].source, self._passages[key].locator) for key in entry.passages}, entry.disputed

    def _gap(self, gap: Gap, around: Surroundings) -> Span:
        if not around.in_cell:
            return Span(one_line(gap_text(gap.model_copy(update={"searched": []}), self._language)), "gap")
        if gap.reason == "not_found":
            self._used.add("missing")
        return Span(self._say(f"cell.{gap.reason}"), "gap")

    def _cited(self, run: list[Statement], around: Surroundings) -> Cited:
        words: list[Span] = []
        for statement in run:
            lead = one_line(statement.lead).rstrip(":：。 ")
            if statement.example and not words and not around.example_known:
                lead = self._say("mark.example_of", lead=lead) if lead else self._say("mark.example")
            words += _space(words)
            if lead:
                words += [*spans(lead, strong=True), Span(self._say("colon"))]
            words += spans(statement.text)
        if is_analysis(run[0]) and not around.analysis_known:
            words.append(self.analysis_mark())
        if run[0].disputed:
            words += [*_space(words), Span(self._say("mark.disputed"), "disputed")]
        return self._cite(words, [key for statement in run for key in statement.passages], around.in_cell)

    def _cite(self, words: list[Span], keys: list[str], in_cell: bool) -> Cited:
        by_source: dict[str, list[str]] = {}
        for key in dict.fromkeys(keys):
            by_source.setdefault(self._passages[key].source, []).append(key)
        sources = sorted((self._sources[name] for name in by_source), key=lambda source: source.number)
        # A connected source is named once, so it is called internal once, after the last of its pages.
        last = {source.connection or source.id: source for source in sources}.values()
        references = [self._reference(each, by_source[each.id], in_cell, each in last) for each in sources]
        references = list(_by_site(references, " " if in_cell else self._say("citation.between")))
        if in_cell:
            # Without brackets a file's name would read as part of the cell.
            has_name = any(reference.name for reference in references)
            return Cited(words, " (" if has_name else " ", references, ")" if has_name else "")
        opening = self._say("citation.open", count=len(references))
        space = " " if opening.isascii() else ""
        return Cited(words, space + opening, references, self._say("citation.close"))

    def _reference(self, source: CitedSource, keys: list[str], in_cell: bool, is_last: bool) -> Reference:
        details = _places([self._passages[key] for key in keys], self._language)
        if source.excerpt_only:
            self._used.add("excerpt_only")
            details.append(self._say("source.excerpt_only"))
        # In a cell, the name alone sets it apart from the web's pages, which have only their numbers.
        is_named = source.internal or not in_cell
        if source.internal and self._marks_internal and is_last and not in_cell:
            details.append(self._say("source.internal"))
        comma = self._say("comma")
        detail = one_line(comma.join(dict.fromkeys(filter(None, details))))
        anchor = f"citation-{next(self._numbers)}"
        for key in keys:
            self.cited_at[key].append(anchor)
        return Reference(
            number=source.number,
            name=one_line(source.site) if is_named else "",
            detail=detail and (comma if is_named else " ") + detail,
            url=web_url(source.url),
            passages=[self.anchors[key] for key in keys],
            anchor=anchor,
        )

    def _say(self, key: str, **values: object) -> str:
        return WORDING.text(key, self._language, **values)


def is_analysis(entry: Entry) -> bool:
    return isinstance(entry, Statement) and entry.inference and not entry.example


def is_example(entry: Entry) -> bool:
    return isinstance(entry, Statement) and entry.example


def _places(passages: list[Passage], language: str) -> list[str]:
    """A query's result names all the sheets that it read, so two places may overlap. Then the wider one will do."""
    parts = [(each, frozenset(each.locator.names), each.locator.unit) for each in passages if each.locator]
    kept = {
        (unit, names): passage
        for passage, names, unit in parts
        if not any(names < others and unit == theirs for _, others, theirs in parts)
    }
    return [place_text(passage, language) for passage in kept.values()]


def _by_site(references: list[Reference], between: str) -> Iterator[Reference]:
    """A site is named once, and its further pages follow as numbers. Each file keeps its name."""
    sites: dict[object, list[Reference]] = {}
    for reference in references:
        sites.setdefault(reference.name if reference.url else reference.number, []).append(reference)
    for at, (first, *further) in enumerate(sites.values()):
        yield replace(first, before=between if at else "")
        yield from (replace(each, before=" ", name="") for each in further)


def _space(before: Sequence[Span | Cited]) -> list[Span]:
    if not before:
        return []
    last = before[-1]
    return [Span(" ")] if space_after(last.text if isinstance(last, Span) else last.closing or "]") else []
