"""All that the method is handed by whoever runs it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

from pipeline.clients.model.client import Model
from pipeline.clients.search.client import Search
from pipeline.ledger.names import PLANNING, Place
from pipeline.ledger.once import Ledger
from pipeline.sources.pages import PageStore
from pipeline.sources.scope import is_excluded
from pipeline.sources.searchable import Searchable
from pipeline.values.outline import Steer
from pipeline.values.progress import Progress
from pipeline.values.report import LeftOut
from pipeline.values.source import Page


def _unwatched(progress: Progress) -> None:
    pass


async def _unsteered() -> list[Steer]:
    return []


@dataclass
class Context:
    model: Model
    search: Search
    ledger: Ledger
    today: date
    materials: list[Page] = field(default_factory=list)
    """The team's attached files and links. They are offered to every subtopic and follow-up."""
    left_out: list[LeftOut] = field(default_factory=list)
    """Those that could not be read."""
    progress: Callable[[Progress], None] = _unwatched
    steering: Callable[[], Awaitable[list[Steer]]] = _unsteered
    """The instructions in force for this run, oldest first. It is asked as each stage begins."""

    run: Place = PLANNING
    """Each run has its own view of a page."""
    excluded_sites: list[str] = field(default_factory=list)
    """The operator's, as bare domains. They are never searched or cited, whatever people's filters say."""
    connected: dict[str, Searchable] = field(default_factory=dict)
    """The connected sources that this session may use, by name."""
    past_steering: list[Steer] = field(default_factory=list)
    """The instructions of the latest run, once it is over. Only their choice of sources still holds."""

    def __post_init__(self) -> None:
        barred = [page for page in self.materials if is_excluded(page.url, self.excluded_sites)]
        self.materials = [
            page.model_copy(update={"via": "link"}) if page.via == "web" else page
            for page in self.materials
            if page not in barred
        ]
        self.left_out = [*self.left_out, *(LeftOut(name=page.url, cause="excluded") for page in barred)]

    @property
    def own_sources(self) -> list[str]:
        """The names of the attached files and connected sources."""
        return list(dict.fromkeys([*(page.title for page in self.materials if page.via == "file"), *self.connected]))

    def for_run(self, run: Place) -> "Context":
        return replace(self, run=run)

    @cached_property
    def pages(self) -> PageStore:
        """It holds the indexed pages for as long as the context lives, so keep no context of a waiting session."""
        return PageStore(self.ledger, self.run, self.excluded_sites, self.connected)
