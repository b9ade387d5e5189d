"""Footnote outlives many faults by design, and only logs them. A test fails on any such line that it does not expect.

To expect some: `@pytest.mark.logs("part of a message", ...)`.
"""

import json
import logging
import re

import pytest

PACKAGES = ("bot", "pipeline", "storage")
# People are told of the first. The others are recovery at work, which a slow machine can set off.
_ORDINARY = ("service is down", "left stranded", "Taking over from")


class _Kept(logging.Handler):
    def __init__(self):
        super().__init__(logging.WARNING)
        self.lines = []

    def emit(self, record):
        self.lines.append(self.format(record))


@pytest.fixture(autouse=True)
def no_fault_is_only_logged(request):
    kept, loggers = _Kept(), [logging.getLogger(name) for name in PACKAGES]
    for logger in loggers:
        logger.addHandler(kept)
    yield
    for logger in loggers:
        logger.removeHandler(kept)
    expected = [*_ORDINARY, *(text for mark in request.node.iter_markers("logs") for text in mark.args)]
    if unexpected := [line for line in kept.lines if not any(text in line for text in expected)]:
        pytest.fail("\n".join(["Footnote logged:", *dict.fromkeys(unexpected)]), pytrace=False)


def log_here(output):
    """Holds the log of another process to the same rule."""
    for line in re.findall(r'\{"time": .*"\}$', output, re.MULTILINE):
        try:
            entry = json.loads(line)
        except ValueError:
            continue  # A kill or a full disk cut it short, and the next line ran into it.
        if entry["logger"].startswith(PACKAGES):
            level = logging.getLevelName(entry["level"].upper())
            logging.getLogger(entry["logger"]).log(level, "%s\n%s", entry["message"], entry.get("error", ""))
