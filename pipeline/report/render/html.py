"""The report as one web page that loads nothing and shows the passage behind each citation."""

import hashlib
from base64 import b64encode
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pipeline.report.render.document import Document, text_of
from pipeline.report.render.formulas import NOTHING, parse
from pipeline.report.render.tables import bands
from pipeline.report.wording import WORDING

_TEMPLATES = Path(__file__).with_name("templates")
_JINJA = Environment(
    loader=FileSystemLoader(_TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_JINJA.filters.update(plain=text_of, type=lambda value: type(value).__name__, math=parse, bands=bands)
_JINJA.globals.update(nothing=NOTHING)


def write(document: Document) -> bytes:
    style, script = ((_TEMPLATES / name).read_text(encoding="utf-8") for name in ("report.css", "evidence.js"))
    page = _JINJA.get_template("report.html").render(
        document=document,
        say=lambda key, **values: WORDING.text(key, document.language, **values),
        style=style,
        script=script,
        policy=f"default-src 'none'; base-uri 'none'; style-src {_permit(style)}; script-src {_permit(script)}",
    )
    return page.encode()


def _permit(source: str) -> str:
    """Lets the browser run this text and no other."""
    return f"'sha256-{b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
