"""Reads one of Footnote's prompts back into its parts."""

import json
import re
from dataclasses import dataclass
from functools import cached_property

from bot.sandbox.calls import Json
from bot.sandbox.scripted import language
from bot.sandbox.scripted.questions import subject_of

_SECTION = re.compile(r"^<(\w+)>\n(.*?)\n</\1>$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Shown:
    """A passage, with the line that describes its source."""

    label: str
    text: str
    under: str
    form: str
    source: Json
    is_computed: bool = False

    @property
    def heading(self) -> str:
        return self.under.rpartition(" > ")[2]

    @property
    def rows(self) -> list[list[str]]:
        """Of a table: its header, then each row that is as wide."""
        header, *rows = (
            [cell.strip() for cell in line.strip().strip("|").split("|")] for line in self.text.split("\n")
        )
        return [header, *(row for row in rows if len(row) == len(header))]


def task_of(messages: list[dict[str, str]]) -> str:
    found = re.search(r"^Task: (\w+)$", messages[0]["content"], re.MULTILINE) if messages else None
    return found[1] if found else ""


class Prompt:
    def __init__(self, messages: list[dict[str, str]], flawed: bool) -> None:
        self.flawed = flawed
        self._text = next(message["content"] for message in messages if message["role"] == "user")
        self._sections = {name: list(map(json.loads, body.split("\n"))) for name, body in _SECTION.findall(self._text)}

    def lines(self, section: str) -> list[Json]:
        return self._sections.get(section, [])

    def line(self, section: str) -> Json:
        return next(iter(self.lines(section)), {})

    @property
    def question(self) -> str:
        return str(self.line("brief").get("question", ""))

    @cached_property
    def subject(self) -> str:
        return subject_of(self.question, self.line("brief").get("earlier_discussion", ""))

    @cached_property
    def language(self) -> str:
        stated = re.search(r"^The reader's language is ([a-z]+)", self._text, re.MULTILINE)
        return stated[1] if stated else language.of_report(self.question)

    @cached_property
    def passages(self) -> dict[str, Shown]:
        shown: dict[str, Shown] = {}
        source: Json = {}
        for line in self.lines("sources"):
            if "source" in line:
                source = line
            else:
                text = "\n".join(filter(None, [line.get("header"), line.get("text")]))
                label = line["passage"]
                shown[label] = Shown(
                    label, text, line.get("under", ""), line.get("form", "prose"), source, "query" in line
                )
        return shown

    def has_name(self, word: str) -> bool:
        """Whether the word keeps its capital in the middle of a sentence."""
        return bool(re.search(rf"[a-z,] {re.escape(word)}\b", self._text))

    def say(self, key: str, **values: object) -> str:
        return language.PHRASES.text(key, self.language, **values)
