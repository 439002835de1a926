"""Background work other than grading. What is left to do follows from stored facts."""

import logging
import threading
from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import Any

from ardoise.base import logs
from ardoise.base.errors import StorageUnavailable
from ardoise.base.process_group import ProcessGroup
from ardoise.runtime.grading.grader import Grader

logger = logging.getLogger(__name__)

PAUSE_SECONDS = 5
GIVE_WAY_SECONDS = 1
"""How long each step of a regrade waits for live grading."""

Step = Callable[[], bool]


class Task(Enum):
    """Each runs in steps. A step does a little of what is due, may be cut short or
    repeated at no harm, and returns whether more is due at once."""

    COLLECT_EXAMS = auto()
    COMPARE_CODE = auto()
    REFRESH_MARKS = auto()
    REGRADE = auto()
    SEND_MARKS = auto()


class BackgroundTasks:
    """One thread for each, which looks for work at start, on a timer, and when woken."""

    are_jobs = False
    """If so, every process starts them. Otherwise only one may."""

    def __init__(self, grader: Grader, group: ProcessGroup | None = None) -> None:
        self._grader, self._group = grader, group
        self._alarms = {task: threading.Event() for task in Task}
        self._threads: list[threading.Thread] = []
        self.is_closing = False
        """A step that waits for long must then give up."""
        self.memory: dict[Task, dict[str, Any]] = {task: {} for task in Task}
        """For a step to spare itself work. It is this process's alone, and may be lost."""

    def start(self, steps: Mapping[Task, Step]) -> None:
        for task, step in steps.items():
            thread = threading.Thread(
                target=self._repeat, args=(task, step), name=task.name, daemon=True
            )
            thread.start()
            self._threads.append(thread)
        if self._group:
            threading.Thread(target=self._relay, args=[self._group], daemon=True).start()

    def wake(self, task: Task) -> None:
        """Call it after the commit. It only avoids waiting for the timer."""
        if self._group:
            self._group.tell_leader(task.value)
        else:
            self._alarms[task].set()

    def close(self) -> None:
        self.is_closing = True
        for alarm in self._alarms.values():
            alarm.set()
        for thread in self._threads:
            thread.join()

    def _relay(self, group: ProcessGroup) -> None:
        while not self.is_closing:
            for value in set(group.messages()):
                self._alarms[Task(value)].set()

    def _repeat(self, task: Task, step: Step) -> None:
        alarm = self._alarms[task]
        while not self.is_closing:
            if not self._step(task, step) and alarm.wait(PAUSE_SECONDS):
                alarm.clear()

    def _step(self, task: Task, step: Step) -> bool:
        if task is Task.REGRADE:
            self._grader.wait_until_idle(GIVE_WAY_SECONDS)
        with logs.about(task.name.lower()):
            try:
                return step()
            except StorageUnavailable as error:
                logger.error("It waits for the database: %s", error)
            except Exception:
                logger.exception("It failed, and will be tried again")
        return False
