"""Words how a passage was computed, and what may be wrong with the tables behind it."""

from pathlib import Path

from pipeline.report.wording import WORDING
from pipeline.report.wording.catalogue import Catalogue
from pipeline.values.report import Report
from pipeline.values.source import Passage
from pipeline.values.tables import Remark

REMARKS = Catalogue(Path(__file__).parent)


def doubts(report: Report, language: str) -> list[str]:
    """Of all the computed passages that the report cites, each said once."""
    computations = (passage.computation for passage in report.passages.values() if passage.computation)
    remarks = (remark for each in computations for remark in each.remarks if remark.is_doubt)
    return list(dict.fromkeys(remark_text(remark, language) for remark in remarks))


def computation_lines(passage: Passage, language: str) -> list[str]:
    """What its evidence says beside the query. Nothing, if it was not computed."""
    if not (computation := passage.computation):
        return []
    over = [REMARKS.text("over", language, table=it.label, count=it.rows) for it in computation.tables]
    return over + [remark_text(remark, language) for remark in computation.remarks]


def remark_text(remark: Remark, language: str) -> str:
    comma = WORDING.text("comma", language)
    rows = comma.join(map(str, remark.rows)) + "…" * (remark.count > len(remark.rows))
    return REMARKS.text(
        remark.kind,
        language,
        table=remark.table,
        column=remark.column,
        count=remark.count,
        rows=rows,
        examples=comma.join(WORDING.text("quoted", language, text=each) for each in remark.examples),
    )
