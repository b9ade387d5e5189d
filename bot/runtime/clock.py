"""The time that watches go by, in one place so that a test can move it."""

import time


def now() -> float:
    return time.time()
