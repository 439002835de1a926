"""Later dates for a student or a group: granting, revoking and listing them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, Member, normal_text
from ardoise.base.errors import NotFound
from ardoise.base.wording import Declined, say
from ardoise.policy.rules import days_after, last_instant
from ardoise.policy.running_clocks import keeping_clocks
from ardoise.policy.staff_scope import StaffScope, enter_staff_scope, names_of
from ardoise.policy.terms import Extension, Terms
from ardoise.runtime.site import Site
from ardoise.storage.models.deadlines import ExtensionRow
from ardoise_graders.items.course import Assignment

MAX_DAYS = 366
MAX_REASON_LENGTH = 500


@dataclass(frozen=True)
class ExtensionRequest:
    who: int | str
    """A student's account id, or a group's name."""
    to: datetime | int
    """The new due time, or a number of days after the usual one."""
    reason: str = ""


@dataclass(frozen=True)
class Granted:
    id: int
    student: Member | None
    extension: Extension
    reason: str
    granted_by: str
    granted_at: datetime
    revoked_by: str
    revoked_at: datetime | None
    is_from_a_move: bool
    """Then `reason` names the groups that the student left."""
    is_overtaken: bool
    """The usual dates are now as late, so it gives nothing."""


def grant_extension(
    site: Site, viewer: Account, course_id: str, assignment_id: str, wish: ExtensionRequest
) -> None:
    """Raises `Declined`; `NotFound` for a student or group that is not the viewer's."""
    reason = normal_text(wish.reason)
    if len(reason) > MAX_REASON_LENGTH:
        raise Declined(say("Shorten the reason to {limit} characters.", limit=MAX_REASON_LENGTH))
    with site.database.writing() as session:
        room = enter_staff_scope(site, session, viewer, course_id)
        extension = _extension(room, room.context.published(assignment_id), wish)
        row = ExtensionRow(
            course_id=course_id,
            assignment_id=assignment_id,
            account_id=extension.account_id,
            group_name=extension.group,
            due=extension.due,
            closes=extension.closes,
            reason=reason,
            granted_by=viewer.id,
            granted_at=room.context.now,
        )
        with keeping_clocks(session, room.context.course, room.context.now):
            session.add(row)


def revoke_extension(site: Site, viewer: Account, course_id: str, extension_id: int) -> None:
    """Answers received meanwhile stay, and may now be late. A running clock is kept."""
    with site.database.writing() as session:
        room = enter_staff_scope(site, session, viewer, course_id)
        row = session.get(ExtensionRow, extension_id)
        if row is None or row.course_id != course_id or not _within_reach(room, [row]):
            raise NotFound
        if row.revoked_at is None:
            with keeping_clocks(session, room.context.course, room.context.now):
                row.revoked_by, row.revoked_at = viewer.id, room.context.now


def extensions_of(session: Session, room: StaffScope, assignment: Assignment) -> list[Granted]:
    """Newest first, the revoked included."""
    query = select(ExtensionRow).filter_by(
        course_id=room.context.course.id, assignment_id=assignment.id
    )
    rows = _within_reach(room, session.scalars(query.order_by(ExtensionRow.id.desc())).all())
    names = names_of(session, (each for row in rows for each in (row.granted_by, row.revoked_by)))
    students = {student.account.id: student for student in room.students}
    return [
        Granted(
            id=row.id,
            student=students[row.account_id] if row.account_id else None,
            extension=(extension := Extension(row.account_id, row.group_name, row.due, row.closes)),
            reason=row.reason,
            granted_by=names[row.granted_by],
            granted_at=row.granted_at,
            revoked_by=names[row.revoked_by] if row.revoked_by else "",
            revoked_at=row.revoked_at,
            is_from_a_move=row.granted_by == row.account_id,
            is_overtaken=is_overtaken(room.terms, extension, assignment, room.students),
        )
        for row in rows
    ]


def is_overtaken(
    terms: Terms, extension: Extension, assignment: Assignment, students: Iterable[Member]
) -> bool:
    """Whether it gives no time to any of those whom it covers."""
    groups = {each.groups for each in students if extension.covers(each)}
    groups = groups or {(extension.group or "",)}
    return not any(terms.gives_time(extension, assignment, each) for each in groups)


def _within_reach(room: StaffScope, rows: Sequence[ExtensionRow]) -> list[ExtensionRow]:
    """A teacher reaches a group that has been emptied too, since it still holds solutions back."""
    students, groups = {student.account.id for student in room.students}, room.groups
    return [
        row
        for row in rows
        if row.account_id in students
        or (row.group_name is not None and (room.is_teacher or row.group_name in groups))
    ]


def _extension(room: StaffScope, assignment: Assignment, wish: ExtensionRequest) -> Extension:
    if isinstance(wish.who, str):
        account_id, group, students = None, wish.who, room.group(wish.who)
    else:
        account_id, group, students = wish.who, None, [room.student(wish.who)]
    due, closes = _usual_dates(room, assignment, students)
    wanted = Extension(account_id, group, *_new_dates(due, closes, wish.to, assignment))
    if wanted in room.terms.extensions.get(assignment.id, ()):
        raise Declined(say("This extension has already been granted."))
    return wanted


def _usual_dates(
    room: StaffScope, assignment: Assignment, students: Sequence[Member]
) -> tuple[datetime, datetime]:
    """With no grant of any kind: the latest that any of these students has."""
    plain = replace(room.terms, extensions={}, extra_times={}, sittings={})
    usual = [plain.rules_for(student, assignment) for student in students]
    dates = [(rules.due or rules.closes, rules.closes) for rules in usual if rules.closes]
    if not dates:
        raise Declined(say("There is no deadline to extend. Set one in course.yaml."))
    return max(dates)


def _new_dates(
    due: datetime, closes: datetime, to: datetime | int, assignment: Assignment
) -> tuple[datetime, datetime]:
    """Days move the closing time too. A date moves it only if it would come sooner."""
    if isinstance(to, int):
        if not 0 < to <= MAX_DAYS:
            raise Declined(say("Give a whole number of days, from 1 to {limit}.", limit=MAX_DAYS))
        zone = assignment.rules.zone
        return days_after(due, to, zone), days_after(closes, to, zone)
    if to <= last_instant(assignment.rules, due):
        raise Declined(say("Choose a date after the usual deadline."))
    if to - due > timedelta(days=MAX_DAYS):
        raise Declined(say("An extension lasts {limit} days at most.", limit=MAX_DAYS))
    return to, max(to, closes)
