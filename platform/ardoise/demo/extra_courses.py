"""The other bundled courses that the demo shows, as they are and with no sample class."""

import logging
import shutil
from pathlib import Path

from ardoise.base.errors import CannotProceed
from ardoise.demo.people import VISITORS
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.site import Site
from ardoise.storage.bundled import bundled
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise_graders.base.problems import BrokenFiles

logger = logging.getLogger(__name__)

EXTRA_COURSES = (
    "first-steps-in-python",
    "first-steps-in-python-tables",
    "premiers-pas-en-c",
    "premiers-pas-en-sql",
)
"""Folders of `exercises`."""


def add_course(site: Site, data: Path, name: str) -> bool:
    """False if this machine lacks what the course needs, such as a package."""
    folder = data / name
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(
        bundled("exercises") / name, folder, ignore=shutil.ignore_patterns("__pycache__")
    )
    try:
        publish_folder(site, folder, course_id=name, has_consent=True)
    except (BrokenFiles, CannotProceed) as error:
        logger.warning("The demo leaves out the course %s. %s", name, error)
        return False
    import_people(site, name, VISITORS, has_consent=True)
    return True
