"""Beside stage 6: a model writes queries over the attached tables, and code makes a source of each result."""

import re
from collections.abc import Collection
from typing import Annotated

from pydantic import BaseModel, Field

from pipeline.errors import GatheringClosed, RequestFailed
from pipeline.ledger.names import Place
from pipeline.prompting.asking import Preamble, Task, ask
from pipeline.prompting.material import clip
from pipeline.prompting.tables import table_lines
from pipeline.queries.catalogue import Attached, tables_in_use
from pipeline.queries.evidence import result_page
from pipeline.queries.messages import MAX_QUERY_CHARACTERS, Fault, Result
from pipeline.queries.running import run_queries
from pipeline.stages.assignment import Assignment
from pipeline.values.report import LeftOut
from pipeline.values.research import Gathered
from pipeline.values.usage import Stage

QUERIES = 6
TABLE_TOKENS = 8_000


class Sql(BaseModel):
    sql: list[Annotated[str, Field(min_length=1, max_length=MAX_QUERY_CHARACTERS)]] = Field(max_length=QUERIES)


async def compute_over_tables(preamble: Preamble, stage: Stage, job: Assignment) -> Gathered:
    """A query that fails is mended once, and named as a gap if that does not help. Without tables no call is made."""
    if not any(page.tables for page in job.ctx.materials):
        return Gathered()
    scope, budget = await job.scope(), job.ctx.model.input_budget
    tables = tables_in_use(job.ctx.materials, scope)
    if not tables:
        return Gathered()
    preamble = preamble.plus(tables=table_lines(tables, min(budget // 3, TABLE_TOKENS)))
    place, task = job.place / "compute", Task("compute", stage, "reasoning", Sql)
    outcomes: dict[str, Result | Fault] = {}
    faults: dict[str, str] = {}
    cut_short = failed = False
    try:
        for number in (1, 2):
            share = budget // 8 // QUERIES
            lines = [{"sql": clip(sql, share), "error": clip(reason, 100)} for sql, reason in faults.items()]
            tried = await _try(place.numbered("try", number), task, preamble.plus(failed=lines), tables, job)
            outcomes |= tried
            # The model may answer with fewer queries than it was asked to mend.
            unmended = faults if len(tried) < len(faults) else {}
            faults = unmended | {sql: each.reason for sql, each in tried.items() if isinstance(each, Fault)}
            if not faults:
                break
    except GatheringClosed:
        cut_short = True
    except RequestFailed:
        failed = True
    pages = [result_page(sql, each, tables) for sql, each in outcomes.items() if isinstance(each, Result)]
    failed = failed or bool(faults)
    left_out = [LeftOut(name=name, cause="query_failed") for name in _files_of(faults, tables)] if failed else []
    return Gathered(sources=await job.ctx.pages.add(pages), left_out=left_out, cut_short=cut_short, failed=failed)


def _files_of(queries: Collection[str], tables: dict[str, Attached]) -> list[str]:
    """Those whose tables the queries name, or else all. A query that failed may be past parsing."""
    words = set(re.findall(r"\w+", " ".join(queries).lower()))
    named = [it for name, it in tables.items() if name.lower() in words] or tables.values()
    return list(dict.fromkeys(it.file.title for it in named))


async def _try(
    place: Place, task: Task[Sql], preamble: Preamble, tables: dict[str, Attached], job: Assignment
) -> dict[str, Result | Fault]:
    ctx = job.ctx
    written = await job.once(place, Sql, lambda: ask(task, preamble, ctx))
    queries = list(dict.fromkeys(sql.strip().rstrip("; \n") for sql in written.sql))
    outcomes = await run_queries(queries, tables, job.people_wrote, ctx.today, ctx.ledger)
    return dict(zip(queries, outcomes, strict=True))
