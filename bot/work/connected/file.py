"""Reads the file that FOOTNOTE_SOURCES names. An error names a place in it, and never a value."""

import json
import os
import re
import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from dotenv import dotenv_values
from pydantic import AfterValidator, AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from bot.settings import SettingError, Settings
from pipeline.clients.connected.config import Address, Command, SourceConfig

FILE_BYTES = 1_000_000
NAME_CHARACTERS = 60
_VARIABLE = re.compile(r"\$\{(?:env:)?([^{}]*?)(?::-([^{}]*))?\}")
_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*")|,(?=\s*[}\]])')


@dataclass(frozen=True)
class ListedSource:
    config: SourceConfig
    channels: frozenset[str]


def _expanded(text: str) -> str:
    def value(variable: re.Match[str]) -> str:
        name, default = variable.groups()
        if not re.fullmatch(r"\w+", name):
            raise ValueError("only an environment variable can stand in ${...}")
        found = os.environ.get(name) or dotenv_values(".env", encoding="utf-8-sig").get(name) or default
        if found is None:
            raise ValueError(f"the variable {name} is not set")
        return found

    return _VARIABLE.sub(value, text)


def _address(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or re.search(r"\s", url.strip()):
        raise ValueError("give an address that starts with http:// or https://")
    return url.strip()


def _headers(headers: dict[str, str]) -> dict[str, str]:
    if not all(
        re.fullmatch(r"[\w-]+", name, re.ASCII) and re.fullmatch(r"\s*[ -~]*\s*", value, re.ASCII)
        for name, value in headers.items()
    ):
        raise ValueError("one holds a character that no header can; paste it again")
    return {name: value.strip() for name, value in headers.items()}


def _channels(given: object) -> list[str]:
    ids = re.findall(r"[^\s,;，、]+", " ".join(map(str, given)) if isinstance(given, list) else str(given or ""))
    if not all(re.fullmatch(r"[CG][A-Z0-9]+", item) for item in ids):
        raise ValueError("give the ids of channels, such as C024BE91L, and no names, DMs or wildcards")
    return ids


Text = Annotated[
    str, BeforeValidator(lambda it: json.dumps(it) if isinstance(it, int | float) else it), AfterValidator(_expanded)
]


class _Entry(BaseModel):
    """Other clients' keys are ignored, so that an entry can be pasted from their files."""

    model_config = ConfigDict(hide_input_in_errors=True)

    type: str = ""
    command: Text = ""
    args: list[Text] = []
    env: dict[str, Text] = {}
    cwd: Text = ""
    url: Annotated[Text, AfterValidator(_address)] = Field("", validation_alias=AliasChoices("url", "serverUrl"))
    headers: Annotated[dict[str, Text], AfterValidator(_headers)] = {}
    channels: Annotated[frozenset[str], BeforeValidator(_channels)] = Field(
        frozenset(), validation_alias=AliasChoices("channels", "channel", "Channels")
    )


def listed_sources(settings: Settings) -> list[ListedSource]:
    if (path := settings.sources) is None:
        return []
    try:
        return [
            _source(name, entry, path.resolve().parent, settings.search_deadline)
            for name, entry in _servers(path).items()
            if not (isinstance(entry, dict) and entry.get("disabled") is True)
        ]
    except ValueError as error:
        raise SettingError(f"FOOTNOTE_SOURCES ({path}) is not valid: {error}.") from None
    except OSError as error:
        raise SettingError(f"FOOTNOTE_SOURCES ({path}) cannot be read: {error.strerror}.") from None


def _servers(path: Path) -> dict[str, object]:
    with path.open("rb") as file:
        content = file.read(FILE_BYTES + 1)
    if len(content) > FILE_BYTES:
        raise ValueError("it is larger than 1 MB")
    try:
        whole = json.loads(_strict(content.decode(json.detect_encoding(content))), object_pairs_hook=_without_repeats)
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 text; save it again as UTF-8") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}, column {error.colno}: {_cause(error)}") from None
    servers = whole.get("mcpServers", whole.get("servers")) if isinstance(whole, dict) else None
    if not isinstance(servers, dict):
        raise ValueError('it must have the form {"mcpServers": {"NAME": {...}}}')
    return servers


def _strict(text: str) -> str:
    """Editors allow comments and last commas in these files. Blanks take their place, so that errors keep theirs."""
    for pattern in _STRING_OR_COMMENT, _STRING_OR_LAST_COMMA:
        text = pattern.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)
    return text.replace("\u00a0", " ")


def _cause(error: json.JSONDecodeError) -> str:
    if not error.doc.strip():
        return "the file is empty"
    if error.doc[error.pos : error.pos + 1] in tuple("“”‘’'，："):
        return 'JSON needs plain double quotes ("), commas and colons'
    if error.doc.startswith("```", error.pos):
        return "take out the lines of backticks"
    if "escape" in error.msg:
        return "write each backslash twice"
    return error.msg.removesuffix(" at").lower()


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if repeated := [key for key, times in Counter(key for key, _ in pairs).items() if times > 1]:
        raise ValueError(f"{repeated[0]!r:.{NAME_CHARACTERS}} is given twice")
    return dict(pairs)


def _source(name: str, given: object, folder: Path, deadline: float) -> ListedSource:
    if not re.fullmatch(rf"\w[\w .@/-]{{0,{NAME_CHARACTERS - 1}}}", name):
        raise ValueError(f"reports show a server's name, so use up to {NAME_CHARACTERS} letters, digits and hyphens")
    if not isinstance(given, dict):
        raise ValueError(f"{name} must be an object with `command` or `url`")
    try:
        entry = _Entry.model_validate(given)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = problem["msg"].removeprefix("Value error, ")
        raise ValueError(f"`{problem['loc'][0]}` of {name}: {cause[0].lower()}{cause[1:]}") from None
    if bool(entry.command) == bool(entry.url):
        raise ValueError(f"{name} needs either `command` or `url`")
    if entry.type.lower() == "sse":
        raise ValueError(f"{name} uses the old SSE transport; give its streamable HTTP address, often /mcp")
    server = Address(entry.url, entry.headers) if entry.url else _command(name, entry, folder)
    return ListedSource(SourceConfig(name, server, deadline), entry.channels)


def _command(name: str, entry: _Entry, folder: Path) -> Command:
    command, cwd = os.path.expanduser(entry.command.strip()), folder / os.path.expanduser(entry.cwd)  # noqa: PTH111
    if " " in command and not (shutil.which(command) or (cwd / command).exists()):
        raise ValueError(f"`command` of {name} is no program; put its arguments in `args`")
    return Command(command, entry.args, entry.env, cwd)
