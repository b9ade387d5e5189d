"""benchmarks/drafts.py, run as people run it, on texts made up here."""

import asyncio
import json
from pathlib import Path

from bot.sandbox.services import Services
from tests.processes import run_script

SCRIPT = Path(__file__).parents[3] / "benchmarks" / "drafts.py"
TRUE = "Wren keeps its failed jobs for 14 days."


def draft(name, text, label, corpus):
    sentence = {
        "text": text,
        "label": label,
        "claims": [{"text": "the labellers' words", "label": label, "corpus": corpus}],
    }
    return {"id": name, "text": f"Hello there. {text}", "sentences": [sentence]}


async def test_slices_are_saved_and_counted_together_and_no_label_reaches_the_model(tmp_path):
    drafts = [
        draft("a", TRUE.replace("14", "30"), "false", "refutes"),
        draft("b", "Wren was written by three herons.", "true", "supports"),
    ]
    pages = [{"url": "https://wren.example/", "title": "Wren", "text": TRUE}]
    for name, rows in ("drafts", drafts), ("pages", pages):
        (tmp_path / name).write_text("".join(f"{json.dumps(row)}\n" for row in rows))

    async def run(*options):
        settings = services.environment()
        _, output = await run_script(SCRIPT, "drafts", "pages", *options, environment=settings, folder=tmp_path)
        return [" ".join(line.split()) for line in output.splitlines()]

    async with Services() as services:
        await asyncio.gather(run("--slice", "1/2", "--save", "one"), run("--slice", "2/2", "--save", "two"))
        lines = await run("--combine", "one", "two", "--misses", "misses")
        prompts = json.dumps([call.arguments["messages"] for call in services.model.calls])

    assert "false, and refuted in the pages 0 1 0 0 1" in lines
    assert "true, and supported in the pages: supported 0/1 (0.0%, 0.0%-79.3%) at least 65%: MISSED" in lines
    assert json.loads((tmp_path / "misses").read_text())["id"] == "b"
    assert "three herons" in prompts and "labellers" not in prompts and "refutes" not in prompts
