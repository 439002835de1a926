"""Starting, reading and dropping a preview. None of this changes a result."""

import hashlib
from dataclasses import dataclass

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, students_in
from ardoise.base.errors import NotFound
from ardoise.policy import access
from ardoise.policy.access import CourseContext, ItemContext
from ardoise.policy.courses import teachers_context
from ardoise.policy.marks.cancellations import cancellations
from ardoise.policy.marks.inputs import Cancellation
from ardoise.policy.marks.records import records_of
from ardoise.runtime.background_tasks import Task
from ardoise.runtime.course import ItemRef
from ardoise.runtime.site import Site
from ardoise.storage.models.regrades import PreviewRow, RegradeRow
from ardoise.teaching.regrading.effects import Options, RegradeEffect, effect_of
from ardoise.teaching.regrading.outcomes import changes_of
from ardoise.teaching.regrading.scope import covered, is_current
from ardoise_graders.base.results import Status


@dataclass(frozen=True)
class RegradePreview:
    id: int
    entry: ItemContext
    is_current: bool
    """False once the item has been published again: it can then only be started anew."""
    done: int
    total: int
    cancellation: Cancellation | None
    """As things stand."""
    effect: RegradeEffect | None
    """None until every answer is graded."""

    @property
    def stamp(self) -> str:
        """Detects, when the form comes back, any change since the teacher saw it."""
        seen = (self.entry.place, self.entry.item.version_id, self.cancellation)
        gist = self.effect.gist if self.effect else ""
        return hashlib.sha256(f"{seen!r} {gist}".encode()).hexdigest()[:24]


def start_preview(site: Site, viewer: Account, place: ItemRef) -> int:
    """Against the live version. An item has one preview, so asking twice returns the same."""
    with site.database.writing() as session:
        entry = access.enter_item(site, session, viewer, place)
        access.require_teacher(entry.member)
        regrade = session.scalar(select(RegradeRow).filter_by(**vars(place), confirmed_at=None))
        if not regrade or regrade.version_id != entry.item.version_id:
            if regrade:
                erase_previews(session, regrade)
            regrade = regrade or RegradeRow(**vars(place))
            regrade.version_id, regrade.started_at = entry.item.version_id, site.clock()
        regrade.is_graded = False
        session.add(regrade)
    site.tasks.wake(Task.REGRADE)
    return regrade.id


def open_preview(
    site: Site, viewer: Account, course_id: str, regrade_id: int, options: Options | None = None
) -> RegradePreview | None:
    """None once it is confirmed. With no options, a cancelled question stays as it is."""
    with site.database.reading() as session:
        context, regrade = find_regrade(site, session, viewer, course_id, regrade_id)
        if regrade.confirmed_at:
            return None
        preview = preview_of(site, session, context, regrade, options)
    # An answer can come within its scope later, as when its author becomes a student.
    if regrade.is_graded and preview.is_current and preview.done < preview.total:
        with site.database.writing() as session:
            session.execute(update(RegradeRow).filter_by(id=regrade_id).values(is_graded=False))
        site.tasks.wake(Task.REGRADE)
    return preview


def retry_faults(site: Site, viewer: Account, course_id: str, regrade_id: int) -> None:
    with site.database.writing() as session:
        _, regrade = find_regrade(site, session, viewer, course_id, regrade_id)
        regrade.is_graded = False
        session.execute(delete(PreviewRow).filter_by(regrade_id=regrade_id, status=Status.ERROR))
    site.tasks.wake(Task.REGRADE)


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
) -> tuple[CourseContext, RegradeRow]:
    context = teachers_context(site, session, viewer, course_id)
    regrade = session.get(RegradeRow, regrade_id)
    if regrade is None or regrade.course_id != context.course.id:
        raise NotFound
    return context, regrade


def preview_of(
    site: Site,
    session: Session,
    context: CourseContext,
    regrade: RegradeRow,
    options: Options | None,
) -> RegradePreview:
    assignment = context.course.assignment(regrade.assignment_id)
    if assignment is None or regrade.item_id not in assignment.items:
        raise NotFound
    entry, is_live = context.at(assignment, regrade.item_id), is_current(context.course, regrade)
    counts = covered(regrade).with_only_columns(func.count(PreviewRow.status), func.count())
    done, total = session.execute(counts).one()
    how = cancellations(session, context.course.id).get((assignment.id, regrade.item_id))
    options = options or Options(nobody_loses=how is Cancellation.FULL_MARKS, cancels=bool(how))
    effect = _effect(site, session, entry, regrade, options) if is_live and done == total else None
    return RegradePreview(regrade.id, entry, is_live, done, total, how, effect)


def erase_previews(session: Session, regrade: RegradeRow) -> None:
    session.execute(delete(PreviewRow).filter_by(regrade_id=regrade.id))


def _effect(
    site: Site, session: Session, entry: ItemContext, regrade: RegradeRow, options: Options
) -> RegradeEffect:
    students = students_in(session, entry.course.id, with_withdrawn=True)
    records = records_of(session, entry.course, students, assignment_id=entry.assignment.id)
    return effect_of(
        entry, records.values(), changes_of(session, site.course_cache, regrade), options
    )
