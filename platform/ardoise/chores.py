"""Background work other than grading. What is left to do follows from stored facts."""

import logging
import threading
from collections.abc import Callable
from enum import StrEnum
from pkgutil import resolve_name

from ardoise import logs
from ardoise.outage.errors import StorageUnavailable
from ardoise.submissions.grader import Grader

logger = logging.getLogger(__name__)

PAUSE_SECONDS = 5
GIVE_WAY_SECONDS = 1
"""How long each step of a regrade waits for live grading. In a rush, it crawls."""

Step = Callable[[object], bool]


class Chore(StrEnum):
    """Each names a function of the site. It does a little of what is due, may be cut short or
    repeated at no harm, and returns whether more is due at once."""

    COLLECT_EXAMS = "ardoise.exams.bell:collect_exams"
    REFRESH_MARKS = "ardoise.gradebook.cache:keep_warm"
    REGRADE = "ardoise.regrading.running:advance_regrades"
    SEND_MARKS = "ardoise.lms.sending:send_marks"


class Chores:
    """One thread for each, which looks for work at start, on a timer, and when woken."""

    def __init__(self, grader: Grader) -> None:
        self._grader = grader
        self._alarms = {chore: threading.Event() for chore in Chore}
        self._threads: list[threading.Thread] = []
        self._closing = False

    def start(self, site: object) -> None:
        for chore in Chore:
            step = resolve_name(chore.value)
            thread = threading.Thread(
                target=self._repeat, args=(chore, step, site), name=chore.name, daemon=True
            )
            thread.start()
            self._threads.append(thread)

    def wake(self, chore: Chore) -> None:
        """Call it after the commit. It only spares a wait for the timer."""
        self._alarms[chore].set()

    def close(self) -> None:
        self._closing = True
        for alarm in self._alarms.values():
            alarm.set()
        for thread in self._threads:
            thread.join()

    def _repeat(self, chore: Chore, step: Step, site: object) -> None:
        alarm = self._alarms[chore]
        while not self._closing:
            if not self._step(chore, step, site) and alarm.wait(PAUSE_SECONDS):
                alarm.clear()

    def _step(self, chore: Chore, step: Step, site: object) -> bool:
        if chore is Chore.REGRADE:
            self._grader.wait_until_idle(GIVE_WAY_SECONDS)
        with logs.about(chore.name.lower()):
            try:
                return step(site)
            except StorageUnavailable as error:
                logger.error("It waits for the database: %s", error)
            except Exception:
                logger.exception("It failed, and will be tried again")
        return False
