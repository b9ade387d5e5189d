"""Which services the bot in the sandbox talks to: the real ones whose keys are set, and stand-ins for the rest."""

from dataclasses import dataclass
from pathlib import Path

from bot.sandbox.samples import EXAMPLE_QUESTIONS
from bot.sandbox.services import Services
from bot.sandbox.slack.workspace import PUBLIC
from bot.settings import Settings, load_settings

_SLACK = ("slack_bot_token", "slack_app_token", "slack_signing_secret", "slack_api_url")
_WORKSPACE = ("channels", "users", "sessions_per_hour", "data_dir", "database_url")
_PROVIDER = ("deepseek_api_key", "openai_api_key", "openai_base_url")
_MODEL = (*_PROVIDER, "reasoning_model", "fast_model", "reasoning_price", "fast_price", "model_rate")
_SEARCH = ("tavily_api_key", "tavily_api_url", "credit_price", "search_rate")
_UNMETERED = {
    "FOOTNOTE_REASONING_PRICE": "0,0",
    "FOOTNOTE_FAST_PRICE": "0,0",
    "FOOTNOTE_CREDIT_PRICE": "0",
    "FOOTNOTE_SEARCH_RATE": "10000",
    "FOOTNOTE_SESSIONS_PER_HOUR": "1000",
}


@dataclass(frozen=True)
class ServiceChoice:
    own: Settings
    """What the person has set."""
    corpus: Path | None

    @property
    def real_model(self) -> bool:
        """OPENAI_API_KEY is often set for other programs, and by itself names no model."""
        own = self.own
        return bool(own.deepseek_api_key or own.openai_base_url or (own.openai_api_key and own.reasoning_model))

    @property
    def real_search(self) -> bool:
        return self.own.has_search and self.corpus is None

    @property
    def sample_wiki(self) -> bool:
        """Its made-up pages go with the sample pages, and are never mixed with real ones."""
        return not (self.own.sources or self.corpus or self.real_search)

    @property
    def examples(self) -> tuple[str, ...]:
        return () if self.corpus else EXAMPLE_QUESTIONS

    @property
    def banner(self) -> str:
        model = "a scripted stand-in that copies sentences, and plants wrong figures for the check to catch"
        if self.real_model:
            model = f"{self.own.model().reasoning_model}, for real"
        elif self.own.openai_api_key:
            model += " (to use OPENAI_API_KEY, set FOOTNOTE_REASONING_MODEL)"
        search = f"a stand-in over {self.corpus.name if self.corpus else 'made-up pages on job queues and heat pumps'}"
        if self.sample_wiki:
            search += ", and a made-up wiki"
        if self.real_search:
            search = "Tavily, for real"
        bill = "Real calls are billed to your keys." if self.real_model or self.real_search else "Nothing is billed."
        return f"{bill} Slack is a stand-in. Model: {model}. Search: {search}."

    def settings(self, services: Services, data_dir: Path) -> Settings:
        stand_ins = load_settings(services.environment() | _UNMETERED | {"FOOTNOTE_DATA_DIR": str(data_dir)})
        wiki = {"sources": services.wiki.sources_file(data_dir, [PUBLIC])} if self.sample_wiki else {}
        replaced = [
            *_SLACK,
            *_WORKSPACE,
            *(() if self.real_model else _MODEL),
            *(() if self.real_search else _SEARCH),
        ]
        return self.own.model_copy(update={name: getattr(stand_ins, name) for name in replaced} | wiki)
