"""Settings, from the environment or `.env`. docs/settings.md explains each."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict

from pipeline.clients.model.config import ModelConfig
from pipeline.clients.model.providers import DEEPSEEK, OPENAI, provider_at
from pipeline.clients.model.thinking import Effort
from pipeline.clients.search.config import SearchConfig
from pipeline.sources.scope import domains
from pipeline.values.usage import Price
from storage.budget import Budget, Cap


class SettingError(Exception):
    """A setting is missing or wrong. The message is one line that names it."""


def variable(field: str) -> str:
    """The name by which people set a field."""
    is_a_services_own = field.partition("_")[0] in ("slack", "deepseek", "openai", "tavily")
    return field.upper() if is_a_services_own else f"FOOTNOTE_{field.upper()}"


def _items(text: str) -> list[str]:
    return re.findall(r"[^\s,;，、]+", text)


def _key(text: str) -> str:
    if not re.fullmatch(r"[!-~]+", text.strip()):
        raise ValueError("it holds a space or a character that no key has; paste it again")
    return text.strip()


def _address(url: str) -> str:
    if urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).hostname:
        raise ValueError("it must start with http:// or https://")
    return url.rstrip("/")


def _postgres(url: str) -> str:
    scheme, _, rest = url.strip().partition("://")
    if not rest or scheme.partition("+")[0] not in ("postgres", "postgresql"):
        raise ValueError("it must start with postgresql://; leave it out to use SQLite")
    return f"postgresql://{rest}"


def _price(text: str) -> dict[str, str]:
    if len(numbers := _items(text)) not in (2, 3):
        raise ValueError("give US dollars for a million tokens as INPUT,OUTPUT or INPUT,OUTPUT,CACHED")
    return {"input": numbers[0], "output": numbers[1], "cached": [*numbers, numbers[0]][2]}


def _slack_ids(text: str) -> list[str]:
    ids = _items(text)
    if not all(re.fullmatch(r"[A-Z][A-Z0-9]+", item) for item in ids):
        raise ValueError("give Slack's ids, such as C024BE91L or U0G9QF9C6, not names")
    return ids


def _bot_ids(text: str) -> list[str]:
    ids = _items(text)
    if not all(re.fullmatch(r"B[A-Z0-9]+", item) for item in ids):
        raise ValueError("give bot ids, such as B024BE7LH; the log names the id when an app mentions Footnote")
    return ids


def _sites(text: str) -> list[str]:
    if not all(domains([item]) for item in _items(text)):
        raise ValueError("give domains, such as reddit.com, not names")
    return domains(_items(text))


def _file_name(text: str) -> str:
    if text.strip().startswith("{"):
        raise ValueError("give the path of a JSON file, not the JSON itself")
    return text.strip()


Key = Annotated[SecretStr, BeforeValidator(_key)]
Address = Annotated[str, AfterValidator(_address)]
Count = Annotated[int, Field(gt=0)]
Amount = Annotated[float, Field(gt=0, allow_inf_nan=False)]
SlackIds = Annotated[frozenset[str], NoDecode, BeforeValidator(_slack_ids)]
ModelPrice = Annotated[Price | None, NoDecode, BeforeValidator(_price)]
Formats = Annotated[
    tuple[Literal["md", "pdf", "html", "docx", "json"], ...],
    NoDecode,
    BeforeValidator(lambda text: dict.fromkeys(_items(text.lower().replace(".", ""))).keys()),
]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        alias_generator=variable,
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        str_strip_whitespace=True,
        validate_default=False,
    )

    slack_bot_token: Key | None = None
    slack_app_token: Key | None = None
    slack_signing_secret: Key | None = None
    slack_api_url: Address = "https://slack.com/api"
    deepseek_api_key: Key | None = None
    openai_api_key: Key | None = None
    openai_base_url: Address | None = None
    tavily_api_key: Key | None = None
    tavily_api_url: Address | None = None

    reasoning_model: str | None = None
    fast_model: str | None = None
    reasoning_effort: Annotated[Effort | None, BeforeValidator(lambda text: text.strip().lower())] = None
    context_tokens: Annotated[int, Field(ge=8_000)] = ModelConfig.context_tokens
    model_concurrency: Count = ModelConfig.concurrency
    model_rate: Count = ModelConfig.requests_per_minute
    model_deadline: Amount = ModelConfig.deadline
    search_rate: Count = SearchConfig.requests_per_minute
    search_deadline: Amount = SearchConfig.deadline
    patience: Amount = ModelConfig.patience
    share_of_slack_rate: Amount = 1

    reasoning_price: ModelPrice = None
    fast_price: ModelPrice = None
    credit_price: Annotated[float, Field(ge=0, allow_inf_nan=False)] = SearchConfig.credit_price
    session_budget: Amount = 5
    daily_budget: Amount = 50
    session_tokens: Count = 2_000_000
    daily_tokens: Count = 20_000_000
    max_runs: Count = 10
    sessions_per_hour: Count = 10

    channels: SlackIds = frozenset()
    users: SlackIds = frozenset()
    apps: Annotated[frozenset[str], NoDecode, BeforeValidator(_bot_ids)] = frozenset()
    allow_external: bool = False
    anyone_approves: bool = False
    exclude_sites: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_sites)] = ()
    sources: Annotated[Path, BeforeValidator(_file_name), AfterValidator(Path.expanduser)] | None = None

    formats: Formats = ("pdf", "md")
    data_dir: Annotated[Path, AfterValidator(Path.expanduser)] = user_data_path("footnote", appauthor=False)
    database_url: Annotated[SecretStr, BeforeValidator(_postgres)] | None = None
    keep_days: Annotated[int, Field(ge=0, le=36_500)] = 180
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "info"

    @property
    def has_model(self) -> bool:
        return bool(self.deepseek_api_key or self.openai_api_key or self.openai_base_url)

    @property
    def has_search(self) -> bool:
        return self.tavily_api_key is not None

    @property
    def model_key_name(self) -> str:
        """The setting that holds the key of the provider in use."""
        own_key = DEEPSEEK.serves(self._model_url) and (self.deepseek_api_key or not self.openai_api_key)
        return "DEEPSEEK_API_KEY" if own_key else "OPENAI_API_KEY"

    def secret(self, field: str) -> str:
        """The value of a key that the command at hand cannot do without."""
        value: SecretStr | None = getattr(self, field)
        if value is None:
            raise SettingError(f"{variable(field)} is not set. Run `footnote init`, or add it to .env.")
        return value.get_secret_value()

    def secrets(self) -> list[str]:
        return [value.get_secret_value() for _, value in self if isinstance(value, SecretStr)]

    def model(self) -> ModelConfig:
        if not self.has_model:
            raise SettingError("No model is set. Set DEEPSEEK_API_KEY, or OPENAI_API_KEY or OPENAI_BASE_URL.")
        provider = provider_at(self._model_url)
        reasoning = self.reasoning_model or provider.models.get("reasoning")
        if not reasoning:
            raise SettingError(
                "FOOTNOTE_REASONING_MODEL is not set. Give the name of a model that your provider serves."
            )
        fast = self.fast_model or provider.models.get("fast", reasoning)
        prices = {fast: self.fast_price, reasoning: self.reasoning_price}
        keyless = self.model_key_name == "OPENAI_API_KEY" and not self.openai_api_key
        return ModelConfig(
            base_url=self._model_url,
            api_key="" if keyless else self.secret(self.model_key_name.lower()),
            reasoning_model=reasoning,
            fast_model=fast,
            provider=provider,
            reasoning_effort=self.reasoning_effort,
            context_tokens=self.context_tokens,
            concurrency=self.model_concurrency,
            requests_per_minute=self.model_rate,
            deadline=self.model_deadline,
            patience=self.patience,
            prices={name: price for name, price in prices.items() if price},
        )

    def search(self, *, needed: bool = True) -> SearchConfig:
        """Work that does without the web needs no key."""
        return SearchConfig(
            api_key=self.secret("tavily_api_key") if needed or self.has_search else "",
            base_url=self.tavily_api_url,
            requests_per_minute=self.search_rate,
            deadline=self.search_deadline,
            patience=self.patience,
            credit_price=self.credit_price,
        )

    def refuses(self, user: str, channel: str, *, in_dm: bool) -> Literal["user", "channel"] | None:
        """Which list of those who may use the bot lacks them."""
        if self.users and user not in self.users:
            return "user"
        # A list of channels shuts DMs too, except for people who are listed themselves.
        if self.channels and channel not in self.channels and not (self.users and in_dm):
            return "channel"
        return None

    def budget(self) -> Budget:
        return Budget(Cap(self.session_budget, self.session_tokens), Cap(self.daily_budget, self.daily_tokens))

    @property
    def _model_url(self) -> str:
        # OPENAI_API_KEY is often set for other programs, so by itself it does not displace DeepSeek.
        return self.openai_base_url or (DEEPSEEK if self.deepseek_api_key else OPENAI).addresses[0]


class _GivenSettings(Settings):
    @classmethod
    def settings_customise_sources(cls, *_: Any, **sources: Any) -> tuple[PydanticBaseSettingsSource, ...]:
        return (sources["init_settings"],)


def load_settings(given: Mapping[str, str] | None = None) -> Settings:
    """From the environment and `.env`, or else from the `given` variables alone."""
    try:
        values: dict[str, Any] = dict(given or {})
        return Settings() if given is None else _GivenSettings(**values)
    except ValidationError as error:
        # Pydantic's own message would repeat the value, which may be a key.
        problem = error.errors()[0]
        cause = problem["msg"].removeprefix("Value error, ")
        raise SettingError(f"{str(problem['loc'][0]).upper()} is not valid: {cause[0].lower()}{cause[1:]}.") from None
    except UnicodeDecodeError:
        raise SettingError(".env is not UTF-8 text. Save it again as UTF-8.") from None
