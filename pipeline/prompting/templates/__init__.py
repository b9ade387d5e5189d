"""The instructions for each task, as templates that fail on a missing variable."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pipeline.values.brief import Kind

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_LANGUAGES = {
    "en": "English", "zh": "Chinese (中文)", "ja": "Japanese (日本語)", "ko": "Korean (한국어)",
    "de": "German (Deutsch)", "fr": "French (français)", "es": "Spanish (español)",
    "pt": "Portuguese (português)", "ru": "Russian (русский)",
}  # fmt: skip


@cache
def instructions(task: str, kind: Kind | None) -> str:
    """Nothing that a person, page or model wrote is in them, so every session sends the same text."""
    return _TEMPLATES.get_template(f"{task}.jinja").render(task=task, kind=kind).strip()


def on_notes() -> str:
    return _TEMPLATES.get_template("_notes.jinja").render().strip()


@cache
def on_computed() -> str:
    return _TEMPLATES.get_template("_computed.jinja").render().strip()


def closing(language: str) -> str:
    name = _LANGUAGES.get(language.partition("-")[0], "")
    return _TEMPLATES.get_template("_closing.jinja").render(tag=language, name=name).strip()
