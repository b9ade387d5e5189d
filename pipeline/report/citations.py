"""Numbers a report's sources and collects its passages, from stored pages alone."""

from collections.abc import Iterator

from pipeline.report.tree import every_leaf
from pipeline.sources.index import PassageIndex
from pipeline.values.report import Chapter, Chart, CitedSource, Formula, Quotation, Statement, Summary
from pipeline.values.research import Source
from pipeline.values.source import Passage


def cite(
    summary: Summary, chapters: list[Chapter], index: PassageIndex
) -> tuple[list[CitedSource], dict[str, Passage]]:
    passages = {name: index.cited(name) for name in _passage_ids(summary, chapters)}
    sources: dict[str, CitedSource] = {}
    for name, passage in passages.items():
        source = index.source_of(passage)
        if passage.computation:
            # To the reader, all that was computed from a file is from that one source.
            source = source.model_copy(update={"id": passage.computation.cited_as, "via": "file"})
            passages[name] = passage.model_copy(update={"source": source.id})
        earlier = sources.get(source.id)
        if earlier is None or source.excerpt_only:
            sources[source.id] = cited_source(source, earlier.number if earlier else len(sources) + 1)
    return list(sources.values()), passages


def cited_source(source: Source, number: int) -> CitedSource:
    return CitedSource(
        **source.model_dump(include={"id", "url", "via", "connection", "title", "site", "excerpt_only"}),
        number=number,
        published=source.dated,
        standing=source.standing,
    )


def _passage_ids(summary: Summary, chapters: list[Chapter]) -> Iterator[str]:
    for leaf in every_leaf(summary, chapters):
        if isinstance(leaf, Statement | Chart):
            yield from leaf.passages
        elif isinstance(leaf, Quotation | Formula):
            yield leaf.passage
