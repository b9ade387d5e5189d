"""The shape in which every writing stage asks for a statement, and its conversion to a claim."""

import re
from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, Field

from pipeline.prompting.material import PassageLabel, PromptMaterial
from pipeline.values.verdict import Claim

_LABELS = r"[PS]\d+(?:\s*[,，、;]\s*[PS]?\d+)*"
_TYPED_CITATION = re.compile(
    rf"\s*(?:[\[【]{_LABELS}[\]】]|[(（]P\d+(?:\s*[,，、;]\s*P\d+)+[)）]|(?<![A-Za-z_`])\[\^?\d{{1,3}}(?:[,，]\s*\d{{1,3}})*\])"
)
_BOLD = re.compile(r"(?<![A-Za-z0-9])\*\*(?=\S)([^*]+)\*\*")
_OWN_SCRIPT = {"zh": "[\u3400-\u9fff]", "ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7af]", "ru": "[\u0400-\u04ff]"}


class Written(BaseModel):
    text: str = Field(min_length=1, max_length=700)
    passages: list[PassageLabel] = Field(max_length=10)
    inference: bool = False
    disputed: bool = False
    arithmetic: str = Field("", max_length=300)

    @property
    def prose(self) -> str:
        """Empty if the text only repeats the labels that it cites, which a weak judge would pass."""
        text = plain(self.text, self.passages)
        words = set(re.findall(r"\w+", text))
        return "" if words and words <= set(self.passages) else text


class Led(Written):
    lead: str = Field(max_length=100)


def claim_of(written: Written, material: PromptMaterial, *, advice: bool = False, about: str = "") -> Claim:
    """`advice` says that an inference in this place may propose a figure of its own."""
    form: Literal["fact", "inference", "advice"] = "advice" if advice else "inference"
    return Claim(
        text=written.prose,
        passages=material.passage_ids(written.passages),
        form=form if written.inference else "fact",
        lead=plain(written.lead).rstrip(":：") if isinstance(written, Led) else "",
        about=about,
        arithmetic=[equation.strip() for equation in re.split("[;；]", written.arithmetic) if equation.strip()],
        disputed=written.disputed,
    )


def claims_of(statements: Iterable[Written], material: PromptMaterial, *, advice: bool = False) -> list[Claim]:
    claims = (claim_of(written, material, advice=advice) for written in statements)
    return list({claim.text: claim for claim in claims if claim.text}.values())


def plain(text: str, labels: Iterable[str] = ()) -> str:
    """Citations and emphasis are the renderers' work, so any that the model typed are taken out."""
    for label in labels:
        text = re.sub(rf" ?[(（]{re.escape(label)}[)）]", "", text)
    return " ".join(_BOLD.sub(r"\1", _TYPED_CITATION.sub("", text)).split())


def check_language(reply: BaseModel, language: str) -> None:
    """Models drift into their sources' language. Where the reader's has a script of its own, code can tell."""
    script, text = _OWN_SCRIPT.get(language.partition("-")[0]), reply.model_dump_json()
    if script and '"text":' in text and not re.search(script, text):
        raise ValueError(f"Write in the reader's language, {language}.")
