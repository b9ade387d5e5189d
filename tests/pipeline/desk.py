"""The method on the real clients, against the stand-ins."""

import json
from collections import Counter
from contextlib import asynccontextmanager
from datetime import date

from bot.sandbox import scripted
from bot.sandbox.model import FAST_MODEL, REASONING_MODEL
from bot.sandbox.scripted.language import PHRASES, of_report
from bot.sandbox.scripted.prompt import Prompt
from bot.sandbox.services import Services
from pipeline.clients.model.client import Model
from pipeline.clients.model.config import ModelConfig
from pipeline.clients.search.client import Search
from pipeline.clients.search.config import SearchConfig
from pipeline.context import Context
from pipeline.ledger.in_memory import InMemoryLedger
from pipeline.planning import clarify, make_brief, plan_edition, plan_quickly, propose
from pipeline.record import compile_record
from pipeline.report.tree import statements_in
from pipeline.research import research
from pipeline.values.brief import Brief, Request
from pipeline.values.outline import Outline, Subtopic

TODAY = date(2026, 12, 1)
QUEUES = "Compare PostgreSQL, SQLite and Redis for a job queue"
TWO_PARTS = f"{QUEUES} in 2 subtopics"
SPEED = "How many jobs per second can a SQLite job queue handle?"


class Desk:
    def __init__(self, services, model, search):
        self.server, self.tavily = services.model, services.tavily
        self.model, self.search = model, search
        self.ledger = InMemoryLedger()
        self.materials, self.steers, self.progress = [], [], []
        self.flawed = False
        self.notes, self.excluded = [], []
        self.wiki, self.connected, self.past_steers = services.wiki, {}, []
        self.edits = {}
        """By stage: a function of the scripted reply and the prompt, which changes the reply or returns another."""
        self.server.reply = self._reply

    def context(self):
        """A new one each time, as after a restart."""

        async def steering():
            return list(self.steers)

        return Context(
            self.model,
            self.search,
            self.ledger,
            TODAY,
            self.materials,
            [],
            self.progress.append,
            steering,
            excluded_sites=self.excluded,
            connected=self.connected,
            past_steering=self.past_steers,
        )

    async def plan(self, question):
        self.request = Request(question=question, asked_on=TODAY, notes=self.notes)
        self.brief = make_brief(self.request, await clarify(self.request, self.context()), [], [])
        self.outline = await propose(self.brief, self.context())
        return self.outline

    async def research(self):
        return await research(self.brief, self.outline, self.context())

    async def report(self, question):
        await self.plan(question)
        return await self.research()

    def approve(self, question, *topics, kind="fact", **fields):
        """An outline that no model planned, for tests of what comes after. By default it has one subtopic."""
        language = of_report(question)
        self.request = Request(question=question, asked_on=TODAY, notes=self.notes)
        self.brief = Brief(request=self.request, kind=kind, language=language)
        names = topics or [PHRASES.text("fact_topic", language)]
        parts = [Subtopic(topic=name, explain="", priority="high") for name in names]
        plan = {"main_topic": question, "research_questions": [question], "sub_topics": parts, **fields}
        self.outline = Outline(version=1, format=2, **plan)

    async def run(self, question, *topics, **fields):
        """Stages 6 to 14."""
        self.approve(question, *topics, **fields)
        return await self.research()

    async def reissue(self, **changes):
        """Researches the next version of the outline."""
        self.outline = self.outline.model_copy(update={"version": self.outline.version + 1, **changes})
        return await self.research()

    async def edition(self, words):
        self.outline = await plan_edition(self.brief, self.outline, [words], self.outline.version + 1, self.context())
        return await self.research()

    async def quick(self, question):
        self.request = Request(question=question, asked_on=TODAY, notes=self.notes)
        self.brief, self.outline = await plan_quickly(self.request, self.context())
        return await self.research()

    async def record(self, report=None, outlines=None, follow_ups=()):
        return await compile_record(
            self.ledger,
            request=self.request,
            brief=self.brief,
            outlines=outlines or [self.outline],
            steering=self.steers,
            follow_ups=list(follow_ups),
            report=report,
        )

    def calls(self, stage):
        return self.server.calls_to(at(stage))

    def prompts(self, stage):
        return [Prompt(call.arguments["messages"], False) for call in self.calls(stage)]

    def stages(self):
        return Counter(scripted.stage_of(call.arguments["messages"]) for call in self.server.calls)

    def paid(self):
        return len(self.server.calls) + len(self.tavily.calls)

    def _reply(self, messages):
        text = scripted.reply(messages, self.flawed)
        if edit := self.edits.get(scripted.stage_of(messages)):
            reply = json.loads(text)
            return json.dumps(edit(reply, Prompt(messages, False)) or reply)
        return text


class Gate(InMemoryLedger):
    """Refuses the paid calls for which `refusal` gives an error."""

    def __init__(self, earlier, refusal):
        super().__init__()
        self.entries, self.refusal = earlier.entries, refusal

    @asynccontextmanager
    async def paying(self, stage, expected):
        if error := self.refusal(stage):
            raise error
        yield


def at(stage, topic=None, section=None):
    """Matches the model calls of a stage, or those for one subtopic, or for the part that opens with a section."""

    def matches(call):
        messages = call.arguments["messages"]
        if scripted.stage_of(messages) != stage:
            return False
        prompt = Prompt(messages, False)
        is_topic = topic in (None, prompt.line("subtopic").get("topic"))
        return is_topic and section in (None, prompt.line("findings").get("section"))

    return matches


def statements(report):
    summary = report.summary
    sections = [*summary.sections, *(section for chapter in report.chapters for section in chapter.sections)]
    return [*summary.answer, *filter(None, [summary.caveat]), *statements_in(sections)]


def texts(report):
    return " ".join(statement.text for statement in statements(report))


@asynccontextmanager
async def open_desk(corpus=None, context_tokens=64_000):
    async with Services(corpus) as services:
        model = Model(
            ModelConfig(
                f"{services.url}/v1",
                services.model.api_key,
                REASONING_MODEL,
                FAST_MODEL,
                context_tokens=context_tokens,
                requests_per_minute=10**6,
                patience=0,
            )
        )
        search = Search(SearchConfig(services.tavily.api_key, services.url, requests_per_minute=10**6, patience=0))
        try:
            yield Desk(services, model, search)
        finally:
            await model.close()
            await search.close()
