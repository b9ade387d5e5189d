"""The report as a PDF. It reaches a fixed Typst template as JSON, so no text is ever read as Typst source."""

import json
import re
from collections import Counter
from dataclasses import replace

from pipeline.report.render.document import Document, Grid, Prose, Reference, Span, strings
from pipeline.report.render.fonts import MissingFont
from pipeline.report.render.formulas import parse
from pipeline.report.render.tables import bands
from pipeline.report.render.text import ascii_url
from pipeline.report.render.typesetter import compiler, free_memory
from pipeline.report.wording import WORDING
from pipeline.report.wording.catalogue import primary

_SERIF, _CJK, _SYMBOLS = "Libertinus Serif", "Noto Sans CJK SC", "New Computer Modern Math"
# An emoji or a foreign page's title should not cost the reader the whole PDF.
_TOLERATED_SHARE = 0.05
_LONGEST_LINK = 8000  # Typst refuses the whole document for a longer one.


def write(document: Document) -> bytes:
    missing = _missing(document)
    if missing:
        note = Prose([Span(WORDING.text("closing.no_font", document.language))], "note")
        document = replace(document, closing=[*document.closing, note])
    language = primary(document.language)
    region = re.search(r"\b(?:(TW|HK)|HANT)\b", document.language.upper().replace("_", "-"))
    settings = {
        "lang": language if re.fullmatch("[a-z]{2,3}", language) else "en",
        "region": region and (region[1] or "TW"),
        "cjk": language in ("zh", "ja", "ko"),
        "fonts": [_CJK, _SERIF, _SYMBOLS] if language in ("zh", "ja", "ko") else [_SERIF, _CJK, _SYMBOLS],
        "contents": WORDING.text("front.contents", document.language),
        "continued": WORDING.text("table.continued", document.language),
        "sources": WORDING.text("heading.sources", document.language),
    }
    report = json.dumps(document, default=_node, ensure_ascii=False).translate(dict.fromkeys(map(ord, missing), "□"))
    with compiler("formulas.typ", "report.typ", report=report, settings=json.dumps(settings)) as typesetting:
        pdf = typesetting.compile(format="pdf")
    free_memory()
    assert isinstance(pdf, bytes)
    return pdf


def _node(value: object) -> dict[str, object]:
    if isinstance(value, Grid):
        return {"type": "Grid", "bands": bands(value)}
    node = {"type": type(value).__name__, **vars(value)}
    if "url" in node:
        target = ascii_url(node["url"])
        node["target"] = target if len(target) <= _LONGEST_LINK else ""
    if isinstance(value, Reference):
        del node["url"], node["passages"]
    if isinstance(value, Span) and value.style == "math":
        node["math"] = parse(value.text)
    return node


def _missing(document: Document) -> list[str]:
    """The characters that no font has. Typst would draw boxes for them without a word."""
    used = Counter("".join(strings(document)))
    unusual = [character for character, _ in used.most_common() if not character.isascii()]
    with compiler("missing.typ", text="".join(unusual), fonts=json.dumps([_SERIF, _CJK, _SYMBOLS])) as probe:
        missing: list[str] = json.loads(probe.query("<missing>", field="value", one=True))
    # The font of symbols has Devanagari's letters, but cannot join them into words.
    missing += [character for character in unusual if "\u0900" <= character <= "\u097f" and character not in missing]
    letters = [character for character in missing if character.isalpha()]
    own_words = Counter(filter(str.isalpha, "".join(strings(replace(document, sources=[])))))
    if sum(own_words[letter] for letter in letters) > _TOLERATED_SHARE * own_words.total():
        raise MissingFont(" ".join(letters[:5]))
    return missing
