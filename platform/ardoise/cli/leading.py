"""One of a server's processes does what must be done once. If it dies, another takes over."""

import logging
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from ardoise.base.process_group import GroupLock, ProcessGroup

logger = logging.getLogger(__name__)

_LOOK_AGAIN_SECONDS = 0.2


@contextmanager
def leading_in_turn(group: ProcessGroup, lead: Callable[[ExitStack], None]) -> Iterator[None]:
    """`lead` starts that work. The lock is kept until the process ends, and so all its work."""
    stopping = threading.Event()

    def take_over(duties: ExitStack) -> None:
        while not stopping.wait(_LOOK_AGAIN_SECONDS):
            if group.try_acquire(GroupLock.LEADER):
                logger.info("This process takes over the background work")
                try:
                    lead(duties)
                except Exception:
                    # It holds the lock, so while it lived no process would collect an exam.
                    logger.exception("This process cannot lead, and makes way for a new one")
                    os.kill(os.getpid(), signal.SIGTERM)
                return

    with ExitStack() as duties:
        if group.try_acquire(GroupLock.LEADER):
            lead(duties)
            yield
            return
        waiting = threading.Thread(target=take_over, args=[duties], name="deputy", daemon=True)
        waiting.start()
        try:
            yield
        finally:
            stopping.set()
            waiting.join()
