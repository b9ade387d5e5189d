"""Logs: a JSON object a line, with the session's id, and never a key."""

import json
import logging
from contextvars import ContextVar
from datetime import UTC, datetime
from urllib.parse import urlsplit

import stamina

from bot.settings import Settings

SESSION: ContextVar[str | None] = ContextVar("session", default=None)


class JsonLines(logging.Formatter):
    def __init__(self, secrets: list[str]) -> None:
        super().__init__()
        passwords = [urlsplit(secret).password for secret in secrets if secret.startswith("postgresql://")]
        self._secrets = [*secrets, *filter(None, passwords)]

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "session": SESSION.get(),
            "message": self._hide(record.getMessage()),
            "error": self._hide(self.formatException(record.exc_info)) if record.exc_info else None,
        }
        return json.dumps({name: value for name, value in entry.items() if value}, ensure_ascii=False)

    def _hide(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return text


def configure_logs(settings: Settings, level: str | None = None) -> None:
    """The level applies to Footnote's own loggers. Below warnings, the SDKs would log whole requests."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines(settings.secrets()))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("dbos").handlers = [handler]
    for package in ("bot", "storage", "pipeline"):
        logging.getLogger(package).setLevel((level or settings.log_level).upper())
    stamina.instrumentation.set_on_retry_hooks([_log_retry])


def _log_retry(details: stamina.instrumentation.RetryDetails) -> None:
    # Code that asks for a retry itself has logged its own reason.
    if not isinstance(details.caused_by, stamina.exceptions.TryAgain):
        logging.getLogger(__name__).info("Trying again in %.1f s after %.200r", details.wait_for, details.caused_by)
