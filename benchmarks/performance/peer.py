"""GPT Researcher, in a virtual environment of its own, against the same loopback services."""

import json
import subprocess
import venv
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from bot.sandbox.model import FAST_MODEL, REASONING_MODEL
from performance import peer_script
from performance.process import Process, started
from performance.rig import Rig, Run

REQUIREMENT = "gpt-researcher==0.15.1"
VENV = Path(__file__).resolve().parents[1] / ".peer" / "venv"


def install() -> None:
    """Once. It is the only step that needs the network."""
    if not (done := VENV / REQUIREMENT).exists():
        print(f"Installing {REQUIREMENT}, over 1 GB, in {VENV}", flush=True)
        venv.create(VENV, with_pip=True)
        subprocess.run([VENV / "bin" / "pip", "install", "--quiet", REQUIREMENT], check=True)
        done.touch()


@asynccontextmanager
async def serving(rig: Rig) -> AsyncIterator[Process]:
    environment = {
        "OPENAI_API_KEY": rig.model.api_key,
        "OPENAI_BASE_URL": f"{rig.url}/v1",
        "TAVILY_API_KEY": rig.tavily.api_key,
        "TAVILY_API_URL": rig.url,
        "SMART_LLM": f"openai:{REASONING_MODEL}",
        "STRATEGIC_LLM": f"openai:{REASONING_MODEL}",
        "FAST_LLM": f"openai:{FAST_MODEL}",
        # tiktoken and litellm would download these at start. litellm's package has copies.
        "TIKTOKEN_CACHE_DIR": str(next(VENV.glob("lib/*/site-packages/litellm/litellm_core_utils/tokenizers"))),
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    }
    command = [str(VENV / "bin" / "python"), "-I", str(Path(__file__).with_name("peer_main.py"))]
    async with started(command, environment) as process:
        yield process


async def research(rig: Rig, process: Process, question: str, subtopics: int) -> Run:
    """Its `detailed_report` or, with no subtopics, its `research_report`. The clock stops at the Markdown text."""
    assert process.child.stdin and process.child.stdout
    rig.script = peer_script.reply
    process.child.stdin.write(f"{json.dumps([question, subtopics])}\n".encode())
    line = await process.child.stdout.readline()
    if not line:
        raise RuntimeError("GPT Researcher has failed.")
    run = rig.take_run(float(line))
    # It retries after a pause, or goes on without the result. Either would make the comparison unfair.
    if refused := [call.error for call in run.model + run.searches if call.status != 200]:
        raise RuntimeError(f"The stand-ins refused calls of GPT Researcher's: {refused}")
    return run
