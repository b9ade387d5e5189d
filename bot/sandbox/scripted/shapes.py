"""Finds wishes about the report's length and contents in what people wrote."""

import re

from bot.sandbox.calls import Json

_WISH = re.compile(
    r"(?P<brief>\bbriefly\b|\bkeep it (?:brief|short)\b|简短|简要)|(?P<thorough>\bthoroughly\b|详尽)"
    r"|(?:\b(?:in|about|under) )+(?P<words>\d[\d,]*) words\b|约?(?P<characters>\d+)\s*字(?:左右|以内)?"
    r"|(?:\band )?\b(?:give me|with|add|include) an? (?P<form>table|chart|list) of (?P<name>[^.?;\n]+)"
    r"|(?:给我?|加|附)一[个张](?P<subject>[^，。？\n]+?)的?(?P<kind>表格|图表|清单)",
    re.IGNORECASE,
)
_CLAIMS = re.compile(r"(?:\bcheck these (?:\w+ )?claims|核查以下说法)[:：]\s*(.+)", re.IGNORECASE | re.DOTALL)
_FORMS = {"表格": "table", "图表": "chart", "清单": "list"}


def without_shape(text: str) -> str:
    return _CLAIMS.sub(r"\1", _WISH.sub("", text))


def shape_in(messages: list[str], current: Json, verdicts: str) -> Json | None:
    """None if they say nothing of it. `verdicts` is what to call a table of them."""
    text = "\n".join(messages)
    shape: Json = {**current, "deliverables": list(current.get("deliverables", []))}
    for wish in _WISH.finditer(text):
        if size := wish["words"] or wish["characters"]:
            shape["size"] = int(size.replace(",", ""))
        elif name := wish["name"] or wish["subject"]:
            form = (wish["form"] or _FORMS[wish["kind"]]).lower()
            shape["deliverables"].append({"name": name[0].upper() + name[1:], "form": form})
        else:
            shape["length"] = "brief" if wish["brief"] else "thorough"
    if claims := _CLAIMS.search(text):
        rows = [row.strip() for row in re.split("[;；\n]", claims[1]) if row.strip()]
        shape["deliverables"].append({"name": verdicts, "form": "verdicts", "rows": rows})
    return shape if claims or _WISH.search(text) else None
