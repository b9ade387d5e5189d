"""Plans an edition: the subtopics of a reported outline, in a new shape and perhaps another language."""

from typing import Annotated

from pydantic import BaseModel, Field

from pipeline.checking.links import without_foreign_urls
from pipeline.context import Context
from pipeline.errors import NoEdition
from pipeline.ledger import names
from pipeline.ledger.once import keep
from pipeline.ledger.runs import Origin, find_run, origin_of, result_at
from pipeline.prompting.asking import Preamble, Task, ask
from pipeline.prompting.briefing import clipped, people_wrote, request_line
from pipeline.stages.clarify import InLanguage
from pipeline.stages.shape import ShapeWish
from pipeline.values.brief import Brief
from pipeline.values.outline import Outline, Translation


class Translated(BaseModel):
    text: int = Field(description="Its number in <texts>")
    translation: Annotated[str, Field(min_length=1, max_length=600)]


class Translations(BaseModel):
    translations: list[Translated] = Field([], max_length=40)

    def of(self, texts: list[str]) -> dict[str, str]:
        """A text stays as it is if its translation is missing or empty."""
        given = {each.text: each.translation for each in self.translations}
        return {
            text: " ".join(without_foreign_urls(given.get(number, ""), [text]).split()) or text
            for number, text in enumerate(texts, 1)
        }


class EditionPlan(Translations, ShapeWish, InLanguage):
    changes: str = Field(max_length=300)


EDITION = Task("edition", "revise", "fast", EditionPlan)


def numbered(texts: list[str]) -> list[dict[str, object]]:
    return [{"number": number, "text": text} for number, text in enumerate(texts, 1)]


async def keep_origin(brief: Brief, reported: Outline, ctx: Context) -> Origin:
    """Stores where the report's findings are, so that an edition need only name its version."""
    if reported.shape.length == "quick":
        raise NoEdition("quick")
    run = await find_run(reported, ctx.ledger)
    if run is None or not all([await result_at(place, ctx.ledger) for place in run.chapters]):
        raise NoEdition("unfinished")
    own = Origin(chapters=run.chapters, language=reported.applied_to(brief).language)
    origin = await origin_of(reported, ctx.ledger) if reported.edition_of else own
    if reported.visits:
        origin = own.model_copy(update={"visits": origin.visits + reported.visits})
    return await keep(ctx.ledger, names.origin(reported.version), Origin, origin)


async def edition_outline(brief: Brief, reported: Outline, words: list[str], version: int, ctx: Context) -> Outline:
    before, topics = reported.applied_to(brief), [topic.topic for topic in reported.sub_topics]
    lists = {name: getattr(reported, name) for name in ("research_questions", "options", "criteria")}
    printed = [reported.main_topic, *topics, *(text for each in lists.values() for text in each), *before.assumptions]
    texts = list(dict.fromkeys(printed))
    sections = {
        "brief": [{**request_line(brief.request, ctx, discussion=False), "language": before.language}],
        "shape": [reported.shape.model_dump()],
        "texts": numbered(texts),
        "feedback": [{"text": text} for text in clipped(words, ctx.model.input_budget // 8)],
    }

    def check(plan: EditionPlan) -> None:
        if plan.language == before.language:
            return
        if not {each.text for each in plan.translations} >= set(range(1, len(texts) + 1)):
            raise ValueError("Translate every one of <texts>, since the language changes.")
        if len({plan.of(texts)[topic] for topic in topics}) < len(topics):
            raise ValueError("Different texts need different translations.")

    plan = await ask(EDITION, Preamble(sections=sections), ctx, check)
    said = plan.of(texts) if plan.language != before.language else {text: text for text in texts}
    translation = Translation(language=plan.language, assumptions=[said[text] for text in before.assumptions])
    # What was asked of one edition is in its shape, and would only contradict what is asked of the next.
    earlier = reported.earlier_feedback + ([] if reported.edition_of else reported.feedback)
    written = "\n".join([people_wrote(brief), *earlier, *words])
    return reported.model_copy(
        update={
            **{name: [said[text] for text in each] for name, each in lists.items()},
            "version": version,
            "format": 2,
            "edition_of": reported.version,
            "visits": [],
            "translation": translation if plan.language != brief.language else None,
            "main_topic": said[reported.main_topic],
            "sub_topics": [each.model_copy(update={"topic": said[each.topic]}) for each in reported.sub_topics],
            "shape": plan.shaped(reported.shape, written),
            "earlier_feedback": earlier,
            "feedback": words,
            "changes": without_foreign_urls(plan.changes, [written]),
        }
    )
