"""The shape of the report, as the stages that plan read it from people's words."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from pipeline.checking.links import without_foreign_urls
from pipeline.values.shape import Deliverable, Length, Shape

_LARGEST = 20_000


class WantedItem(BaseModel):
    name: str = Field(min_length=1, max_length=200)
    form: Literal["table", "chart", "verdicts", "list", "prose"]
    rows: list[Annotated[str, Field(min_length=1, max_length=400)]] = Field([], max_length=20)


class WantedShape(BaseModel):
    length: Length = "standard"
    size: int = 0
    audience: str = Field("", max_length=200)
    deliverables: list[WantedItem] = Field([], max_length=5)


class ShapeWish(BaseModel):
    shape: WantedShape | None = None

    def shaped(self, current: Shape, people_wrote: str) -> Shape:
        if self.shape is None:
            return current

        def plain(text: str) -> str:
            return " ".join(without_foreign_urls(text, [people_wrote]).split())

        deliverables = {
            name: Deliverable(name=name, form=item.form, rows=list(dict.fromkeys(filter(None, map(plain, item.rows)))))
            for item in self.shape.deliverables
            if (name := plain(item.name))
        }
        return Shape(
            length=self.shape.length,
            size=min(max(self.shape.size, 0), _LARGEST),
            audience=plain(self.shape.audience),
            deliverables=list(deliverables.values()),
        )
