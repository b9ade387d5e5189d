"""Splits somebody's text into sentences, in English and Chinese. Together they are all of it, as it was written."""

import re
from collections.abc import Iterator

from pipeline.sources.blocks import blocks_of, marker_of, notes_of
from pipeline.sources.markup import addresses_in, masked, readable
from pipeline.values.check import Form, Sentence

_LONGEST = 1_200
_ENCLOSED = re.compile(r"《[^《》]{1,80}+》|\([^()]{1,300}+\)|（[^（）]{1,300}+）|\$\$[^$]{1,1000}+\$\$")
_CLOSERS = r"[\"'”’」』)）*_]*+"
_SOURCE = r"(?i:sources?|via|来源|出处)[:：]"
_CITATION = rf"\x02++|[(（\[](?:{_SOURCE}[^()（）]{{1,300}}+|[\x02\s,;，；、]++)[)）\]]"
_END = re.compile(rf"(?P<stop>[.!?…]++|[。！？][。！？]*+)(?P<closers>{_CLOSERS})")
_CITATIONS = re.compile(rf"(?:\s?(?:{_SOURCE} ?)?(?:{_CITATION})\.?){{1,30}}")
_NEVER_LAST = re.compile(
    r"Mrs?|Ms|Dr|Prof|Gen|Sen|Rep|Gov|Lt|Col|Capt|Sgt|Rev|Hon|Mt|Ft|Pres|vs?|cf|e\.g|i\.e|E\.g|I\.e|viz|approx|ca|incl|esp"
)
_BEFORE_NUMBER = re.compile(
    r"nos?|figs?|eq|vol|pp?|ch|sec|art|ver|est|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec", re.IGNORECASE
)
_SHORTENED = re.compile(r"(?:[A-Za-z]{1,2}\.)*[A-Za-z]|Inc|Ltd|Co|Corp|Bros|Jr|Sr|St|Ave|Dept|Univ|etc|al|Yahoo")
_OPENER = re.compile(
    r"(?:The|An?|It|Its|He|She|They|We|I|You|His|Her|Their|Our|This|That|These|Those|There|In|On|At|As|If|For|But|And"
    r"|However|Also|After|Before|When|While|Since|Although|Most|Many|Some|Each|Both|Today|According)\b(?!\.)"
)
_LAST_WORD = re.compile(r"[A-Za-z0-9.]*$")
_HAN = re.compile("[\u3400-\u9fff]")


def split(text: str) -> list[Sentence]:
    blocks = blocks_of(text)
    notes = notes_of(text, blocks)
    sentences = []
    for number, block in enumerate(blocks):
        written = text[block.start : block.end]
        marker = len(marker_of(written, block.form))
        cuts = [marker + at for at in _cuts(written[marker:])] if block.form in ("prose", "item", "quotation") else []
        for start, end in zip([0, *cuts], [*cuts, len(written)], strict=True):
            piece = written[start:end].strip()
            sentences.append(
                Sentence(
                    text=piece,
                    start=block.start + written.index(piece, start),
                    form=block.form,
                    block=number,
                    plain=_plain(piece, block.form, is_first=not start),
                    links=[] if block.form == "code" else addresses_in(piece, notes),
                )
            )
    return sentences


def cells_of(row: str) -> list[str]:
    return [readable(cell) for cell in re.split(r"(?<!\\)\|", row.removeprefix("|").removesuffix("|"))]


def _plain(text: str, form: Form, is_first: bool) -> str:
    if form == "code":
        return "\n".join(text.splitlines()[1:-1])
    if form == "row":
        return " | ".join(cells_of(text))
    return readable(text.removeprefix(marker_of(text, form)) if is_first or form == "quotation" else text)


def _cuts(text: str) -> Iterator[int]:
    """Where each sentence but the first begins. Text without full stops is cut into pieces that a prompt can hold."""
    start = 0
    for end in [*_ends(text), len(text)]:
        while end - start > _LONGEST:
            piece = masked(text[start:end][: 2 * _LONGEST])
            if len(piece.replace("\2", "")) <= _LONGEST and end - start <= 2 * _LONGEST:
                break
            gaps = (piece.rfind(gap, _LONGEST // 2, _LONGEST) for gap in (";", "；", "\n", ", ", "，", " "))
            cut = next((gap + 1 for gap in gaps if gap > 0), _LONGEST)
            if text[start : start + cut].strip():
                yield start + cut
            start += cut
        if end < len(text):
            yield end
        start = end


def _ends(text: str) -> Iterator[int]:
    marked = masked(text)
    hidden = _ENCLOSED.sub(lambda found: re.sub(r"[.!?…。！？](?![)）]$)", " ", found[0]), marked)
    done = 0
    for stop in _END.finditer(hidden):
        if stop.start() < done:
            continue
        end = _past_citations(text, marked, stop.end())
        following = hidden[end : end + 60].lstrip(" \t\r\n>\u00a0\u3000")
        if text[end:].strip() and _is_end(stop, hidden[max(0, stop.start() - 12) : stop.start()], end, following):
            yield (done := end)


def _past_citations(text: str, marked: str, at: int) -> int:
    """A citation after the full stop belongs to the sentence before. A link that opens the next one does not."""
    found = _CITATIONS.match(marked, at)
    if not found:
        return at
    rest, words = marked[found.end() :].lstrip(" "), readable(text[at : found.end()])
    is_subject = found[0].strip().startswith("\2") and words[:1].isalpha() and not words.startswith("http")
    opens_next = is_subject and rest[:1] not in ("", "\n", "\r") and not (rest[0].isupper() and _OPENER.match(rest))
    return at if opens_next else found.end()


def _is_end(stop: re.Match[str], before: str, end: int, following: str) -> bool:
    if re.match(r"[,;:，；：、。.]", following):
        return False
    if stop["stop"][0] in "。！？":
        return not (stop["closers"].endswith(("）", ")")) or (stop["closers"] and following.startswith(("的", "等"))))
    if not stop.string[end].isspace():
        return bool(_HAN.match(before[-1:]) and _HAN.match(following)) and stop["stop"] in (".", "!", "?")
    word = _LAST_WORD.findall(before)[0]
    if stop["stop"] != "." or stop["closers"].strip("*_"):
        return not following[:1].islower()
    if _NEVER_LAST.fullmatch(word) or (_BEFORE_NUMBER.fullmatch(word) and following[:1].isdigit()):
        return False
    if _SHORTENED.fullmatch(word) and end == stop.end():
        return bool(_OPENER.match(following))
    return not following[:1].islower() or len(word) > 3
