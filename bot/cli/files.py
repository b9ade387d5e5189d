"""Saves a session's files."""

from pathlib import Path

from bot.cli.exits import fail
from bot.cli.output import result
from storage.session import Session


def default_name(session: Session) -> str:
    """The id keeps one session's files from replacing another's."""
    return f"footnote-{'check' if session.only_checks else 'report'}-{session.id}"


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        fail(f"--out {folder} cannot be used as a folder: {error.strerror}.")


def write_file(path: Path, content: bytes, session: Session) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        fail(
            f"{path} cannot be written: {error.strerror}. "
            f"Nothing is lost: `footnote export {session.id} --out PATH` writes it elsewhere."
        )
    result(str(path))
