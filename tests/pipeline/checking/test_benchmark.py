"""benchmarks/verifier.py, run as people run it, on claims made up here."""

import json
from pathlib import Path

import pytest

from bot.sandbox.services import Services
from tests.processes import run_script

SCRIPT = Path(__file__).parents[3] / "benchmarks" / "verifier.py"
SOURCE = "Wren keeps failed jobs for 14 days."


def row(name, claim, label, dataset="birds", **more):
    return {"id": f"row-{name}", "dataset": dataset, "claim": claim, "source_text": SOURCE, "label": label, **more}


@pytest.fixture
def run(tmp_path):
    async def run(rows, *options, settings=None):
        (tmp_path / "claims.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in rows))
        return await run_script(SCRIPT, "claims.jsonl", *options, environment=settings or {}, folder=tmp_path)

    return run


async def test_offline_ends_with_its_three_fractions(run):
    rows = [
        row(1, "Failed jobs stay for 14 days.", "supported", evidence=[SOURCE]),
        row(2, "Failed jobs stay for 2 weeks.", "supported", evidence=[SOURCE, "A sentence that is not there."]),
        row(3, "Failed jobs stay for 99 days.", "unsupported"),
    ]

    _, output = await run(rows, "--offline")

    assert json.loads(output.splitlines()[-1]) == {
        "passage_recall": 0.6667,
        "figure_false_flags": 0.5,
        "figure_catches": 1.0,
    }


async def test_verdicts_are_scored_against_labels_that_the_judge_never_sees(run, tmp_path):
    rows = [
        row(1, "Wren keeps failed jobs.", "supported"),
        row(2, "Wren keeps jobs, stumping the judge.", "supported"),
        row(3, "Wren keeps failed jobs for 41 days.", "unsupported"),
        row(4, "Wren keeps failed jobs on tape.", "partial"),
    ]
    prompts = []

    def pass_everything(messages):
        prompts.append(messages[1]["content"])
        verdict = {"statement": 1, "reason": "Looks fine.", "ruling": "supported", "passages": ["P1"]}
        return "No idea." if "stumping" in prompts[-1] else json.dumps({"verdicts": [verdict]})

    async with Services() as services:
        services.model.reply = pass_everything
        _, output = await run(rows, "--misses", "misses.jsonl", settings=services.environment())

    assert "birds 4 50.0 (21.3-78.7) 1/2 (50.0%) 1/2 (50.0%) 1" in " ".join(output.split())
    assert "the check failed: row-2" in output
    misses = map(json.loads, (tmp_path / "misses.jsonl").read_text().splitlines())
    assert {miss["id"]: miss["reason"] for miss in misses} == {"row-2": "", "row-4": "Looks fine."}
    assert not [word for word in ("row-", "supported", "partial") for prompt in prompts if word in prompt]


def test_samples_are_stratified_and_a_skip_gives_fresh_rows(monkeypatch):
    monkeypatch.syspath_prepend(SCRIPT.parent)
    from verification.claims import LabelledClaim, sample

    labels = ["supported", "supported", "supported", "partial"] * 10
    claims = [LabelledClaim(**row(f"{name}{at}", "", label, name)) for name in "ab" for at, label in enumerate(labels)]

    first, fresh = sample(claims, 16, seed=1, skip=0), sample(claims, 16, seed=1, skip=16)

    for rows in first, fresh:
        assert sorted(claim.dataset for claim in rows if not claim.supported) == ["a", "a", "b", "b"]
    assert len({claim.id for claim in first + fresh}) == 32
    assert sample(claims[::-1], 16, seed=1, skip=0) == first != sample(claims, 16, seed=2, skip=0)


async def test_a_bad_row_is_named_in_one_line(run):
    code, output = await run([row(1, "Fine.", "supported"), row(2, "Odd.", "maybe")], "--offline")

    assert code == 1
    assert output.startswith("claims.jsonl: line 2: label") and output.count("\n") == 1
