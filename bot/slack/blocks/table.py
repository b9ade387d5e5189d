"""The summary's main table as Slack's `table` block. Its cells are raw text, which Slack reads no markup in."""

from bot.slack.blocks.elements import SECTION_LIMIT, Block, Message, context, section
from bot.slack.blocks.statements import citation
from bot.wording import Markup, Words, escape, width
from bot.wording.notices import marked_text
from pipeline.report.tree import blocks_in
from pipeline.report.wording import gap_text
from pipeline.values.report import Gap, Report, Statement, Table

MOST_ROWS = 100
MOST_COLUMNS = 20
MOST_CHARACTERS = 10_000
_CAPTION, _TABLE, _SOURCES = "table-caption", "table", "table-sources"


def table_blocks(report: Report, words: Words) -> list[Block]:
    """The summary's first table, whole or not at all, since a cell that is cut may say something else."""
    table = next((it for it in blocks_in(report.summary.sections) if isinstance(it, Table) and it.rows), None)
    if table is None:
        return []
    rows = [
        [table.corner, *table.columns],
        *([row.label, *(_cell(cell, report, words) for cell in row.cells)] for row in table.rows),
    ]
    # Slack refuses an empty cell.
    rows = [[" ".join(text.split()) or "–" for text in row] for row in rows]
    size = sum(width(text) for row in rows for text in row)
    if len(rows) > MOST_ROWS or max(map(len, rows)) > MOST_COLUMNS or size > MOST_CHARACTERS:
        return [_elsewhere(words)]
    caption = [section(escape(table.caption, 500)) | {"block_id": _CAPTION}] if table.caption.strip() else []
    grid = {
        "type": "table",
        "block_id": _TABLE,
        "rows": [[{"type": "raw_text", "text": text} for text in row] for row in rows],
        "column_settings": [{"is_wrapped": True} for _ in rows[0]],
    }
    return [*caption, grid, *_sources(table, report, words)]


def without_table(message: Message, words: Words) -> Message | None:
    """The message with a note in place of its table. None if it has no table."""
    if not any(block["type"] == "table" for block in message.blocks):
        return None
    kept = (block for block in message.blocks if block.get("block_id") not in (_CAPTION, _SOURCES))
    return Message(text=message.text, blocks=[_elsewhere(words) if it["type"] == "table" else it for it in kept])


def _cell(cell: Statement | Gap, report: Report, words: Words) -> str:
    if isinstance(cell, Gap):
        return gap_text(Gap(reason=cell.reason), words.language)
    return marked_text(cell, report, words)


def _sources(table: Table, report: Report, words: Words) -> list[Block]:
    """A cell can hold no link, so the numbers in the cells are linked here."""
    cited = [id for row in table.rows for cell in row.cells if isinstance(cell, Statement) for id in cell.passages]
    first = {report.passages[id].source: report.passages[id] for id in reversed(cited)}
    text = ""
    for source in report.sources:
        if source.id in first:
            linked = f"{text} {citation(source, first[source.id], words.language)}"
            text = linked if width(linked) < SECTION_LIMIT - 700 else f"{text} [{source.number}]"
    if not text or width(text) > SECTION_LIMIT - 100:
        return []
    return [context(words("report.table_sources", text=Markup(text.strip()))) | {"block_id": _SOURCES}]


def _elsewhere(words: Words) -> Block:
    return context(words("report.table_elsewhere"))
