"""Changes settings in `.env`, and leaves the rest of the file as it is."""

import io
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from dotenv import dotenv_values
from dotenv.parser import parse_stream

from bot.settings import SettingError


class EnvFile:
    def __init__(self, path: Path) -> None:
        self._path = path.resolve()

    def values(self) -> dict[str, str]:
        """By name in capitals, since settings are read whatever their case."""
        found = dotenv_values(stream=io.StringIO(self._read()))
        return {name.upper(): value.strip() for name, value in found.items() if value}

    def update(self, changes: Mapping[str, str]) -> None:
        """An empty value unsets. The old value stays as a comment, since a provider often shows a key only once."""
        text, known = self._read(), self.values()
        newline = "\r\n" if "\r\n" in text else "\n"
        pending = {name: value for name, value in changes.items() if value != known.get(name, "")}
        changed, pieces = set(pending), []
        for binding in parse_stream(io.StringIO(text if text.endswith("\n") or not text else text + newline)):
            piece, name = binding.original.string, (binding.key or "").upper()
            if name in changed:
                entry = piece.lstrip()
                export = "export " if re.match(r"export\s", entry) else ""
                piece = piece.removesuffix(entry)
                piece += "".join(f"# {line}" for line in entry.splitlines(keepends=True)) if binding.value else ""
                piece += f"{export}{name}={_quoted(value)}{newline}" if (value := pending.pop(name, "")) else ""
            pieces.append(piece)
        pieces += [f"{name}={_quoted(value)}{newline}" for name, value in pending.items() if value]
        self._write("".join(pieces))

    def _read(self) -> str:
        try:
            return self._path.read_bytes().decode("utf-8-sig")
        except FileNotFoundError:
            return ""
        except UnicodeDecodeError:
            raise SettingError(".env is not UTF-8 text. Save it again as UTF-8.") from None
        except OSError as error:
            raise SettingError(f".env cannot be read: {error.strerror}.") from None

    def _write(self, text: str) -> None:
        """Through a temporary file, which only its owner can read, so that a crash leaves no half-written file."""
        try:
            with tempfile.NamedTemporaryFile(dir=self._path.parent, prefix=".env.", delete=False) as file:
                file.write(text.encode())
            Path(file.name).replace(self._path)
        except OSError as error:
            raise SettingError(f".env cannot be written: {error.strerror}.") from None


def _quoted(value: str) -> str:
    """Only where needed, since Docker's `--env-file` takes quotes as part of the value."""
    if re.fullmatch(r"[\w./:@+=,%-]+", value):
        return value
    return "'" + re.sub(r"['\\]", r"\\\g<0>", value) + "'"
