"""The first stage of a check: what each sentence of the text claims, and what to search for."""

from collections.abc import Sequence
from math import ceil

from pydantic import BaseModel, Field

from pipeline.checking.figures import unsupported_figures
from pipeline.checking.links import without_foreign_urls
from pipeline.ledger.batches import in_batches
from pipeline.ledger.concurrency import compute
from pipeline.prompting.asking import Preamble, Task, ask
from pipeline.prompting.material import Line, clip
from pipeline.sources.blocks import marker_of
from pipeline.sources.identity import site
from pipeline.sources.markup import without_citations
from pipeline.stages.assignment import Assignment
from pipeline.values.check import Sentence
from pipeline.values.source import Page
from pipeline.values.value import Value, digest

BATCH = 12
_QUERIES_FOR_ANY_TEXT = 20
_WORDS_A_QUERY = 50
_BEFORE = 4


class Listed(BaseModel):
    text: str = Field(min_length=1, max_length=900)
    query: str = Field("", max_length=300)
    english: str = Field("", max_length=300)
    uncited: bool = False


class SentenceClaims(BaseModel):
    sentence: int
    claims: list[Listed]


class Listing(BaseModel):
    sentences: list[SentenceClaims] = Field(min_length=1, max_length=BATCH)


CLAIMS = Task("claims", "claims", "fast", Listing)


class TextClaim(Value):
    text: str
    queries: list[str] = []
    """The first is in the text's language. They also choose the passages that the judge sees."""
    links: list[str] = []
    """Those that the text gives as its source."""
    about: str = ""
    part: int = 0
    """Claims that were listed together are searched for together, and share the pages that are found."""

    @property
    def id(self) -> str:
        return digest(self.text, self.about, *self.links)


def most_searches(words: int) -> int:
    return _QUERIES_FOR_ANY_TEXT + words // _WORDS_A_QUERY


def may_claim(sentence: Sentence) -> bool:
    """What looks like a reference may be a note that claims something, so the model sees any that has words."""
    return sentence.form != "code" and any(map(str.isalnum, without_citations(sentence.text)))


async def list_claims(sentences: list[Sentence], searches: int, job: Assignment) -> list[list[TextClaim] | None]:
    """For each sentence, in order. None for one whose claims could not be had."""
    asked = await compute(lambda: list(filter(may_claim, sentences)))
    places = {sentence.start: at for at, sentence in enumerate(sentences)}

    async def work(batch: Sequence[Sentence]) -> list[list[TextClaim] | None]:
        first, share = places[batch[0].start], job.ctx.model.input_budget // 24
        lines = [_line(number, places[each.start], sentences) for number, each in enumerate(batch, 1)]
        before = [each for each in asked if each.start < batch[0].start][-_BEFORE:]
        about = {
            "title": clip(job.outline.main_topic, 60),
            "opening": first > _BEFORE and clip(" ".join(each.plain for each in asked[:2]), min(share, 120)),
            "before": [clip(each.plain, min(share, 150)) for each in before],
            "today": job.ctx.today,
            "most_queries": ceil(searches * len(batch) / len(asked)),
        }

        def check(reply: Listing) -> None:
            if sorted(each.sentence for each in reply.sentences) != list(range(1, len(batch) + 1)):
                raise ValueError(f"Answer once for each of the sentences 1 to {len(batch)}.")

        reply = await ask(CLAIMS, Preamble(sections={"text": [about], "sentences": lines}), job.ctx, check)
        answers = sorted(reply.sentences, key=lambda each: each.sentence)
        return [
            _claims(answer.claims, sentence, line, first)
            for answer, sentence, line in zip(answers, batch, lines, strict=True)
        ]

    listed = await in_batches(
        job.place / "claims", asked, list[list[TextClaim] | None], work, lambda _: None, job.ctx.ledger, BATCH
    )
    by_start = {sentence.start: claims for sentence, claims in zip(asked, listed, strict=True)}
    return [by_start.get(sentence.start, []) for sentence in sentences]


def _line(number: int, at: int, sentences: list[Sentence]) -> Line:
    sentence, earlier = sentences[at], sentences[:at][::-1]
    heading = next((each.plain for each in earlier if each.form == "heading"), "")
    lead_in = next((each.plain for each in earlier if each.form in ("prose", "heading")), "")
    top = at
    while sentence.form == "row" and top and sentences[top - 1].form in ("row", "rule"):
        top -= 1
    under = [heading, lead_in if sentence.form in ("item", "row") else ""]
    return {
        "sentence": number,
        "form": sentence.form != "prose" and sentence.form,
        "under": sentence.form != "heading" and " > ".join(clip(each, 40) for each in dict.fromkeys(under) if each),
        "columns": top < at and clip(next(each.plain for each in sentences[top:] if each.form == "row"), 150),
        "text": sentence.plain,
        "links": list(dict.fromkeys(site(Page(url=url, title="", text="")) for url in sentence.links))[:5],
    }


def _claims(listed: list[Listed], sentence: Sentence, line: Line, part: int) -> list[TextClaim]:
    """A model may drop or mend a figure as it rewords. Then the sentence is also checked as it was written."""
    claims = {
        text: TextClaim(
            text=text,
            queries=list(filter(None, [each.query.strip() or text, each.english.strip()])),
            links=[] if each.uncited else sentence.links,
            part=part,
        )
        for each in listed
        if (text := " ".join(without_foreign_urls(each.text, [sentence.text]).split()) or sentence.plain)
    }
    said = without_citations(sentence.text.removeprefix(marker_of(sentence.text, sentence.form)))
    if claims and unsupported_figures(said, list(claims)):
        first = next(iter(claims.values()))
        about = " ".join(str(each) for each in (line["under"], line["columns"], first.text) if each)
        claims[said] = first.model_copy(update={"text": said, "about": about})
    return list(claims.values())
