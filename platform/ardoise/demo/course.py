"""The demo's courses: copies of the bundled ones. One gets a homework and an exam, dated now."""

import logging
import shutil
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from string import Template

from ardoise.base.errors import CannotProceed
from ardoise.demo.people import VISITORS
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.site import Site
from ardoise.storage.bundled import bundled
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise_graders.base.problems import BrokenFiles

logger = logging.getLogger(__name__)

COURSE = "reduction-de-dimension"
HOMEWORK, EXAM = "devoir-1", "controle-1"
ACCESS_CODE = "axe-42"

MISKEYED = "dm-variance"
"""It is first published with the variance over n − 1 for a key, as a teacher might."""
RIGHT_KEY, WRONG_KEY = "5", "6.67"

EXTRA_COURSES = (
    "first-steps-in-python",
    "first-steps-in-python-tables",
    "premiers-pas-en-c",
    "premiers-pas-en-sql",
)
"""Folders of `exercises`, shown as they are and with no sample class."""

_HERE = Path(__file__).parent


def publish_with_a_wrong_key(
    site: Site, data: Path, now: datetime, progress: Callable[[int, int], None] | None
) -> None:
    today = now.date()
    folder = _copy(bundled("exercises") / COURSE, data / COURSE)
    _copy(_HERE / "graded", folder / "demo")
    added = Template((_HERE / "assignments.yaml").read_text(encoding="utf-8")).substitute(
        ten_days_ago=today - timedelta(days=10),
        three_days_ago=today - timedelta(days=3),
        in_two_weeks=today + timedelta(days=14),
        access_code=ACCESS_CODE,
    )
    with (folder / "course.yaml").open("a", encoding="utf-8") as outline:
        outline.write(added)
    _set_key(folder, WRONG_KEY)
    publish_folder(site, folder, has_consent=True, progress=progress)


def correct_the_key(site: Site, data: Path) -> None:
    """The regrade is left for the visitor."""
    _set_key(data / COURSE, RIGHT_KEY)
    publish_folder(site, data / COURSE, has_consent=True)


def add_course(site: Site, data: Path, name: str) -> bool:
    """False if this machine lacks what the course needs, such as a package."""
    folder = _copy(bundled("exercises") / name, data / name)
    try:
        publish_folder(site, folder, course_id=name, has_consent=True)
    except (BrokenFiles, CannotProceed) as error:
        logger.warning("The demo leaves out the course %s. %s", name, error)
        return False
    import_people(site, name, VISITORS, has_consent=True)
    return True


def _copy(source: Path, folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    return shutil.copytree(source, folder, ignore=shutil.ignore_patterns("__pycache__"))


def _set_key(folder: Path, key: str) -> None:
    text = (_HERE / "graded" / f"{MISKEYED}.md").read_text(encoding="utf-8")
    keyed = text.replace(f"\nanswer: {RIGHT_KEY}\n", f"\nanswer: {key}\n")
    (folder / "demo" / f"{MISKEYED}.md").write_text(keyed, encoding="utf-8")
