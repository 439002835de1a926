"""Starting, reading and dropping a preview. None of this changes a result."""

import hashlib
from dataclasses import dataclass

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from ardoise import access
from ardoise.access import Entry, Seat
from ardoise.accounts.people import Account, members_of
from ardoise.catalog.course import Place
from ardoise.chores import Chore
from ardoise.errors import NotFound
from ardoise.gradebook.cancelling import cancellations
from ardoise.gradebook.inputs import Cancellation
from ardoise.gradebook.records import records_of
from ardoise.models.base import LARGEST_ID
from ardoise.models.regrades import PreviewRow, RegradeRow
from ardoise.regrading.effects import Effect, Options, effect_of
from ardoise.regrading.fates import changes_of
from ardoise.regrading.scope import covered, is_current
from ardoise.site import Site
from ardoise_graders.results import Status


@dataclass(frozen=True)
class Preview:
    id: int
    entry: Entry
    is_current: bool
    """False once the item has been published again: it can then only be started anew."""
    done: int
    total: int
    cancellation: Cancellation | None
    """As things stand."""
    effect: Effect | None
    """None until every answer is graded."""

    @property
    def stamp(self) -> str:
        """Tells, when the form comes back, whether this is still what the teacher saw."""
        seen = (self.entry.place, self.entry.item.version_id, self.cancellation)
        gist = self.effect.gist if self.effect else ""
        return hashlib.sha256(f"{seen!r} {gist}".encode()).hexdigest()[:24]


def start_preview(site: Site, viewer: Account, place: Place) -> int:
    """Against the live version. An item has one preview, so asking twice returns the same."""
    with site.database.writing() as session:
        entry = access.enter_item(site, session, viewer, place)
        access.require_teacher(entry.member)
        regrade = session.scalar(select(RegradeRow).filter_by(**vars(place), confirmed_at=None))
        if regrade and regrade.version_id == entry.item.version_id:
            return regrade.id
        if regrade:
            erase_previews(session, regrade)
        regrade = regrade or RegradeRow(**vars(place))
        regrade.version_id, regrade.started_at = entry.item.version_id, site.clock()
        session.add(regrade)
    site.chores.wake(Chore.REGRADE)
    return regrade.id


def open_preview(
    site: Site, viewer: Account, course_id: str, regrade_id: int, options: Options | None = None
) -> Preview | None:
    """None once it is confirmed. With no options, a cancelled question stays as it is."""
    with site.database.reading() as session:
        seat, regrade = find_regrade(site, session, viewer, course_id, regrade_id)
        return None if regrade.confirmed_at else preview_of(site, session, seat, regrade, options)


def retry_faults(site: Site, viewer: Account, course_id: str, regrade_id: int) -> None:
    with site.database.writing() as session:
        find_regrade(site, session, viewer, course_id, regrade_id)
        session.execute(delete(PreviewRow).filter_by(regrade_id=regrade_id, status=Status.ERROR))
    site.chores.wake(Chore.REGRADE)


def drop_preview(site: Site, viewer: Account, course_id: str, regrade_id: int) -> bool:
    """False if it has been confirmed meanwhile."""
    with site.database.writing() as session:
        _, regrade = find_regrade(site, session, viewer, course_id, regrade_id)
        if regrade.confirmed_at:
            return False
        erase_previews(session, regrade)
        session.delete(regrade)
        return True


def find_regrade(
    site: Site, session: Session, viewer: Account, course_id: str, regrade_id: int
) -> tuple[Seat, RegradeRow]:
    seat = access.enter_course(site, session, viewer, course_id)
    access.require_teacher(seat.member)
    regrade = session.get(RegradeRow, regrade_id) if 0 < regrade_id <= LARGEST_ID else None
    if regrade is None or regrade.course_id != seat.course.id:
        raise NotFound
    return seat, regrade


def preview_of(
    site: Site, session: Session, seat: Seat, regrade: RegradeRow, options: Options | None
) -> Preview:
    assignment = seat.course.assignment(regrade.assignment_id)
    if assignment is None or regrade.item_id not in assignment.items:
        raise NotFound
    entry, is_live = seat.at(assignment, regrade.item_id), is_current(seat.course, regrade)
    counts = covered(regrade).with_only_columns(func.count(PreviewRow.status), func.count())
    done, total = session.execute(counts).one()
    how = cancellations(session, seat.course.id).get((assignment.id, regrade.item_id))
    options = options or Options(nobody_loses=how is Cancellation.FULL_MARKS, cancels=bool(how))
    effect = _effect(site, session, entry, regrade, options) if is_live and done == total else None
    return Preview(regrade.id, entry, is_live, done, total, how, effect)


def erase_previews(session: Session, regrade: RegradeRow) -> None:
    session.execute(delete(PreviewRow).filter_by(regrade_id=regrade.id))


def _effect(
    site: Site, session: Session, entry: Entry, regrade: RegradeRow, options: Options
) -> Effect:
    members = members_of(session, entry.course.id, with_withdrawn=True)
    students = [member for member in members if not member.is_staff]
    records = records_of(session, entry.course, students, assignment_id=entry.assignment.id)
    return effect_of(entry, records.values(), changes_of(session, site.library, regrade), options)
