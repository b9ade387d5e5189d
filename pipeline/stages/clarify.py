"""Stages 1 and 2, in one call: the kind of question, the report's language, and what to ask before planning."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel, Field, field_validator

from pipeline.checking.links import without_foreign_urls
from pipeline.context import Context
from pipeline.ledger import names
from pipeline.prompting.asking import Preamble, Task, ask_with_sources
from pipeline.prompting.briefing import request_line
from pipeline.stages.in_use import opening_scope
from pipeline.stages.searching import can_search, search_to_plan
from pipeline.stages.shape import ShapeWish
from pipeline.values.brief import Clarification, Kind, Question, Request
from pipeline.values.shape import Shape


class InLanguage(BaseModel):
    language: str = Field(
        description="A BCP 47 tag, such as en, zh or de", json_schema_extra={"pattern": "^[a-z]{2}(-[A-Za-z]{2,4})?$"}
    )

    @field_validator("language")
    @classmethod
    def _as_tag(cls, written: str) -> str:
        language, *rest = re.split("[-_]", written.strip())
        if not re.fullmatch("[A-Za-z]{2,3}", language) or not all(part.isalnum() for part in rest):
            raise ValueError("must be a tag such as en or zh")
        return "-".join([language.lower(), *rest])


class OfKind(BaseModel):
    kind: Kind


class Classification(InLanguage, OfKind):
    pass


class WrittenQuestion(BaseModel):
    text: str = Field(min_length=1, max_length=300)
    suggestions: list[Annotated[str, Field(max_length=100)]] = Field(min_length=2, max_length=5)
    assumption: str = Field(min_length=1, max_length=300)


class Opening(ShapeWish, Classification):
    questions: list[WrittenQuestion] = Field(max_length=4)


CLARIFY = Task("clarify", "clarify", "reasoning", Opening, material_tokens=3_000, needs_evidence=False)


async def classify_and_clarify(request: Request, ctx: Context, since: Sequence[str]) -> Clarification:
    query = f"{request.question} {request.discussion}" if len(request.question) < 40 else request.question
    scope = await opening_scope(request, "clarify", ctx, since)
    index = await search_to_plan(names.CLARIFY, [query], scope, "clarify", ctx)
    preamble = Preamble(sections={"brief": [request_line(request, ctx, discussion=True)]})
    reply, _ = await ask_with_sources(CLARIFY, preamble, index, lambda material: material.show_relevant([query]), ctx)

    def plain(text: str) -> str:
        return without_foreign_urls(text, [request.question, request.discussion, *request.notes]).strip()

    questions = [
        Question(
            text=plain(asked.text),
            suggestions=list(dict.fromkeys(filter(None, map(plain, asked.suggestions)))),
            assumption=plain(asked.assumption),
        )
        for asked in reply.questions
    ]
    usable = {question.text: question for question in questions if question.text and question.suggestions}
    if not can_search(scope, ctx.connected, ctx):
        usable = {}  # The outline says what is lacking, and no answer could make up for it.
    shape = reply.shaped(Shape(), "\n".join([request.question, *request.notes]))
    if request.length:
        shape = shape.model_copy(update={"length": request.length, "size": 0})
    return Clarification(kind=reply.kind, language=reply.language, questions=list(usable.values()), shape=shape)
