"""A rate limit, as a sliding window."""

import time
from collections import deque


class Window:
    def __init__(self) -> None:
        self._admitted: deque[float] = deque()

    def admit(self, limit: int, seconds: float) -> float:
        """Count a call and return 0 or, with `limit` calls in the last `seconds`, return how long it must wait."""
        now = time.monotonic()
        while self._admitted and self._admitted[0] <= now - seconds:
            self._admitted.popleft()
        if len(self._admitted) >= limit:
            return self._admitted[0] + seconds - now if self._admitted else seconds
        self._admitted.append(now)
        return 0
