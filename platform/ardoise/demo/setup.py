"""Prepares the demo. Doing so again keeps the work done in it, and draws new passwords."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ardoise.accounts.activation import readable_secret
from ardoise.accounts.passwords import set_password
from ardoise.accounts.people import members_of
from ardoise.accounts.roster.importing import import_people
from ardoise.accounts.roster.listing import Person
from ardoise.catalog.publishing import publish_folder
from ardoise.demo.sample_work import do_sample_work
from ardoise.errors import CannotProceed
from ardoise.models import Role
from ardoise.site import Site
from ardoise.storage.bundled import bundled
from ardoise.storage.data_folder import DEMO_MARK

COURSE_FOLDER = "reduction-de-dimension"
SAMPLE_STUDENTS = 8

_VISITORS = (
    Person(0, "student", "Démo étudiant", groups=("Exemple A",), role=Role.STUDENT),
    Person(0, "teacher", "Démo enseignant", role=Role.TEACHER),
)
_SAMPLES = tuple(
    Person(0, f"exemple-{n}", f"Élève fictif {n}", groups=(f"Exemple {'BA'[n % 2]}",))
    for n in range(1, SAMPLE_STUDENTS + 1)
)


@dataclass(frozen=True)
class WayIn:
    role: Role
    login: str
    password: str


def claim_folder(path: Path) -> None:
    """Only an empty folder can become the demo's."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (path / DEMO_MARK).exists() and any(path.iterdir()):
        raise CannotProceed(
            f"{path} holds other data, and demo accounts never go there. Give --data a new folder."
        )
    (path / DEMO_MARK).touch(mode=0o600)


def set_up(site: Site, progress: Callable[[int, int], None] | None = None) -> tuple[WayIn, ...]:
    folder = bundled("exercises") / COURSE_FOLDER
    course = publish_folder(site, folder, has_consent=True, progress=progress).course
    import_people(site, course.id, _VISITORS + _SAMPLES, has_consent=True)
    with site.database.reading() as session:
        members = {member.account.login: member for member in members_of(session, course.id)}
    do_sample_work(site, course, [members[person.login].account for person in _SAMPLES])
    visitors = [members[person.login] for person in _VISITORS]
    ways_in = [WayIn(each.role, each.account.login, readable_secret()) for each in visitors]
    for visitor, way_in in zip(visitors, ways_in, strict=True):
        set_password(site, visitor.account, way_in.password)
    return tuple(ways_in)
