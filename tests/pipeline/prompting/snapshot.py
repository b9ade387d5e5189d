"""The system prompts as a model gets them. `python -m tests.pipeline.prompting.snapshot` writes them to `prompts/`."""

from difflib import ndiff
from pathlib import Path
from typing import get_args

from pipeline.prompting import templates
from pipeline.values.brief import Kind

FOLDER = Path(__file__).parent / "prompts"


def rendered():
    tasks = sorted(path.stem for path in Path(templates.__file__).parent.glob("[!_]*.jinja"))
    endings = "".join(f"{templates.closing(language)}\n" for language in ("en", "zh", "nl"))
    return {**{f"{task}.txt": _for_every_kind(task) for task in tasks}, "_closing.txt": endings}


def stored():
    return {path.name: path.read_text(encoding="utf-8") for path in FOLDER.glob("*.txt")}


def _for_every_kind(task):
    """The prompt for the first kind in full, then the lines in which each other kind's differs."""
    first, *others = get_args(Kind)
    lines = templates.instructions(task, first).splitlines()
    differences = []
    for kind in others:
        changes = [line for line in ndiff(lines, templates.instructions(task, kind).splitlines()) if line[0] in "+-"]
        differences += ["", f"==== {kind} in place of {first} ====", *changes] if changes else []
    return "".join(f"{line.rstrip()}\n" for line in lines + differences)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in stored():
        (FOLDER / name).unlink()
    for name, text in rendered().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
