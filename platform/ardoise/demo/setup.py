"""Prepares the demo. Doing so again keeps the work done in it, and draws new passwords."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from ardoise.accounts.idempotency.codes import draw_code
from ardoise.accounts.passwords import set_password
from ardoise.base.errors import CannotProceed
from ardoise.demo import assessed, copying, course, lab, practice
from ardoise.demo.people import SAMPLES, VISITORS
from ardoise.demo.simulation import Interrupted, Simulation, open_stage
from ardoise.runtime.site import Site
from ardoise.storage.data_folder import DEMO_MARK
from ardoise.storage.models import Role
from ardoise.teaching.classlist.roster.importing import import_people

_LATER_SCENES = (
    assessed.overrides,
    assessed.exam,
    copying.copying,
    practice.first_week,
    practice.later_weeks,
)


@dataclass(frozen=True)
class DemoLogin:
    role: Role
    login: str
    password: str


class _Diary:
    """The file that marks the folder as a demo's: when it first ran, then each step done.

    A step that was cut short is played again, and one that is done never undoes a visitor's work.
    """

    def __init__(self, data: Path) -> None:
        self._file = data / DEMO_MARK

    def first_run(self, now: datetime) -> datetime:
        if not self._lines():
            self._note(now.isoformat())
        return datetime.fromisoformat(self._lines()[0])

    def once(self, step: str, play: Callable[[], object]) -> None:
        """A step that returns False is tried again at the next start."""
        if step not in self._lines() and play() is not False:
            self._note(step)

    def _lines(self) -> list[str]:
        return self._file.read_text(encoding="utf-8").splitlines()

    def _note(self, line: str) -> None:
        with self._file.open("a", encoding="utf-8") as file:
            print(line, file=file)


def claim_folder(path: Path) -> None:
    """Only an empty folder can become the demo's."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (path / DEMO_MARK).exists() and any(path.iterdir()):
        raise CannotProceed(
            f"{path} holds other data, and demo accounts never go there. Give --data a new folder."
        )
    (path / DEMO_MARK).touch(mode=0o600)


def set_up(
    site: Site, data: Path, progress: Callable[[int, int], None] | None = None
) -> tuple[DemoLogin, ...]:
    """Only what a visitor needs to log in and work. `more_work_arriving` adds the rest."""
    diary = _Diary(data)
    today = diary.first_run(site.clock())
    long_ago = replace(site, clock=lambda: today - timedelta(days=45))
    diary.once("course", lambda: course.publish_with_a_wrong_key(long_ago, data, today, progress))
    people = VISITORS + SAMPLES
    diary.once("class", lambda: import_people(site, course.COURSE, people, has_consent=True))
    return tuple(_ways_in(open_stage(site, today, threading.Event())))


@contextmanager
def more_work_arriving(site: Site, data: Path) -> Iterator[threading.Thread]:
    """The sample class works while the server runs, first on what a visitor looks at first."""
    diary, stopping = _Diary(data), threading.Event()

    def play() -> None:
        stage = open_stage(site, diary.first_run(site.clock()), stopping)
        with suppress(Interrupted):
            for name in course.EXTRA_COURSES:
                if not stopping.is_set():
                    diary.once(name, partial(course.add_course, site, data, name))
            diary.once("lab", partial(lab.lab, stage))
            lab.lab_again(stage)
            diary.once("homework", partial(assessed.homework, stage))
            stage.wait_for_grades()
            diary.once("correction", partial(course.correct_the_key, site, data))
            for scene in _LATER_SCENES:
                diary.once(scene.__name__, partial(scene, stage))

    thread = threading.Thread(target=play, name="sample class", daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        stopping.set()
        thread.join()


def _ways_in(stage: Simulation) -> Iterator[DemoLogin]:
    for person in VISITORS:
        # A visitor may have withdrawn one of them.
        if person.role and person.login in stage.accounts:
            password = draw_code()
            set_password(stage.site, stage.accounts[person.login], password)
            yield DemoLogin(person.role, person.login, password)
