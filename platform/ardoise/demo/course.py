"""The demo's course: a copy of the bundled one, with a homework and an exam dated from today."""

import shutil
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from string import Template

from ardoise.publishing.publish import publish_folder
from ardoise.runtime.site import Site
from ardoise.storage.bundled import bundled

COURSE = "reduction-de-dimension"
HOMEWORK, EXAM = "devoir-1", "controle-1"
ACCESS_CODE = "axe-42"

MISKEYED = "dm-variance"
"""It is first published with the variance over n − 1 for a key, as a teacher might."""
RIGHT_KEY, WRONG_KEY = "5", "6.67"

_HERE = Path(__file__).parent


def publish_with_a_wrong_key(
    site: Site, data: Path, now: datetime, progress: Callable[[int, int], None] | None
) -> None:
    today = now.date()
    source, folder = bundled("exercises") / COURSE, data / COURSE
    shutil.rmtree(folder, ignore_errors=True)
    for origin, copy in ((source, folder), (_HERE / "graded", folder / "demo")):
        shutil.copytree(origin, copy, ignore=shutil.ignore_patterns("__pycache__"))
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


def _set_key(folder: Path, key: str) -> None:
    text = (_HERE / "graded" / f"{MISKEYED}.md").read_text(encoding="utf-8")
    keyed = text.replace(f"\nanswer: {RIGHT_KEY}\n", f"\nanswer: {key}\n")
    (folder / "demo" / f"{MISKEYED}.md").write_text(keyed, encoding="utf-8")
