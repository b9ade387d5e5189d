"""What `footnote init` asks. Each function gives the settings to change, or None to leave them as they are."""

import json
from collections.abc import Mapping
from urllib.parse import quote

from bot.cli.keyboard import read_line
from bot.cli.output import note
from bot.settings import OPENAI_URL
from bot.slack.manifest import load_manifest

Changes = dict[str, str]

OPENROUTER_URL = "https://openrouter.ai/api/v1"
MODEL_SETTINGS = (
    "OPENAI_BASE_URL",
    "FOOTNOTE_REASONING_MODEL",
    "FOOTNOTE_FAST_MODEL",
    "FOOTNOTE_CONTEXT_TOKENS",
    "FOOTNOTE_REASONING_PRICE",
    "FOOTNOTE_FAST_PRICE",
)
"""What holds for one provider only."""


def manifest_link() -> str:
    manifest = json.dumps(load_manifest(), separators=(",", ":"))
    return f"https://api.slack.com/apps?new_app=1&manifest_json={quote(manifest, safe='')}"


def ask_key(name: str, known: Mapping[str, str]) -> Changes | None:
    key = _ask(name, "keeps it" if name in known else "skips it", hidden=True)
    return {name: key} if key else None


def ask_model(known: Mapping[str, str]) -> Changes | None:
    is_set = any(name in known for name in ("DEEPSEEK_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"))
    note("1) DeepSeek, 2) OpenAI, 3) OpenRouter, 4) another server, such as Ollama, vLLM or llama.cpp")
    while (choice := _ask("Provider", "keeps it" if is_set else "skips it")) not in ("", "1", "2", "3", "4"):
        note("Type a number from 1 to 4.")
    if choice == "1":
        return _ask_deepseek(known)
    if choice == "4":
        url = _ask("OPENAI_BASE_URL, such as http://localhost:11434/v1", "skips it").rstrip("/")
        return _ask_server(url, known) if url else None
    return _ask_server(OPENAI_URL if choice == "2" else OPENROUTER_URL, known) if choice else None


def _ask_deepseek(known: Mapping[str, str]) -> Changes | None:
    key = (ask_key("DEEPSEEK_API_KEY", known) or known).get("DEEPSEEK_API_KEY")
    if not key:
        return None
    moved = "OPENAI_BASE_URL" in known or "DEEPSEEK_API_KEY" not in known
    unset = [*MODEL_SETTINGS] if moved else []
    if known.get("OPENAI_BASE_URL", OPENAI_URL) != OPENAI_URL:
        unset.append("OPENAI_API_KEY")  # Without its address, it would pass for OpenAI's.
    return dict.fromkeys(unset, "") | {"DEEPSEEK_API_KEY": key}


def _ask_server(url: str, known: Mapping[str, str]) -> Changes | None:
    """What was set for another provider is no default: above all, its key must not go to this one."""
    same = known.get("OPENAI_BASE_URL", OPENAI_URL).rstrip("/") == url
    changes = {name: known.get(name, "") if same else "" for name in (*MODEL_SETTINGS, "OPENAI_API_KEY")}
    hosted = url in (OPENAI_URL, OPENROUTER_URL)
    for name, otherwise in {
        "OPENAI_API_KEY": "skips the model" if hosted else "sends none",
        "FOOTNOTE_REASONING_MODEL": "skips the model",
        "FOOTNOTE_FAST_MODEL": "uses the same",
        **({} if hosted else {"FOOTNOTE_CONTEXT_TOKENS": "takes 64000"}),
    }.items():
        if name == "FOOTNOTE_CONTEXT_TOKENS":
            note("Give the context size that the server runs with. Ollama's default of 4096 must be raised first.")
        answer = _ask(name, "keeps it" if changes[name] else otherwise, hidden=name.endswith("_KEY"))
        changes[name] = answer or changes[name]
        if not changes[name] and otherwise == "skips the model":
            return None
    return changes | {"OPENAI_BASE_URL": url}


def _ask(what: str, on_enter: str, *, hidden: bool = False) -> str:
    """Takes a value that was copied with its quotes, or with the whole line of another `.env`."""
    typed = read_line(f"{what} ({'hidden; ' if hidden else ''}Enter {on_enter}): ", hidden=hidden) or ""
    return typed.removeprefix("export ").removeprefix(f"{what}=").strip("\"'`“”‘’ ")
