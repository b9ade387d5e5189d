"""What a report must own up to: what it leaves unanswered, and one publisher behind most of it."""

from collections import Counter
from itertools import zip_longest

from pipeline.report.tree import blocks_in, every_leaf
from pipeline.sources.index import PassageIndex
from pipeline.values.draft import Draft
from pipeline.values.report import Chapter, Chart, Gap, Statement, Summary
from pipeline.values.research import ChapterResult, Source
from pipeline.values.shape import Shape

MOST_GAPS = 5


def undelivered(shape: Shape, summary: Summary, draft: Draft) -> list[Gap]:
    """The deliverables that the summary does not have, each with the reason."""
    gaps = []
    for asked in shape.deliverables:
        blocks = list(blocks_in(section for section in summary.sections if section.heading == asked.name))
        if blocks and (asked.form != "chart" or any(isinstance(block, Chart) for block in blocks)):
            continue
        drafted = next((section for section in draft.sections if section.deliverable == asked.name), None)
        if drafted is None:
            gaps.append(Gap(reason="failed", subject=asked.name))
        else:
            was_removed = not blocks and any(drafted.every_claim())
            gaps.append(Gap(reason="unconfirmed" if was_removed else "not_found", subject=asked.name))
    return gaps


def chief_gaps(results: list[ChapterResult], chosen: list[str] | None) -> list[Gap]:
    """Sections that were not written, then the `chosen` open questions or, failing those, each chapter's in turn."""
    turns = zip_longest(*(result.open_questions for result in results))
    gaps = {gap.subject: gap for turn in turns for gap in turn if gap}
    unwritten = [subject for subject, gap in gaps.items() if gap.reason == "failed"]
    subjects = dict.fromkeys([*unwritten, *(gaps if chosen is None else chosen)])
    return [gaps[subject] for subject in subjects if subject in gaps][:MOST_GAPS]


def main_publisher(summary: Summary, chapters: list[Chapter], index: PassageIndex) -> str:
    """The publisher that more than half of the statements rest on alone, if there is one.

    The team's own material has none: its citations are marked as internal.
    """

    def publisher(source: Source) -> str:
        return "" if source.internal else index.publisher_of(source)

    statements = [leaf for leaf in every_leaf(summary, chapters) if isinstance(leaf, Statement)]
    behind = ({publisher(index.source_of(index.cited(name))) for name in each.passages} for each in statements)
    alone = Counter(publishers.pop() for publishers in behind if len(publishers) == 1)
    return next((name for name, count in alone.items() if 2 * count > len(statements)), "")
