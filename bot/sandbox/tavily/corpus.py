"""The pages that the stand-in searches, and the file that they come in."""

import gzip
import zlib
from datetime import date
from pathlib import Path

from pydantic import Field, TypeAdapter, ValidationError
from pydantic.dataclasses import dataclass

from bot.settings import SettingError


class CorpusError(SettingError):
    """A corpus file cannot be used. The message is meant for the person who named it."""


@dataclass(frozen=True)
class Page:
    url: str = Field(pattern=r"^https?://[^\s/\[\]]+(/|\?|#|$)")
    title: str = Field()
    text: str = Field()
    published: date | None = None
    fetchable: bool = True
    """If not, search finds the page but gives no raw content, and extract fails on it."""


_PAGE = TypeAdapter(Page)


def read_corpus(path: Path) -> list[Page]:
    try:
        content = gzip.decompress(path.read_bytes()) if path.suffix.lower() == ".gz" else path.read_bytes()
    except (OSError, EOFError, zlib.error) as error:
        raise CorpusError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
    lines = content.removeprefix(b"\xef\xbb\xbf").splitlines()
    pages = [_read_page(line, f"{path}, line {number}") for number, line in enumerate(lines, 1) if line.strip()]
    if not pages:
        raise CorpusError(f"{path} holds no pages.")
    return pages


def _read_page(line: bytes, place: str) -> Page:
    try:
        return _PAGE.validate_json(line)
    except ValidationError as error:
        problem = error.errors()[0]
        reason = f"{problem['loc'][0]}: {problem['msg']}" if problem["loc"] else "not a JSON object in UTF-8"
        raise CorpusError(
            f"{place}: {reason}. Each line needs url, title and text, and may have published (YYYY-MM-DD)."
        ) from error
