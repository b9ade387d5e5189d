"""Labelled claims, and seeded ways to take some of them."""

from collections import defaultdict
from itertools import zip_longest
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from pipeline.values.source import Page
from pipeline.values.value import digest

Half = Literal["tuning", "held-out"]


class LabelledClaim(BaseModel):
    id: str
    dataset: str
    lang: str = "en"
    claim: str
    source_text: str
    label: Literal["supported", "partial", "unsupported"]
    evidence: list[str] = []
    """The sentences of the source that people marked as its support."""
    question: str = ""
    topic: str = ""
    claim_context: str = ""

    @property
    def supported(self) -> bool:
        return self.label == "supported"

    @property
    def page(self) -> Page:
        """The row's id and address stay out of it, since either may hint at the label."""
        return Page(url="https://source.example/", title="", text=self.source_text)

    @property
    def about(self) -> str:
        """What its readers knew, without which its pronouns mean nothing."""
        parts = {"Question": self.question, "Article": self.topic, "Preceding text": self.claim_context}
        return " ".join(f"{name}: {text}" for name, text in parts.items() if text)

    @property
    def half(self) -> Half:
        return "held-out" if int(digest(self.id), 16) % 2 else "tuning"


def read_claims(path: Path) -> list[LabelledClaim]:
    claims = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):
        try:
            claims += [LabelledClaim.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            problem = error.errors()[0]
            raise ValueError(f"line {number}: {' '.join([*map(str, problem['loc']), problem['msg']])}") from error
    return claims


def sample(claims: list[LabelledClaim], size: int | None, seed: int, skip: int) -> list[LabelledClaim]:
    """A stretch of one seeded order. In any stretch the sets have equal shares, and the labels their set's own."""
    strata = defaultdict(list)
    for claim in sorted(claims, key=lambda claim: digest(str(seed), claim.id)):
        strata[claim.dataset, claim.label].append(claim)
    spread = [((at + 0.5) / len(rows), claim) for rows in strata.values() for at, claim in enumerate(rows)]
    sets = defaultdict(list)
    for _, claim in sorted(spread, key=lambda placed: (placed[0], placed[1].label)):
        sets[claim.dataset].append(claim)
    order = [claim for turn in zip_longest(*(sets[name] for name in sorted(sets))) for claim in turn if claim]
    return order[skip:][:size]
