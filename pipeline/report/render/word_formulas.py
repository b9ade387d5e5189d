"""A formula as one of Word's own equations, which its reader can edit."""

from typing import assert_never

from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement

from pipeline.report.render.formulas import ACCENTS, NOTHING, Math

_SIGNS = set("=+−×·⋅±<>≤≥≠≈∈→")


def equation(math: Math, *, display: bool) -> BaseOxmlElement:
    inline = _holding("oMath", math)
    return _element("oMathPara", inline) if display else inline


def _written(math: Math) -> list[BaseOxmlElement]:
    parts = math.parts
    match math.kind:
        case "variable":
            return [_run(math.text)]
        case "upright" | "text" | "operator":
            # LibreOffice prints a backslash before an upright brace.
            return [_run(math.text, upright=math.text not in ("{", "}"))]
        case "function":
            return [_run(f"{math.text}\u2009", upright=True)]
        case "space":
            return [_run("\u2003" if float(math.text) >= 1 else "\u2009", upright=True)]
        case "row":
            return _row([part for part in parts if part != NOTHING])
        case "fraction" | "stack":
            bar = "bar" if math.kind == "fraction" else "noBar"
            return [_structure("f", {"type": bar}, num=parts[0], den=parts[1])]
        case "root":
            return [_structure("rad", {"degHide": str(int(parts[1] == NOTHING))}, deg=parts[1], e=parts[0])]
        case "scripts":
            given = {name: part for name, part in zip(("sub", "sup"), parts[1:], strict=True) if part != NOTHING}
            if not given:
                return _written(parts[0])
            return [_structure("s" + "".join(map(str.title, given)), {}, e=parts[0], **given)]
        case "limits":
            written = _written(parts[0])
            for tag, limit in zip(("limLow", "limUpp"), parts[1:], strict=True):
                if limit != NOTHING:
                    written = [_element(tag, _element("e", *written), _holding("lim", limit))]
            return written
        case "accent":
            return [_structure("acc", {"chr": ACCENTS[math.text]}, e=parts[0])]
        case "over" | "under":
            side = "top" if math.kind == "over" else "bot"
            if math.text == "―":
                return [_structure("bar", {"pos": side}, e=parts[0])]
            baseline = "bot" if math.kind == "over" else "top"
            return [_structure("groupChr", {"chr": math.text, "pos": side, "vertJc": baseline}, e=parts[0])]
        case "fenced":
            return [_structure("d", {"begChr": parts[0].text, "endChr": parts[2].text}, e=parts[1])]
        case "table":
            return [_table(math)]
        case _:
            assert_never(math.kind)


def _row(parts: list[Math]) -> list[BaseOxmlElement]:
    """Only a common sign between two terms is left to Word's spacing. LibreOffice misreads others, "|" as "or"."""
    is_sign = [part.kind == "operator" and part.text in _SIGNS for part in parts]
    written = []
    for at, part in enumerate(parts):
        is_between_terms = is_sign[max(at - 1, 0) : at + 2] == [False, True, False]
        written += [_run(part.text)] if is_between_terms else _written(part)
    return written


def _table(math: Math) -> BaseOxmlElement:
    columns = []
    for at in range(len(math.parts[0].parts)):
        side = "left" if math.text == "right" and at % 2 else math.text
        columns.append(_element("mc", _settings("mc", {"count": "1", "mcJc": side})))
    settings = _settings("m", {"plcHide": "1"})
    settings.append(_element("mcs", *columns))
    rows = [_element("mr", *(_holding("e", cell) for cell in row.parts)) for row in math.parts]
    return _element("m", settings, *rows)


def _run(text: str, *, upright: bool = False) -> BaseOxmlElement:
    characters = _element("t")
    characters.text = text
    characters.set(qn("xml:space"), "preserve")
    font: BaseOxmlElement = OxmlElement("w:rPr")
    font.append(OxmlElement("w:rFonts", {qn("w:ascii"): "Cambria Math", qn("w:hAnsi"): "Cambria Math"}))
    return _element("r", *([_settings("r", {"nor": "1"})] if upright else []), font, characters)


def _structure(tag: str, settings: dict[str, str], **parts: Math) -> BaseOxmlElement:
    return _element(tag, _settings(tag, settings), *(_holding(name, part) for name, part in parts.items()))


def _settings(tag: str, settings: dict[str, str]) -> BaseOxmlElement:
    return _element(f"{tag}Pr", *(OxmlElement(f"m:{name}", {qn("m:val"): value}) for name, value in settings.items()))


def _holding(tag: str, math: Math) -> BaseOxmlElement:
    # An empty place would show as a dotted box.
    return _element(tag, *(_written(math) or ([] if tag == "deg" else [_run("\u200b", upright=True)])))


def _element(tag: str, *children: BaseOxmlElement) -> BaseOxmlElement:
    made: BaseOxmlElement = OxmlElement(f"m:{tag}")
    made.extend(children)
    return made
