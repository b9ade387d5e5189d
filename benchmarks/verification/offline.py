"""Measures the parts of verification that need no model: passage selection and the figure rule."""

import json
import re
from collections.abc import Iterator
from random import Random
from typing import NamedTuple, get_args

from pipeline.checking.figures import unsupported_figures
from pipeline.sources.ranking import PageIndex, best_within
from pipeline.stages.verify import CITED_CHARACTERS
from verification.claims import Half, LabelledClaim
from verification.rates import share

TARGETS = {"passage_recall": "at least 95%", "figure_false_flags": "at most 5%", "figure_catches": "at least 98%"}
# This knows nothing of the rule's own parser, so that a figure which the rule overlooks is still changed.
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_NO_FIGURE = re.compile(r"[A-Za-z]\d[\d.]*|\[\^?\d+\]|(?:^|(?<=[\s：:；;。，]))(?:\d\d?[.、](?!\d)|[(（]?\d\d?[)）])")


class Trial(NamedTuple):
    measure: str
    claim: LabelledClaim
    counted: bool
    """The gold sentence was found, or the claim was flagged."""
    detail: str

    @property
    def is_miss(self) -> bool:
        return self.counted == (self.measure == "figure_false_flags")


def summary(trials: list[Trial]) -> Iterator[str]:
    """A table by half of the rows, then the fractions for all of them as JSON. One with nothing to count is null."""
    yield f"{'':20}{'tuning half':>20}{'held-out half':>20}{'all rows':>20}  target"
    fractions = {}
    for measure, target in TARGETS.items():
        own = [trial for trial in trials if trial.measure == measure]
        halves = ([trial for trial in own if trial.claim.half == half] for half in get_args(Half))
        cells = (share(sum(trial.counted for trial in part), len(part)) for part in (*halves, own))
        yield f"{measure:20}{''.join(f'{cell:>20}' for cell in cells)}  {target}"
        fractions[measure] = round(sum(trial.counted for trial in own) / len(own), 4) if own else None
    yield json.dumps(fractions)


def run_trials(claims: list[LabelledClaim], seed: int) -> Iterator[Trial]:
    for claim in claims:
        if claim.supported:
            index = PageIndex(claim.page)
            yield from _recall(claim, index)
            yield from _figures(claim, index, Random(f"{seed} {claim.id}"))


def _recall(claim: LabelledClaim, index: PageIndex) -> Iterator[Trial]:
    """A sentence is found if all of it is shown."""
    chosen = best_within([index], claim.claim, CITED_CHARACTERS)
    labels = {label for passage in chosen for label in (*passage.headings, passage.header)}
    # A sentence may run on from one passage into the next.
    body = "".join(passage.text if passage in chosen else "\0" for passage in index.passages)
    shown = _squeezed("\0".join([body, *labels]))
    for sentence in filter(_squeezed, claim.evidence):
        yield Trial("passage_recall", claim, _squeezed(sentence) in shown, sentence)


def _figures(claim: LabelledClaim, index: PageIndex, random: Random) -> Iterator[Trial]:
    evidence = [
        "\n".join(filter(None, [*each.headings, each.lead_in, each.header, each.text])) for each in index.passages
    ]
    evidence.append(claim.question)  # It stands for the brief, which a figure may come from.
    flagged = unsupported_figures(claim.claim, evidence)
    yield Trial("figure_false_flags", claim, bool(flagged), ", ".join(flagged))
    if changed := with_changed_figure(claim.claim, f"{claim.question}\n{claim.source_text}", random):
        # A flag that the claim had before the change earns nothing.
        yield Trial("figure_catches", claim, bool(set(unsupported_figures(changed, evidence)) - set(flagged)), changed)


def with_changed_figure(text: str, source: str, random: Random) -> str | None:
    """The text with one digit of one number changed, to a number that the source does not have in digits.

    List markers, citation marks and digits that follow a letter (`H2O`) are left alone.
    """
    taken = {_value(number) for number in _NUMBER.findall(f"{source} {text}")}
    numbers = list(_NUMBER.finditer(_NO_FIGURE.sub(lambda found: " " * len(found[0]), text)))
    random.shuffle(numbers)
    for found in numbers:
        old = found[0]
        places = [at for at, character in enumerate(old) if character.isdecimal()]
        near = (f"{old[:at]}{digit}{old[at + 1 :]}" for at in places for digit in range(0 if at else 1, 10))
        if fresh := [number for number in near if _value(number) not in taken and number != old]:
            return f"{text[: found.start()]}{random.choice(fresh)}{text[found.end() :]}"
    return None


def _value(number: str) -> str:
    return number.replace(",", "").lstrip("0")


def _squeezed(text: str) -> str:
    return "".join(text.replace("#", "").split())
