"""Every name in the ledger. Renaming one makes running sessions pay again, and hides finished work from the record."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from pipeline.ledger.format_1 import stable_json
from pipeline.values.brief import Brief
from pipeline.values.outline import Outline, Scope, Steer, Subtopic
from pipeline.values.source import Page
from pipeline.values.usage import Stage
from pipeline.values.value import Value, digest

Step = Literal[
    "compute",
    "draft", "scope", "queries", "search-plan", "verify-again", "outcome",
    "answer", "table", "advice", "review", "usage", "route", "stored", "searched", "translate",
    "compare",
]  # fmt: skip


@dataclass(frozen=True)
class Place:
    """A name, under which the steps of one piece of work have theirs."""

    name: str

    def __truediv__(self, step: Stage | Step) -> "Place":
        return Place(f"{self.name}/{step}")

    def query(self, query: str, connection: str = "") -> str:
        return f"{self.name}/query-{digest(query)}" + (f"/in-{digest(connection)}" if connection else "")

    def of_source(self, connection: str) -> "Place":
        """For work on one connected source's pages or, with no name, on all other pages."""
        return Place(f"{self.name}/of-{digest(connection)}")

    def batch(self, items: Iterable[Value]) -> str:
        return f"{self.name}/{digest(*map(stable_json, items))}"

    def numbered(self, kind: Literal["from", "try", "round", "section", "deliverable"], n: int) -> "Place":
        return Place(f"{self.name}/{kind}-{n}")


PLANNING = Place("planning")
CLARIFY = Place("clarify")
QUICK = Place("quick")
OPENING = Place("opening/scope")


def discussion_name() -> str:
    """What a thread held before the question."""
    return "discussion"


def material_name(attachment: str, retry: int = 0) -> str:
    """An attached file or link, by its id. `retry` counts the times that it was offered again after failing."""
    return f"material/{digest(attachment)}" + (f"/retry-{retry}" if retry else "")


def intent_name(message_id: str) -> str:
    return f"intent/{message_id}"


def first_outline(brief: Brief) -> Place:
    return Place(f"outline/v1-{digest(stable_json(brief))}")


def revised_outline(earlier: Outline, feedback: list[str]) -> Place:
    return Place(f"outline/v{earlier.version + 1}-{digest(stable_json(earlier), *feedback)}")


def edition_outline(earlier: Outline, words: list[str], version: int) -> Place:
    return Place(f"outline/v{version}-edition-{digest(stable_json(earlier), *words)}")


def origin(reported_version: int) -> str:
    return f"origin/v{reported_version}"


def research_run(outline: Outline) -> Place:
    return Place(f"run/v{outline.version}")


def follow_up_run(message_id: str) -> Place:
    return Place(f"follow-up/{message_id}")


def check_text(key: str) -> str:
    """The file or page that a check is about."""
    return f"check/{key}/text"


def check_scope(key: str) -> Place:
    return Place(f"check/{key}/scope")


def check_run(
    key: str, text: Page, language: str, scope: Scope, materials: list[Page], sources: Sequence[str]
) -> Place:
    """`sources` names the excluded sites and the connected sources."""
    offered = sorted(digest(it.url, it.title, it.text, *(table.key for table in it.tables)) for it in materials)
    offered += sorted(sources)
    return Place(f"check/{key}-{digest(text.url, text.title, text.text, language, stable_json(scope), *offered)}")


def visit_run(number: int) -> Place:
    return Place(f"visit/{number}")


def watch_queries(people_wrote: str) -> Place:
    return Place(f"watch/queries-{digest(people_wrote)}")


def chapter(
    topic: Subtopic, brief: Brief, outline: Outline, materials: list[Page], excluded: Sequence[str] = ()
) -> Place:
    """Named after all that its research depends on, so that two versions share it only while that is the same."""
    values = map(stable_json, [topic, brief, outline.scope, outline.shape])
    offered = sorted(digest(page.url, page.title, page.text) for page in materials) + sorted(excluded)
    offered += sorted(digest("connected", name) for name in outline.connections(outline.scope))
    return Place(f"chapter/{digest(*values, *outline.options, '', *outline.criteria, '', *offered)}")


def edition_chapter(outline: Outline, number: int) -> Place:
    return Place(f"edition/v{outline.version}/chapter-{number}")


def format_1_chapter(topic: Subtopic, outline: Outline) -> Place:
    return Place(f"subtopic/{topic.id}-{digest(stable_json(outline.scope), length=6)}")


def round_of(chapter: Place, number: int) -> Place:
    """Where stages 8 and 9 are kept, which a thorough report goes through more than once."""
    return chapter.numbered("round", number) if number > 1 else chapter


def summary(outline: Outline) -> Place:
    return Place(f"summary/v{outline.version}-{digest(*(topic.id for topic in outline.sub_topics), length=6)}")


def notes_scope(notes: list[str]) -> Place:
    return Place(f"notes/{digest(*notes)}")


def steered_scope(steer: Steer, before: Scope) -> Place:
    return Place(f"steer/{steer.id}/after-{digest(stable_json(before))}")


def lifted_scope(steer: Steer, approved: Scope) -> Place:
    return Place(f"steer/{steer.id}/lifts-{digest(stable_json(approved))}")


def opening_since(messages: Sequence[str]) -> Place:
    return Place(f"{OPENING.name}/after-{digest(*messages)}")


def choice(outline: Outline, number: int) -> Place:
    """The sources in use after each later message that may have changed them."""
    return Place(f"sources/v{outline.version}/{number}")


def reading(choice: Place, message: Steer) -> Place:
    return Place(f"{choice.name}/{digest(message.id)}")


def format_1_steered_scope(steer: Steer) -> Place:
    return Place(f"steer/{steer.id}")


def verification(*conditions: str) -> Place:
    """For statements that are checked outside any run, named after all that the judge is told besides them."""
    return Place(f"verify/{digest(*conditions)}")


def page_key(source_id: str, page: Page, run: Place) -> str:
    """Each run keeps its own text of a page. An excerpt differs with each query, and so has a key for each text."""
    excerpt = f"-{digest(page.text, length=6)}" if page.excerpt_only else ""
    return f"{source_id}{excerpt}{_of_run(run)}"


def is_of_run(key: str, run: Place) -> bool:
    return key.endswith(_of_run(run))


def page_format(key: str) -> Literal[1, 2]:
    return 2 if "@" in key else 1


def page(key: str) -> str:
    return f"page/{key}"


def table_rows(key: str) -> str:
    return f"rows/{key}"


def refusal(source_id: str) -> str:
    return f"refused/{source_id}"


def screening(stage: Stage, passage_ids: Iterable[str]) -> str:
    return f"screen/{stage}/{digest(*passage_ids)}"


def _of_run(run: Place) -> str:
    return f"@{digest(run.name, length=4)}"
