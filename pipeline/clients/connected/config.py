"""How a connected source is reached. All but its name may hold a secret, so nothing else is ever printed."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, repr=False)
class Command:
    """A server that Footnote starts, and talks to over stdio."""

    command: str
    args: list[str]
    env: dict[str, str]
    cwd: Path


@dataclass(frozen=True, repr=False)
class Address:
    """A server that speaks streamable HTTP."""

    url: str
    headers: dict[str, str]


@dataclass(frozen=True)
class SourceConfig:
    name: str
    server: Command | Address
    deadline: float = 60
    """Seconds for a search, and as many again for fetching its pages."""
