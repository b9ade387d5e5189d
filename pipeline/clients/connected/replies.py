"""What `search` and `fetch` reply, as pages that are safe to store and to show."""

import json
import re
from contextlib import suppress
from typing import Literal, TypeVar
from urllib.parse import quote, urlsplit

from pydantic import BaseModel, ConfigDict

from pipeline.clients.connected.secrets import Secrets
from pipeline.clients.wire import storable
from pipeline.values.source import Page

Tool = Literal["search", "fetch"]
"""The only tools that are ever called, whatever else a server offers."""

REPLY_BYTES = 5_000_000
PAGE_CHARACTERS = 500_000
TITLE_CHARACTERS = 200
ADDRESS_CHARACTERS = 2_000
TOO_LARGE = f"sent a reply of more than {REPLY_BYTES // 10**6} MB"


class SourceFault(Exception):
    """The message completes "The source …", in Footnote's own words."""

    def __init__(self, what: str, *, passing: bool = False) -> None:
        super().__init__(what)
        self.passing = passing


class Reply(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Hit(Reply):
    id: str
    title: str | None = None
    url: str | None = None


class Hits(Reply):
    results: list[Hit]


class Document(Reply):
    text: str
    title: str | None = None
    url: str | None = None


R = TypeVar("R", bound=Reply)


def read_reply(forms: list[object], shape: type[R], tool: Tool) -> R:
    """Older servers send their JSON only as text."""
    for form in forms:
        with suppress(ValueError, RecursionError):
            return shape.model_validate(json.loads(form) if isinstance(form, str) else form)
    needed = "`results`, each with an `id`" if tool == "search" else "`text`"
    raise SourceFault(f"answered `{tool}` without {needed}")


def page_of(hit: Hit, document: Document, secrets: Secrets) -> Page | None:
    """None if it has no text. Of a long one, the lines that fit are kept."""
    text = secrets.hide(storable(document.text)).strip()
    if is_cut := len(text) > PAGE_CHARACTERS:
        text = text[:PAGE_CHARACTERS].rpartition("\n")[0] or text[:PAGE_CHARACTERS]
    title, url = _title(document.title or hit.title, hit, secrets), _address(document.url or hit.url or "", secrets)
    return Page(url=url, title=title, text=text, unread="end" if is_cut else "none") if text else None


def unfetched_page(hit: Hit, secrets: Secrets) -> Page:
    return Page(url=_address(hit.url or "", secrets), title=_title(hit.title, hit, secrets), text="", unread="all")


def _title(given: str | None, hit: Hit, secrets: Secrets) -> str:
    title, name = (" ".join(secrets.hide(storable(each)).split()) for each in (given or "", hit.id))
    return (title or name)[:TITLE_CHARACTERS]


def _address(given: str, secrets: Secrets) -> str:
    """A web address with no credentials, and no character that could end a link. Empty if there is none."""
    try:
        parts = urlsplit(storable(given).strip())
        _ = parts.port  # Raises for a port that is no number.
    except ValueError:
        return ""
    host = parts.netloc.rpartition("@")[2]
    if parts.scheme not in ("http", "https") or not re.fullmatch(r"(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d+)?", host):
        return ""
    query = "&".join(pair for pair in parts.query.split("&") if not secrets.are_in(pair))
    rest = parts._replace(scheme="", netloc="", path="", query=query).geturl()
    url = f"{parts.scheme}://{host}" + quote(parts.path + rest, safe="%/?#&=:@+,;~!$")
    return "" if secrets.are_in(url) or len(url) > ADDRESS_CHARACTERS else url
