"""The names in the ledger that more than one module needs. Renaming one makes running sessions pay again."""

from pipeline.ledger.once import Ledger
from pipeline.values.outline import Outline, Subtopic
from pipeline.values.research import ChapterResult
from pipeline.values.value import digest


async def subtopic_name(topic: Subtopic, outline: Outline, ledger: Ledger) -> str:
    """Every version that has the subtopic and the scope shares its research, but one that left a gap is tried anew."""
    scope = digest(outline.scope.model_dump_json(), length=6)
    attempt = 1
    while True:
        name = f"subtopic/{topic.id}-{scope}/try-{attempt}"
        outcome = await ledger.recall(f"{name}/outcome", ChapterResult)
        if outcome is None or outcome.chapter.gap is None or outcome.version >= outline.version:
            return name
        attempt += 1


def summary_name(outline: Outline) -> str:
    return f"summary/v{outline.version}-{digest(*(topic.id for topic in outline.sub_topics), length=6)}"


def discussion_name() -> str:
    """What a thread held before the question."""
    return "discussion"


def material_name(attachment: str, retry: int = 0) -> str:
    """An attached file or link, by its id. `retry` counts the times that it was offered again after failing."""
    return f"material/{digest(attachment)}" + (f"/retry-{retry}" if retry else "")
