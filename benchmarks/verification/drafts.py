"""The drafts of finished sessions, each with all that its judge could see."""

from functools import reduce
from pathlib import Path

from pydantic import BaseModel

from bot.exports import export_record
from pipeline.context import Context
from pipeline.ledger import names
from pipeline.ledger.once import keep
from pipeline.prompting.briefing import people_wrote
from pipeline.stages.rate import worth_reading
from pipeline.stages.verify import Verification
from pipeline.values.brief import Brief
from pipeline.values.record import Record
from pipeline.values.research import Source
from pipeline.values.source import Page
from pipeline.values.verdict import Checked, Claim
from storage.budget import NO_BUDGET
from storage.ledger import StoredLedger
from storage.store import open_store


class Planted(BaseModel):
    kind: str
    claim: Claim


class ChapterDraft(BaseModel):
    brief: Brief
    sources: list[Source]
    pages: dict[str, Page]
    statements: list[Checked]
    """As first written and judged."""
    planted: dict[int, Planted] = {}
    """What takes the place of the statement at each position."""

    @property
    def claims(self) -> list[Claim]:
        """The judge is shown the text above a statement, and must not find the true wording there."""
        edits = [
            (self.statements[at].claim.text, it.claim.text) for at, it in self.planted.items() if not it.claim.about
        ]

        def edited(text: str) -> str:
            return reduce(lambda text, edit: text.replace(*edit), edits, text)

        claims = (self.planted[at].claim if at in self.planted else it.claim for at, it in enumerate(self.statements))
        return [it.model_copy(update={"follows": edited(it.follows), "setting": edited(it.setting)}) for it in claims]

    async def verification(self, ctx: Context) -> Verification:
        for key, page in self.pages.items():
            await keep(ctx.ledger, names.page(key), Page, page)
        index, brief = await ctx.pages.index(self.sources), self.brief
        return Verification(names.verification(), index, ctx, people_wrote(brief), brief.language, brief.assumptions)


async def read_drafts(folder: Path) -> list[ChapterDraft]:
    """Of every report in a data folder. Open questions are left out, since they are no statements."""
    if not (folder / "footnote.db").is_file():
        raise ValueError(f"{folder} is no data folder of Footnote's.")
    drafts = []
    async with open_store(folder) as store:
        for session in (listed.session for listed in await store.sessions.latest(1_000)):
            record = Record.model_validate_json(await export_record(store, session))
            ledger = await StoredLedger.open(store.database, session, NO_BUDGET)
            for chapter in (each for each in record.subtopics if each.status == "done"):
                sources = worth_reading(chapter.sources)
                pages = {each.key: await ledger.recall(names.page(each.key), Page) for each in sources}
                statements = [each for each in chapter.statements if each.claim.form != "question"]
                drafts.append(ChapterDraft(brief=record.brief, sources=sources, pages=pages, statements=statements))
    return drafts
