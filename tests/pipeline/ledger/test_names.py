"""Stored work is found by its name, so names must outlive changes to the values that they hash."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pipeline
from tests.pipeline.ledger import later_release
from tests.pipeline.pages import SEATS
from tests.released.stores import differences

FORMAT_1 = [
    "outline/v1-5630137763",
    "outline/v2-9932c23414",
    "subtopic/7152261a90-1e72fb",
    "summary/v1-79a5b0",
    "verify/ea1f89e370",
    "rewrite/1813a115c4",
]
"""What the code of format 1 gave for the same values."""
ADDED = {
    ("outline", "Scope"): 'added: str = "anywhere"',
    ("brief", "Brief"): "added: list[str] = []",
    ("verdict", "Claim"): "added: list[str] = Field(default_factory=list)",
}


def test_the_names_of_format_1_are_as_they_were():
    assert later_release.some_names()[:-1] == FORMAT_1


def with_added_fields(folder):
    shutil.copytree(Path(pipeline.__file__).parent, folder / "pipeline")
    for (module, name), field in ADDED.items():
        path = folder / "pipeline" / "values" / f"{module}.py"
        opening = f"from pydantic import Field\nclass {name}(Value):\n    {field}\n"
        path.write_text(re.sub(rf"class {name}\(Value\):\n", opening, path.read_text()))


async def test_after_fields_are_added_names_are_the_same_and_a_stored_run_is_exported(small_desk, tmp_path):
    await small_desk.run(SEATS)
    session = {
        "entries": {name: entry.decode() for name, entry in small_desk.ledger.entries.items()},
        "brief": small_desk.brief.model_dump(mode="json"),
        "outline": small_desk.outline.model_dump(mode="json"),
    }
    with_added_fields(tmp_path)

    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    command = [sys.executable, later_release.__file__]
    printed = await asyncio.to_thread(
        subprocess.check_output, command, input=json.dumps(session).encode(), env=environment
    )

    names, record = json.loads(printed).values()
    (subtopic,) = record["subtopics"]
    extended = [record["outlines"][0]["scope"], record["brief"], subtopic["statements"][0]["claim"]]
    assert [each["added"] for each in extended] == ["anywhere", [], []]
    assert names == later_release.some_names()
    assert list(differences(await later_release.record_of(session), record)) == []
