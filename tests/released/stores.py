"""The files in `stored/`, which the code of a release wrote. None is ever edited."""

import json
import lzma
import tarfile
from pathlib import Path

STORED = Path(__file__).parent / "stored"
STORES = ["1.db.xz", "1-threads.tar.xz"]


def released_surface():
    return json.loads((STORED / "1-surface.json").read_text())


def unpack(store, folder):
    """Makes `folder` the data folder that the release left."""
    if store.endswith(".db.xz"):
        (folder / "footnote.db").write_bytes(lzma.decompress((STORED / store).read_bytes()))
    else:
        with tarfile.open(STORED / store) as archive:
            for member in filter(tarfile.TarInfo.isfile, archive):
                (folder / member.name).write_bytes(archive.extractfile(member).read())


def exported_records(store):
    """The text of each session's `research.json` as the release exported it, by the session's id."""
    return json.loads(lzma.decompress((STORED / "1-records.json.xz").read_bytes()))[store]


def statements_in(value):
    """Every statement in a report, or a part of one, that is given as JSON."""
    if isinstance(value, dict) and value.get("type") == "statement":
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from statements_in(inner)


def differences(released, today, path="record"):
    """Where today's JSON lacks a value of the released one, or has another. Added fields are no difference."""
    if isinstance(released, dict) and isinstance(today, dict):
        for key, value in released.items():
            yield from differences(value, today[key], f"{path}.{key}") if key in today else [f"{path}.{key} is gone"]
    elif isinstance(released, list) and isinstance(today, list) and len(released) == len(today):
        for at, pair in enumerate(zip(released, today, strict=True)):
            yield from differences(*pair, f"{path}[{at}]")
    elif released != today:
        yield f"{path} was {released!r:.200} and is {today!r:.200}"
