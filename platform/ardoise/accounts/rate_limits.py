"""How fast one account may send work. Counted in memory, since it must cost no write.

Each server counts alone, and a restart forgets: this stops a runaway script, and guards no secret.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from ardoise.accounts.guess_limits import Throttled


@dataclass(frozen=True)
class RateLimit:
    """`burst` at once, then `per_second`."""

    name: str
    burst: int
    per_second: float


RUNS = RateLimit("runs", burst=600, per_second=5)
GIT_REQUESTS = RateLimit("git", burst=600, per_second=2)
SUBMISSIONS = RateLimit("submissions", burst=5000, per_second=20)


class RateLimiter:
    """A token bucket for each account and limit."""

    def __init__(self, seconds: Callable[[], float] = time.monotonic) -> None:
        self._seconds = seconds
        self._levels: dict[tuple[RateLimit, int], tuple[float, float]] = {}
        self._lock = threading.Lock()

    def count(self, limit: RateLimit, account_id: int) -> None:
        """Raises `Throttled`."""
        with self._lock:
            now = self._seconds()
            level, then = self._levels.get((limit, account_id), (limit.burst, now))
            level = min(limit.burst, level + (now - then) * limit.per_second)
            if level < 1:
                raise Throttled((1 - level) / limit.per_second)
            self._levels[limit, account_id] = (level - 1, now)
