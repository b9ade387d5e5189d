"""What `footnote init` asks. Each function gives the settings to change, or None to leave them as they are."""

import json
from collections.abc import Mapping, Sequence
from urllib.parse import quote

from bot.cli.keyboard import read_line
from bot.cli.output import note
from bot.slack.manifest import load_manifest
from pipeline.clients.model.providers import DEEPSEEK, OPENAI, PROVIDERS, UNKNOWN, Provider, provider_at

Changes = dict[str, str]

OPENAI_URL = OPENAI.addresses[0]
CHOICES = (*PROVIDERS[:3], UNKNOWN, *PROVIDERS[3:])
"""A provider keeps its number from release to release, since answers may be piped in."""
MODEL_SETTINGS = (
    "OPENAI_BASE_URL",
    "FOOTNOTE_REASONING_MODEL",
    "FOOTNOTE_FAST_MODEL",
    "FOOTNOTE_CONTEXT_TOKENS",
    "FOOTNOTE_REASONING_PRICE",
    "FOOTNOTE_FAST_PRICE",
)
"""The settings that belong to one provider, and are unset when another is chosen."""


def manifest_link() -> str:
    manifest = json.dumps(load_manifest(), separators=(",", ":"))
    return f"https://api.slack.com/apps?new_app=1&manifest_json={quote(manifest, safe='')}"


def ask_key(name: str, known: Mapping[str, str]) -> Changes | None:
    key = _ask(name, "keeps it" if name in known else "skips it", hidden=True)
    return {name: key} if key else None


def ask_model(known: Mapping[str, str]) -> Changes | None:
    is_set = any(name in known for name in ("DEEPSEEK_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"))
    names = ["Another server, such as Ollama, vLLM or llama.cpp" if each is UNKNOWN else each.name for each in CHOICES]
    choice = _choose("Provider", names, "keeps it" if is_set else "skips it")
    if choice is None:
        return None
    if CHOICES[choice] is DEEPSEEK:
        return _ask_deepseek(known)
    url = _ask_address(CHOICES[choice])
    return _ask_server(url, known) if url else None


def _ask_address(provider: Provider) -> str:
    match provider.addresses:
        case [address] if "NAME" not in address:
            return address
        case [_, _, *_]:
            note("A key works only in the region where it was made.")
            region = _choose("Region", provider.addresses, "skips the model")
            return "" if region is None else provider.addresses[region]
    example = next(iter(provider.addresses), "http://localhost:11434/v1")
    return _ask(f"OPENAI_BASE_URL, such as {example}", "skips it").rstrip("/")


def _choose(what: str, options: Sequence[str], on_enter: str) -> int | None:
    """The position of the option that was chosen."""
    positions = {str(position + 1): position for position in range(len(options))}
    for number, position in positions.items():
        note(f"{number}) {options[position]}")
    while (typed := _ask(what, on_enter)) and typed not in positions:
        note(f"Type a number from 1 to {len(options)}.")
    return positions.get(typed)


def _ask_deepseek(known: Mapping[str, str]) -> Changes | None:
    key = (ask_key("DEEPSEEK_API_KEY", known) or known).get("DEEPSEEK_API_KEY")
    if not key:
        return None
    moved = "OPENAI_BASE_URL" in known or "DEEPSEEK_API_KEY" not in known
    unset = [*MODEL_SETTINGS] if moved else []
    if known.get("OPENAI_BASE_URL", OPENAI_URL) != OPENAI_URL:
        unset.append("OPENAI_API_KEY")  # Left without its address, it would be sent to OpenAI.
    return dict.fromkeys(unset, "") | {"DEEPSEEK_API_KEY": key}


def _ask_server(url: str, known: Mapping[str, str]) -> Changes | None:
    """Another provider's settings are not offered as defaults, so that its key never goes to this one."""
    same = known.get("OPENAI_BASE_URL", OPENAI_URL).rstrip("/") == url
    changes = {name: known.get(name, "") if same else "" for name in (*MODEL_SETTINGS, "OPENAI_API_KEY")}
    hosted = provider_at(url) is not UNKNOWN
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
