"""Fixed wording, kept in one TOML file a language."""

import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from string import Formatter
from typing import NamedTuple


class Phrase(NamedTuple):
    one: str
    other: str


class Catalogue:
    """The `en.toml`, `zh.toml` and so on of one folder.

    A value is a `str.format` template, and tables make dotted keys. A table of `one` and `other` is a plural, chosen by
    the value of `count`; a language without plurals gives a plain string for the same key.
    """

    def __init__(self, folder: Path) -> None:
        self._phrases = {
            file.stem: dict(_flatten(tomllib.loads(file.read_text(encoding="utf-8")))) for file in folder.glob("*.toml")
        }

    def __contains__(self, key: str) -> bool:
        return key in self._phrases["en"]

    def text(self, key: str, language: str, /, **values: object) -> str:
        """The wording for a BCP 47 tag, or in English if its language has no file."""
        phrase = self._phrases.get(primary(language), self._phrases["en"])[key]
        return (phrase.one if values.get("count") == 1 else phrase.other).format(**values)

    def placeholders(self, language: str) -> dict[str, set[str]]:
        """Each key of one file with the names that it takes, so that a test can hold the files equal."""
        return {
            key: {name for form in phrase for _, name, _, _ in Formatter().parse(form) if name}
            for key, phrase in self._phrases[language].items()
        }


def primary(language: str) -> str:
    """`zh` for `zh-CN`."""
    return language.replace("_", "-").partition("-")[0].lower()


def _flatten(table: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, Phrase]]:
    for name, value in table.items():
        if isinstance(value, str):
            yield prefix + name, Phrase(value, value)
        elif not isinstance(value, dict):
            raise TypeError(f"{prefix}{name} must be a string or a table")
        elif value.keys() == {"one", "other"}:
            yield prefix + name, Phrase(**value)
        else:
            yield from _flatten(value, f"{prefix}{name}.")
