"""Reads a folder of Markdown and text files as the pages of a wiki."""

import re
from pathlib import Path
from urllib.parse import quote

from bot.sandbox.tavily.corpus import CorpusError, Page

SAMPLES = Path(__file__).parent / "pages"


def wiki_page(name: str, text: str) -> Page:
    """Its title is the heading that it opens with, or else its name."""
    heading = re.match(r"\s*# +(.+)", text)
    return Page(url=f"https://wiki.example/{quote(name)}", title=heading[1].strip() if heading else name, text=text)


def read_folder(folder: Path) -> list[Page]:
    pages = []
    for path in sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".md", ".txt")):
        try:
            text = path.read_text(encoding="utf-8-sig")
        except (OSError, UnicodeDecodeError) as error:
            raise CorpusError(f"Cannot read {path}: {getattr(error, 'strerror', 'it is not UTF-8 text')}.") from None
        pages.append(wiki_page(path.relative_to(folder).as_posix().removesuffix(".md"), text))
    if not pages:
        raise CorpusError(f"{folder} is no folder with .md or .txt files.")
    return pages
