"""Beside stage 6: a model writes queries over the attached tables, and code makes a source of each result."""

from typing import Annotated

from pydantic import BaseModel, Field

from pipeline.errors import GatheringClosed, RequestFailed
from pipeline.ledger.names import Place
from pipeline.prompting.asking import Preamble, Task, ask
from pipeline.prompting.material import clip
from pipeline.prompting.tables import table_lines
from pipeline.queries.catalogue import Attached, catalogue
from pipeline.queries.evidence import result_page
from pipeline.queries.messages import MAX_QUERY_CHARACTERS, Fault, Result
from pipeline.queries.running import run_queries
from pipeline.stages.assignment import Assignment
from pipeline.values.research import Gathered
from pipeline.values.usage import Stage

QUERIES = 6
TABLE_TOKENS = 8_000


class Sql(BaseModel):
    sql: list[Annotated[str, Field(min_length=1, max_length=MAX_QUERY_CHARACTERS)]] = Field(max_length=QUERIES)


async def compute_over_tables(preamble: Preamble, stage: Stage, job: Assignment) -> Gathered:
    """A query that fails is mended once. Without tables no call is made."""
    if not any(page.tables for page in job.ctx.materials):
        return Gathered()
    scope, budget = await job.scope(), job.ctx.model.input_budget
    tables = {name: it for name, it in catalogue(job.ctx.materials).items() if scope.uses("file", it.file.title)}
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
            if not (faults := {sql: each.reason for sql, each in tried.items() if isinstance(each, Fault)}):
                break
    except GatheringClosed:
        cut_short = True
    except RequestFailed:
        failed = True
    pages = [result_page(sql, each, tables) for sql, each in outcomes.items() if isinstance(each, Result)]
    return Gathered(sources=await job.ctx.pages.add(pages), cut_short=cut_short, failed=failed or bool(faults))


async def _try(
    place: Place, task: Task[Sql], preamble: Preamble, tables: dict[str, Attached], job: Assignment
) -> dict[str, Result | Fault]:
    ctx = job.ctx
    written = await job.once(place, Sql, lambda: ask(task, preamble, ctx))
    queries = list(dict.fromkeys(sql.strip().rstrip("; \n") for sql in written.sql))
    outcomes = await run_queries(queries, tables, job.people_wrote, ctx.today, ctx.ledger)
    return dict(zip(queries, outcomes, strict=True))
