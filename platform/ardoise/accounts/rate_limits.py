"""How fast one account may send work. Counted in memory, since it must cost no write.

Each server counts alone, and a restart forgets: this stops a runaway script, and guards no secret.
"""

import threading
import time
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass

from ardoise.accounts.guess_limits import Throttled
from ardoise.base.process_group import GroupLock, ProcessGroup, shared_floats


@dataclass(frozen=True)
class RateLimit:
    """`burst` at once, then `per_second`."""

    name: str
    burst: int
    per_second: float


RUNS = RateLimit("runs", burst=600, per_second=5)
GIT_REQUESTS = RateLimit("git", burst=600, per_second=2)
SUBMISSIONS = RateLimit("submissions", burst=5000, per_second=20)

_ACCOUNTS = 2**20
"""Past this many, some share a bucket."""


class RateLimiter:
    """A token bucket for each account and limit, shared with the processes forked later."""

    def __init__(
        self,
        seconds: Callable[[], float] = time.monotonic,
        limits: Iterable[RateLimit] = (RUNS, GIT_REQUESTS, SUBMISSIONS),
        group: ProcessGroup | None = None,
    ) -> None:
        self._seconds, self._group = seconds, group
        self._full_at = {limit.name: shared_floats(_ACCOUNTS) for limit in limits}
        self._lock = threading.Lock()

    def count(self, limit: RateLimit, account_id: int) -> None:
        """Raises `Throttled`."""
        full_at, index = self._full_at[limit.name], account_id % _ACCOUNTS
        others = self._group.holding(GroupLock.RATE_LIMITS) if self._group else nullcontext()
        with self._lock, others:
            # In tokens rather than seconds, so that whole ones add up exactly.
            now = self._seconds() * limit.per_second
            spent = max(0, full_at[index] - now) + 1
            if spent > limit.burst:
                raise Throttled((spent - limit.burst) / limit.per_second)
            full_at[index] = now + spent
