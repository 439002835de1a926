"""How fast one account may send work. Counted in memory, since it must cost no write.

Each server counts alone, and a restart forgets: this stops a runaway script, and guards no secret.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from ardoise.accounts.guess_limits import Throttled


@dataclass(frozen=True)
class Pace:
    """`burst` at once, then `per_second`."""

    name: str
    burst: int
    per_second: float


RUNS = Pace("runs", burst=600, per_second=5)
SUBMISSIONS = Pace("submissions", burst=5000, per_second=20)


class Pacer:
    """A token bucket for each account and pace."""

    def __init__(self, seconds: Callable[[], float] = time.monotonic) -> None:
        self._seconds = seconds
        self._levels: dict[tuple[Pace, int], tuple[float, float]] = {}
        self._lock = threading.Lock()

    def count(self, pace: Pace, account_id: int) -> None:
        """Raises `Throttled`."""
        with self._lock:
            now = self._seconds()
            level, then = self._levels.get((pace, account_id), (pace.burst, now))
            level = min(pace.burst, level + (now - then) * pace.per_second)
            if level < 1:
                raise Throttled((1 - level) / pace.per_second)
            self._levels[pace, account_id] = (level - 1, now)
