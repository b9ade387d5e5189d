"""The material in one prompt: what fits, under which short ids, and fenced so that it stays data."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Annotated

from pydantic import Field

from pipeline.prompting import templates
from pipeline.prompting.tables import computation_line
from pipeline.sources.index import PassageIndex
from pipeline.sources.ranking import select
from pipeline.sources.tokens import count_tokens
from pipeline.values.research import Source
from pipeline.values.source import Passage

Line = Mapping[str, object]
# The patterns guide a server that decodes by schema. They are not validated: a wrong label is flagged, not asked again.
PassageLabel = Annotated[str, Field(json_schema_extra={"pattern": "^P[0-9]{1,3}$"})]
SourceLabel = Annotated[str, Field(json_schema_extra={"pattern": "^S[0-9]{1,2}$"})]

_NUMBER = re.compile(r"\W*[PS]?0*(\d{1,6})\W*", re.IGNORECASE)
_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str)
_SOURCE_TOKENS = 60
_LABEL_TOKENS = 100


def fenced(name: str, lines: Iterable[Line]) -> str:
    return "\n".join([f"<{name}>", *map(_written, lines), f"</{name}>"])


def _written(line: Line) -> str:
    """JSON on one line, so that no text inside can open a line of its own or close the fence."""
    filled = {key: value for key, value in line.items() if value}
    return _JSON.encode(filled).replace("</", "<\\/")


def tokens_of(line: Line) -> int:
    return count_tokens(_written(line)) + 1


def clip(text: str, tokens: int) -> str:
    """For what people and models wrote. Pages are never clipped: their passages are chosen."""
    size = count_tokens(text)
    return text if size <= tokens else text[: len(text) * max(tokens, 0) // size] + "…"


class PromptMaterial:
    """Sources are S1, S2, ... and passages P1, P2, ... in this prompt alone, so no other id can be cited."""

    def __init__(self, index: PassageIndex, room: int) -> None:
        self.index = index
        self.room = room
        self.passages: list[Passage] = []
        self.sources: list[Source] = []
        self._labels: dict[str, str] = {}
        self._lines: dict[str, list[tuple[int, Line]]] = {}
        """By source: each line with its place in the page."""
        self._notes: dict[str, list[Line]] = {}

    def show(self, passages: Iterable[Passage], *, with_text: bool = True) -> list[str]:
        """Adds those that fit, and gives their labels."""
        return [self._labels[passage.id] for passage in passages if self._add(passage, with_text)]

    def show_within(self, passages: Iterable[Passage], tokens: int) -> None:
        """Adds those that fit in a part of the room."""
        saved = self.room - max(tokens, 0)
        self.room -= saved
        self.show(passages)
        self.room += saved

    def show_relevant(self, queries: list[str], tokens: int | None = None, *, of: Sequence[Source] = ()) -> None:
        indexes = self.index.indexes_of(source.id for source in of) if of else self.index.indexes
        room = self.room if tokens is None else min(tokens, self.room)
        # A result was computed for this very question, however few words it shares with it.
        before = self.room
        results = (each for each in self.index.computed() if not of or each.source in {it.id for it in of})
        self.show_within(results, self.room if len(of) == 1 else room * 2 // 3)
        room -= before - self.room
        # What is shown already is likely to be chosen again, and then costs nothing.
        ids = {source.id for source in of}
        shown = sum(count_tokens(each.text) for each in self.passages if not of or each.source in ids) // 2
        headers = min(_SOURCE_TOKENS * len(indexes), room // 4)
        left, opened = self.room, set(self._lines)

        def take(passage: Passage) -> bool:
            """They are shown in page order, so without this a choice that overflows would lose a long page's end."""
            nonlocal left
            lines = [] if passage.id in self._labels else [_passage_line(passage, "P100")]
            if passage.source not in opened:
                lines.append(_source_line(self.index.source_of(passage), "S10", self.index))
            if fits := (cost := sum(map(tokens_of, lines))) <= left:
                left -= cost
                opened.add(passage.source)
            return fits

        self.show(select(indexes, queries, (room - headers) * 9 // 10 + shown, take))

    def note(self, section: str, line: Line) -> bool:
        """Adds a line of earlier work, if it fits."""
        if fits := self._take([line]):
            self._notes.setdefault(section, []).append(line)
        return fits

    @contextmanager
    def saving_room_for(self, line: Line) -> Iterator[None]:
        """Keeps passages from taking the room of the note that will list their labels."""
        saved = tokens_of(line) + _LABEL_TOKENS
        self.room -= saved
        yield
        self.room += saved

    def label(self, source_id: str) -> str:
        return self._labels.get(f"source {source_id}", "")

    def passage_ids(self, labels: Iterable[str]) -> list[str]:
        """The stored ids behind a reply's labels. A label that was never shown keeps a question mark."""
        ids = []
        for label in labels:
            at = -1 if "s" in label.lower() else _position(label)
            ids.append(self.passages[at].id if 0 <= at < len(self.passages) else f"?{label}")
        return list(dict.fromkeys(ids))

    def known(self, labels: Iterable[str]) -> list[str]:
        return [name for name in self.passage_ids(labels) if not name.startswith("?")]

    def source(self, label: str) -> Source | None:
        at = _position(label)
        if "p" in label.lower():
            return self.index.source_of(self.passages[at]) if 0 <= at < len(self.passages) else None
        return self.sources[at] if 0 <= at < len(self.sources) else None

    def sections(self) -> list[str]:
        order = {source.id: at for at, source in reversed(list(enumerate(self.index.sources)))}
        by_page = (self._lines[name] for name in sorted(self._lines, key=lambda name: order.get(name, 0)))
        lines = [line for page in by_page for _, line in sorted(page, key=lambda each: each[0])]
        shown = [fenced("sources", lines)] if lines else []
        shown += [templates.on_computed()] if any(passage.computation for passage in self.passages) else []
        return shown + [fenced(name, notes) for name, notes in self._notes.items()]

    def _add(self, passage: Passage, with_text: bool) -> bool:
        if passage.id in self._labels:
            return True
        source, label = self.index.source_of(passage), f"P{len(self.passages) + 1}"
        is_new = source.id not in self._lines
        lines = [_source_line(source, f"S{len(self.sources) + 1}", self.index)] if is_new else []
        lines.append(_passage_line(passage, label) if with_text else {"passage": label})
        is_first_result = passage.computation and not any(each.computation for each in self.passages)
        if not self._take([*lines, {"note": templates.on_computed()}] if is_first_result else lines):
            return False
        if is_new:
            self.sources.append(source)
            self._labels[f"source {source.id}"] = f"S{len(self.sources)}"
        self.passages.append(passage)
        self._labels[passage.id] = label
        places = [-1] * is_new + [self.index.position(passage)]
        self._lines.setdefault(source.id, []).extend(zip(places, lines, strict=True))
        return True

    def _take(self, lines: list[Line]) -> bool:
        tokens = sum(map(tokens_of, lines))
        if fits := tokens <= self.room:
            self.room -= tokens
        return fits


def _position(label: str) -> int:
    return int(found[1]) - 1 if (found := _NUMBER.fullmatch(label)) else -1


def _source_line(source: Source, label: str, index: PassageIndex) -> Line:
    publisher = index.publisher_of(source)
    return {
        "source": label,
        "title": clip(source.title, 40),
        "site": clip(source.site, 30),
        "account": not source.internal and "/" in publisher and clip(publisher, 30),
        "date": source.dated,
        "publisher": source.rating and source.rating.publisher,
        "standing": source.rating and source.standing,
        "attached": source.internal and not source.connection,
        "internal": bool(source.connection),
        "excerpt_only": source.excerpt_only,
        "found_for": not source.rating and clip(source.detail, 40),
    }


def _passage_line(passage: Passage, label: str) -> Line:
    return {
        "passage": label,
        "under": clip(" > ".join(passage.headings[-2:]), 40),
        "form": passage.form != "prose" and passage.form,
        "lead_in": passage.lead_in,
        "header": passage.header,
        "text": passage.text,
        **computation_line(passage),
    }
