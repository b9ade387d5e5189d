"""The shapes in which the writing stages ask for statements, and their conversion to claims."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from pipeline.checking.figures import builds_on
from pipeline.prompting.material import PassageLabel, PromptMaterial
from pipeline.report.references import points_back
from pipeline.sources.formulas import formulas_in
from pipeline.values.verdict import Claim

_LABELS = r"[PS]\d+(?:\s*[,，、;]\s*[PS]?\d+)*"
_TYPED_CITATION = re.compile(
    rf"\s*(?:[\[【]{_LABELS}[\]】]|[(（]P\d+(?:\s*[,，、;]\s*P\d+)+[)）]|(?<![A-Za-z_`])\[\^?\d{{1,3}}(?:[,，]\s*\d{{1,3}})*\](?![A-Za-z0-9]))"
)
_BOLD = re.compile(r"(?<![A-Za-z0-9])\*\*(?=\S)([^*]+)\*\*")
_NUMBERING = re.compile(r"^(?:#+ |\d(?:\.\d)?[.)] |[一二三四五六七八九十]、)")
_CODE = re.compile(r"(`[^`]+`)")
_OWN_SCRIPT = {"zh": "[\u3400-\u9fff]", "ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7af]", "ru": "[\u0400-\u04ff]"}
_PASSAGES_A_HEADING = 16


class Written(BaseModel):
    text: str = Field(min_length=1, max_length=700)
    passages: list[PassageLabel] = Field(max_length=10)
    inference: bool = False
    disputed: bool = False
    arithmetic: str = Field("", max_length=400)

    @property
    def prose(self) -> str:
        """Empty if the text only repeats the labels that it cites, which a weak judge would pass."""
        text = plain(self.text, self.passages)
        words = set(re.findall(r"\w+", text))
        return "" if words and words <= set(self.passages) else text


class Led(Written):
    lead: str = Field("", max_length=100)


class Explaining(Led):
    """A statement in a chapter's running text, which alone may be an example or lead in to code or a formula."""

    example: bool = False
    show: PassageLabel | None = None
    formula: int = Field(1, description="Which, if the passage to show has several")


class ClaimReader:
    """Turns the statements of one reply into claims, in reading order."""

    def __init__(self, material: PromptMaterial, earlier: Sequence[Claim] = ()) -> None:
        self.material = material
        self._sums = [claim for claim in earlier if claim.arithmetic and claim.form != "example"]

    def claim(self, written: Written, *, advice: bool = False, **fields: object) -> Claim:
        """`advice` says that an inference in this place may propose a figure of its own."""
        form: Literal["fact", "inference", "advice"] = "advice" if advice else "inference"
        claim = Claim(
            text=written.prose,
            passages=self.material.passage_ids(written.passages),
            form=form if written.inference else "fact",
            lead=plain(written.lead).rstrip(":：.。") if isinstance(written, Led) else "",
            arithmetic=[equation.strip() for equation in re.split("[;；]", written.arithmetic) if equation.strip()],
            disputed=written.disputed,
        )
        if isinstance(written, Explaining):
            claim = claim.model_copy(update=self._explanation(written, claim))
        return self._with_earlier_sums(claim.model_copy(update=fields))

    def claims(self, statements: Iterable[Written], *, advice: bool = False, before: str = "") -> list[Claim]:
        """`before` is the text that the first of them comes after."""
        claims: dict[str, Claim] = {}
        for written in statements:
            if (text := written.prose) and text not in claims:
                claim = self.claim(written, advice=advice, follows=before if points_back(text) else "")
                setting = example_so_far(claims.values()) if claim.form == "example" else ""
                claims[text] = claim.model_copy(update={"setting": setting})
                before = text
        return list(claims.values())

    def _explanation(self, written: Explaining, claim: Claim) -> dict[str, object]:
        fields: dict[str, object] = {"form": "example"} if written.example else {}
        if written.show:
            # The passage is cited too, so that the judge sees it, and a label that was never shown fails the check.
            (name,) = self.material.passage_ids([written.show])
            fields |= {"shows": name, "passages": list(dict.fromkeys([*claim.passages, name]))}
            for passage in self.material.index.passages([name]):
                if passage.computation:
                    # A result's header and labels are a model's words, which no check has passed.
                    del fields["shows"]
                elif passage.form == "prose" and (formulas := formulas_in(passage.text)):
                    fields["formula"] = formulas[min(max(written.formula, 1), len(formulas)) - 1]
        return fields

    def _with_earlier_sums(self, claim: Claim) -> Claim:
        """A sum that goes on from an earlier statement's is checked whole, with that statement's passages."""
        if not claim.arithmetic or claim.form == "example":
            return claim
        for earlier in reversed(self._sums):
            new = [equation for equation in earlier.arithmetic if equation not in claim.arithmetic]
            if any(builds_on(equation, each) for equation in claim.arithmetic for each in new):
                passages = list(dict.fromkeys(claim.passages + earlier.passages))
                claim = claim.model_copy(update={"arithmetic": new + claim.arithmetic, "passages": passages})
        self._sums.append(claim)
        return claim


def example_so_far(claims: Iterable[Claim]) -> str:
    return " ".join(claim.text for claim in claims if claim.form == "example")


def heading_over(text: str, below: Iterable[Claim], headers: Sequence[str] = ()) -> Claim | None:
    """A heading or caption cites what is below it: each statement's first passage before any one's second."""
    cited = sorted((at, name) for claim in below for at, name in enumerate(claim.passages) if not name.startswith("?"))
    passages = list(dict.fromkeys(name for _, name in cited))[:_PASSAGES_A_HEADING]
    text = _NUMBERING.sub("", plain(text))
    return Claim(text=text, passages=passages, form="heading", headers=list(headers)) if text and passages else None


def plain(text: str, labels: Iterable[str] = ()) -> str:
    """Citations and emphasis are the renderers' work, so any that the model typed outside `code` are taken out."""
    for label in labels:
        text = re.sub(rf" ?[(（]{re.escape(label)}[)）]", "", text)
    pieces = _CODE.split(_BOLD.sub(r"\1", text))
    pieces[::2] = [_TYPED_CITATION.sub("", piece) for piece in pieces[::2]]
    return " ".join("".join(pieces).split())


def check_language(reply: BaseModel, language: str) -> None:
    """Models drift into their sources' language. Where the reader's has a script of its own, code can tell."""
    script, text = _OWN_SCRIPT.get(language.partition("-")[0]), reply.model_dump_json()
    if script and '"text":' in text and not re.search(script, text):
        raise ValueError(f"Write in the reader's language, {language}.")
