"""Work spread over the cores. Threads suffice, since the sandbox's children do the heavy part."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Job = TypeVar("Job")
Done = TypeVar("Done")

_LOOKAHEAD = 1000


def in_parallel(work: Callable[[Job], Done], jobs: Iterable[Job]) -> Iterator[Done]:
    """Results in order, each as soon as it is there. Stopping early drops the waiting jobs."""
    # Twice the cores, so that none idles while a thread waits for its child.
    executor = ThreadPoolExecutor(2 * (os.cpu_count() or 1))
    waiting: deque[Future[Done]] = deque()
    try:
        for job in jobs:
            waiting.append(executor.submit(work, job))
            while waiting and (len(waiting) > _LOOKAHEAD or waiting[0].done()):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        executor.shutdown(cancel_futures=True)
