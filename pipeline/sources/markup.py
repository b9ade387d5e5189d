"""The marks within a line of somebody's Markdown: links, references to notes, code and emphasis."""

import html
import re

_TARGET = r"\(\s*+<?(?P<target>(?:[^\s()<>]|\([^\s()]*+\))*+)>?(?:\s++\"[^\"\n]*+\")?\s*+\)"
_LABEL = r"(?:[^\[\]]|\[[^\[\]]{0,40}+\]){0,500}+"
_CODE = re.compile(r"(?<!`)(`{1,3})(?!`)[^`]{1,500}+\1(?!`)")
_IMAGE = re.compile(rf"!\[(?P<label>{_LABEL})\]{_TARGET}")
LINK = re.compile(rf"(?<!\\)\[(?P<label>{_LABEL})\]{_TARGET}")
_ANGLED = re.compile(r"<(?P<target>https?://[^\s<>|]++)(?:\|(?P<label>[^<>\n]*+))?>")
_NOT_IN_URL = r"\s<>\"`\[\]|()\u2018-\u201f\u3000-\u303f\uff00-\uffef"
_HAN = "\u3400-\u9fff"
# Chinese goes on after an address without a space, so it is part of one only where it opens a segment or a value.
_BARE = re.compile(
    rf"(?:https?://|(?<![\w./])www\.)(?:[^{_NOT_IN_URL}{_HAN}]|\([^{_NOT_IN_URL}]*+\)|(?<=[/=#_])[{_HAN}]++)+"
    r"(?<![.,;:!?'*_~])",
    re.IGNORECASE,
)
_NUMBERS = r"\d{1,3}(?:\s?[,，、–-]\s?\d{1,3}){0,20}"
NOTE = re.compile(
    rf"\\?\[\^(?P<name>[^\s\[\]]{{1,40}})\]|\\?[\[【［](?P<numbers>{_NUMBERS})\\?[\]】］]"
    r"|(?:(?<=[.,;。，”)])|(?<=[a-z]{4}))(?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3})"
)
_RANGE = 20
_BY_NAME = re.compile(r"(?<![\w\]])\[([^\[\]^]{1,200}+)\]\[(?![\d^])[^\[\]]{0,80}+\]")
_NAMED = re.compile(r"\[(?P<label>[^\[\]]{1,200}+)\](?:\[(?P<name>[^\[\]]{0,80}+)\])?")
_BRACKETED = re.compile(r"\s?(?<!\])[(（](?:[^()（）]|\([^()]{0,500}+\)){1,1500}+[)）]")
_CITING = re.compile(r"(?:\W|\d|sources?|see|also|and|via|来源|参见|见|出处|和)*+", re.IGNORECASE)
_AUTHOR_AND_YEAR = re.compile(r"[A-Z\u3400-\u9fff][^\d]{1,60}[,，] ?(?:19|20)\d\d[a-z]?(?:, pp?\. ?[\d–-]+)?\W*")
_EMPHASIS = re.compile(
    r"(?!(?<=[A-Za-z0-9])\*\*\d|(?<= )\*\* )\*\*|~~|(?<![\w*\\])([*_])(?![\s*_])([^*\n]{1,300}?)(?<![\s_\\])\1(?![\w*])"
)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_ENTITY = re.compile(r"&#?\w{1,8};")
UNRAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_WIDE = "\u3000-\u303f\u3400-\u9fff\uff00-\uffef"


def masked(text: str) -> str:
    """As long as the text, with `\\1` for each character of code and `\\2` for each of a link or a note's mark."""
    text = _CODE.sub(lambda found: "\1" * len(found[0]), text)
    for pattern in _IMAGE, LINK, _ANGLED, _BARE, NOTE:
        text = pattern.sub(lambda found: "\2" * len(found[0]), text)
    return text


def addresses_in(text: str, notes: dict[str, list[str]]) -> list[str]:
    """The web addresses that it gives, and those of the `notes` that it refers to. Code and pictures cite nothing."""
    text = _IMAGE.sub("", _CODE.sub("", text))
    found: list[str] = []
    for pattern in LINK, _ANGLED:
        found += [_ESCAPE.sub(r"\1", link["target"]) for link in pattern.finditer(text)]
        text = pattern.sub(lambda link: f"[{link['label']}]" if link["target"].startswith("#") else " ", text)
    found += [re.sub(r"(?i)^(?=www)", "https://", url) for url in _BARE.findall(text)]
    names = [name for note in NOTE.finditer(text) for name in _names(note)]
    names += [(each["name"] or each["label"]).casefold() for each in _NAMED.finditer(text)]
    found += [url for name in names for url in notes.get(name, [])]
    return list(dict.fromkeys(url for url in found if re.match(r"(?i)https?://\w", url)))


def _names(note: re.Match[str]) -> list[str]:
    if note["name"]:
        return [note["name"].casefold()]
    numbers = note["numbers"] or note["raised"].translate(UNRAISED)
    ranges = re.findall(r"(\d+)(?:\s?[–-]\s?(\d+))?", numbers)
    return [str(number) for first, last in ranges for number in range(int(first), int(last or first) + 1)[:_RANGE]]


def readable(text: str) -> str:
    """On one line, as a viewer would show it. Code keeps its backticks."""
    text = re.sub(rf"(?<=[{_WIDE}])\r?\n[ >]*+(?=[{_WIDE}])", "", text)
    text = re.sub(r"\n[ \t]*+>[ >]*+", " ", text).replace("\0", "")
    code = (found[0] for found in _CODE.finditer(text))
    text = LINK.sub(_words_of, _IMAGE.sub(r"\g<label>", _CODE.sub("\0", text)))
    text = _ANGLED.sub(lambda link: link["label"] or link["target"], _BY_NAME.sub(r"\1", text))
    text = _EMPHASIS.sub(r"\2", text)
    text = _ENTITY.sub(lambda found: html.unescape(found[0]), _ESCAPE.sub(r"\1", text))
    return " ".join(re.sub("\0", lambda _: next(code, ""), text).split())


def _words_of(link: re.Match[str]) -> str:
    return f"[{link['label']}]" if link["label"].isdecimal() else link["label"]


def without_citations(text: str) -> str:
    """What a sentence itself says, as `readable` gives it."""

    def unless_citation(bracketed: re.Match[str]) -> str:
        inside = bracketed[0].strip()[1:-1]
        is_linked = "\2" in (rest := masked(inside)) and _CITING.fullmatch(rest)
        return "" if is_linked or _AUTHOR_AND_YEAR.fullmatch(inside) else bracketed[0]

    return " ".join(_BARE.sub("", NOTE.sub("", readable(_BRACKETED.sub(unless_citation, text)))).split())
