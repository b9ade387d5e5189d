"""Stage 7: how much each source is worth to the subtopic, and who speaks in it."""

from dataclasses import replace
from datetime import date

from pydantic import BaseModel, Field

from pipeline.checking.figures import unsupported_figures
from pipeline.checking.links import without_foreign_urls
from pipeline.errors import MalformedReply
from pipeline.ledger.concurrency import salvage
from pipeline.prompting.asking import NoEvidence, Task, ask_with_sources
from pipeline.prompting.material import PromptMaterial, SourceLabel
from pipeline.sources.index import PassageIndex
from pipeline.stages.assignment import Assignment
from pipeline.values.outline import Subtopic
from pipeline.values.report import Standing
from pipeline.values.research import Gathered, Level, Rating, Source

BATCH = 8
TOKENS_A_SOURCE = 420
_LONG_FILE = 40
"""In passages."""
_SHARES_A_LONG_FILE = 5
Speakers = dict[tuple[str, str], dict[str, object]]
"""By connected source, if any, and publisher."""


class Rated(BaseModel):
    source: SourceLabel
    publisher: str = Field("", max_length=100)
    standing: Standing = "unknown"
    date: str = Field("", max_length=10, description="YYYY-MM-DD")
    match: Level
    coverage: Level
    novelty: Level
    overall: Level


class Ratings(BaseModel):
    ratings: list[Rated] = Field(min_length=1, max_length=BATCH)


RATE = Task("rate", "rate", "reasoning", Ratings, material_tokens=BATCH * TOKENS_A_SOURCE + 500)


async def rate(found: Gathered, topic: Subtopic, job: Assignment) -> Gathered:
    """A source that could not be rated keeps its place, unrated.

    Connected sources are rated apart, since what is said of the others goes into the prompts that write web queries.
    """
    others = [source for source in found.sources if not source.connection]
    connected = [source for source in found.sources if source.connection]
    parts = {at: others[at : at + BATCH] for at in range(0, len(others), BATCH)}
    parts |= {len(others) + at: connected[at : at + BATCH] for at in range(0, len(connected), BATCH)}

    async def work(job: Assignment) -> Gathered:
        async def rate_batch(start: int) -> dict[str, Rating]:
            async def call() -> dict[str, Rating]:
                index = await job.index(parts[start])
                try:
                    return await _rate(index, [*found.queries, topic.topic], topic, job)
                except (NoEvidence, MalformedReply):
                    return {}

            return await job.once((job.place / "rate").numbered("from", start), dict[str, Rating], call)

        batches = await salvage(map(rate_batch, parts))
        batches.require_any()
        ratings = {name: rating for batch in batches.results for name, rating in (batch or {}).items()}
        sources = with_ratings(found.sources, ratings, await job.ctx.pages.index(found.sources))
        return Gathered(sources=sources, cut_short=batches.cut_short, failed=batches.failure is not None)

    return await job.stage("rate", Gathered, work, len(found.sources))


def worth_reading(sources: list[Source]) -> list[Source]:
    return [source for source in sources if not source.rating or source.rating.overall != "low"]


def with_ratings(sources: list[Source], ratings: dict[str, Rating], index: PassageIndex) -> list[Source]:
    """Who speaks is said once for each publisher, and holds for all of its pages."""
    rated = [(source, source.rating or ratings.get(source.id)) for source in sources]
    speakers: Speakers = {}
    for source, rating in rated:
        if rating and rating.publisher:
            speaker = rating.model_dump(include={"publisher", "standing"})
            speakers.setdefault((source.connection, index.publisher_of(source)), speaker)
    return [
        source.model_copy(update={"rating": rating.model_copy(update=_speaker(source, rating, speakers, index))})
        if rating
        else source
        for source, rating in rated
    ]


def ratings_of(rated: list[Rated], material: PromptMaterial, today: date) -> dict[str, Rating]:
    return {
        source.id: Rating(
            overall=each.overall,
            topic_match=each.match,
            question_coverage=each.coverage,
            novelty=each.novelty,
            publisher=without_foreign_urls(each.publisher, [source.url, source.site]),
            standing=each.standing,
            published=_borne_out(each.date, source, material, today),
        )
        for each in rated
        if (source := material.source(each.source))
    }


def _speaker(source: Source, rating: Rating, speakers: Speakers, index: PassageIndex) -> dict[str, object]:
    """A page keeps a standing of its own, as a maker's forum does."""
    speaker = speakers.get((source.connection, index.publisher_of(source)), {"publisher": index.publisher_of(source)})
    return speaker if rating.standing == "unknown" else {"publisher": speaker["publisher"]}


async def _rate(index: PassageIndex, queries: list[str], topic: Subtopic, job: Assignment) -> dict[str, Rating]:
    def share(source: Source) -> int:
        """A search engine vouches for a page, but a long file is dropped unless some query's match in it is seen."""
        is_long = any(len(each.passages) > _LONG_FILE for each in index.indexes_of([source.id]))
        return _SHARES_A_LONG_FILE if source.via == "file" and is_long else 1

    def fill(material: PromptMaterial) -> None:
        for done, source in enumerate(sources := index.sources):
            material.show_relevant(
                queries, material.room * share(source) // sum(map(share, sources[done:])), of=[source]
            )

    def check(reply: Ratings, material: PromptMaterial) -> None:
        rated = [material.source(each.source) for each in reply.ratings]
        if missing := [material.label(source.id) for source in material.sources if source not in rated]:
            raise ValueError(f"Rate {', '.join(missing)} as well.")

    more = TOKENS_A_SOURCE * sum(share(source) - 1 for source in index.sources)
    task = replace(RATE, material_tokens=RATE.material_tokens + more)
    reply, material = await ask_with_sources(task, job.preamble(topic), index, fill, job.ctx, check)
    return ratings_of(reply.ratings, material, job.ctx.today)


def _borne_out(written: str, source: Source, material: PromptMaterial, today: date) -> date | None:
    """The date goes into the list of sources and can back a figure, so the page must have it."""
    try:
        day = date.fromisoformat(written)
    except ValueError:
        return None
    own = (passage for passage in material.passages if passage.source == source.id and not passage.computation)
    evidence = [source.title, *(passage.text for passage in own)]
    is_there = str(day.year) in "".join(evidence) and not unsupported_figures(day.isoformat(), evidence)
    return day if is_there and day <= today else None
