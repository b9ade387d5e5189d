"""Which mentions by workflows and other apps are heard."""

import logging
import time
from collections import defaultdict

from bot.settings import Settings

SPARE_MENTIONS = 3
"""How many of an app's mentions are answered in an hour, beyond the sessions that it may start."""
HOUR = 3_600

log = logging.getLogger(__name__)


class OtherApps:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._heard: defaultdict[str, dict[str, float]] = defaultdict(dict)
        self._logged: set[str] = set()

    def hears(self, app: str, channel: str, key: str) -> bool:
        """An app is refused only in the log, since it might answer a refusal with another mention."""
        if app not in self._settings.apps:
            self._log_once(f"A workflow or app mentioned Footnote. To let it ask, add {app} to FOOTNOTE_APPS.")
            return False
        if self._settings.channels and channel not in self._settings.channels:
            self._log_once(f"{app} mentioned Footnote in {channel}, which is not in FOOTNOTE_CHANNELS.")
            return False
        now = time.monotonic()
        heard = self._heard[app] = {key: at for key, at in self._heard[app].items() if at > now - HOUR}
        if key not in heard and len(heard) >= self._settings.sessions_per_hour + SPARE_MENTIONS:
            log.warning("%s is past FOOTNOTE_SESSIONS_PER_HOUR, so its mention %s gets no reply.", app, key)
            return False
        heard.setdefault(key, now)
        return True

    def _log_once(self, line: str) -> None:
        if line not in self._logged:
            self._logged.add(line)
            log.warning(line)
