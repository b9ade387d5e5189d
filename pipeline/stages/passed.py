"""The chapters as stage 14 reads them: the statements that passed the check, in reading order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from pipeline.prompting.material import Line, PromptMaterial, tokens_of
from pipeline.values.draft import Draft, DraftSection
from pipeline.values.verdict import Checked, Claim

_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_CITATION_TOKENS = 25


@dataclass(frozen=True)
class Passed:
    topic: str
    heading: str
    caption: str
    """Of the table that it is a cell of."""
    claim: Claim
    """It cites the passages that it was found to rest on."""
    removable: bool
    """Taking it out would leave its paragraph whole."""

    @property
    def line(self) -> Line:
        marks = {"inference": self.claim.form != "fact", "disputed": self.claim.disputed}
        return {**self.claim.model_dump(include={"about", "lead", "text", "arithmetic"}), **marks}


def passed_statements(topic: str, draft: Draft, checked: list[Checked]) -> list[Passed]:
    """Examples are left out, since their figures support nothing."""
    passed = {each.claim.id: each.verdict.passages for each in checked if each.verdict.passed}
    leaned_on = {each.claim.follows for each in checked}

    def wording_of(heading: Claim | None) -> str:
        return heading.text if heading and heading.id in passed else ""

    def within(section: DraftSection, heading: str) -> Iterator[Passed]:
        cells = [cell for row in section.table.cells for cell in row if cell] if section.table else []
        caption = wording_of(section.table.caption) if section.table else ""
        for claim in [*section.claims, *cells]:
            if claim.id in passed and claim.form != "example":
                is_tied = (
                    claim in cells or (claim.shows and section.as_list) or claim.text in leaned_on or section.ordered
                )
                cited = claim.model_copy(update={"passages": passed[claim.id]})
                yield Passed(topic, heading, caption if claim in cells else "", cited, removable=not is_tied)
        for subsection in section.subsections:
            yield from within(subsection, heading)

    def heading_of(section: DraftSection, number: int) -> str:
        return (wording_of(section.heading) or f"untitled {number}") if section.role == "finding" else section.role

    return [each for at, section in enumerate(draft.sections, 1) for each in within(section, heading_of(section, at))]


def show_chapters(chapters: list[list[Passed]], material: PromptMaterial, room: int, *, cited: bool) -> list[Passed]:
    """Gives those shown. They come with their passages' labels if `cited`, or else with numbers from 1."""
    fitting = set()
    # The chapters take turns, so that a small context holds the opening statements of each.
    for each in filter(None, (each for turn in zip_longest(*chapters) for each in turn)):
        if (room := room - tokens_of(each.line) - _CITATION_TOKENS) < 0:
            break
        fitting.add(id(each))
    shown: list[Passed] = []
    for each in (each for chapter in chapters for each in chapter if id(each) in fitting):
        passages = material.index.passages(each.claim.passages)
        with material.saving_room_for(each.line):
            labels = material.show(passages, with_text=False) if cited else []
        if len(labels if cited else passages) < len(each.claim.passages):
            continue
        last = shown[-1] if shown else None
        place = {} if last and last.topic == each.topic else {"chapter": each.topic}
        if place or (last and last.heading != each.heading):
            material.note("checked", {**place, "section": each.heading})
        if each.caption and not (last and last.caption == each.caption):
            material.note("checked", {"table": each.caption})
        if material.note("checked", {"n": not cited and len(shown) + 1, **each.line, "passages": labels}):
            shown.append(each)
    return shown


def with_marks(claim: Claim, passed: list[Passed]) -> Claim:
    """A figure that was worked out, or that the chapters give only as inferred or disputed, stays marked so."""
    update: dict[str, object] = {"form": "inference"} if claim.arithmetic and claim.form == "fact" else {}
    related = [each.claim for each in passed if not set(each.claim.passages).isdisjoint(claim.passages)]
    for figure in _FIGURE.findall(claim.text):
        if giving := [each for each in related if figure in _FIGURE.findall(each.text)]:
            if all(each.disputed for each in giving):
                update["disputed"] = True
            if claim.form == "fact" and all(each.form != "fact" or each.arithmetic for each in giving):
                update["form"] = "inference"
    return claim.model_copy(update=update)
