"""More minutes for one student, or for the room."""

from datetime import datetime, timedelta

from sqlalchemy import select

from ardoise.accounts.people import Account
from ardoise.base.wording import Declined, say
from ardoise.coursework.exams.supervision import Examinee, ExamStatus, candidate
from ardoise.policy.staff_scope import StaffScope, enter_staff_scope
from ardoise.runtime.site import Site
from ardoise.storage.models.deadlines import AddedTimeRow, SittingRow
from ardoise_graders.items.course import Assignment

MAX_MINUTES = 600
STILL_IN_THE_ROOM = timedelta(minutes=15)
"""For how long after their end a student still gets time added for the room."""
DOUBLE_CLICK = timedelta(seconds=2)


def add_time(
    site: Site, viewer: Account, course_id: str, exam_id: str, minutes: int, who: int | str = ""
) -> int:
    """`who` is an account id, a group's name, or nothing for the room. Returns how many got it.

    A student whose exam is over goes back to it, and their drafts are collected again.
    """
    if not 0 < minutes <= MAX_MINUTES:
        raise Declined(say("Give a whole number of minutes, from 1 to {limit}.", limit=MAX_MINUTES))
    with site.database.writing() as session:
        room = enter_staff_scope(site, session, viewer, course_id)
        now, chosen = room.context.now, _chosen(room, room.context.exam(exam_id), who)
        fresh = {each.student.account.id for each in chosen if not _just_got(each, minutes, now)}
        sittings = select(SittingRow).filter_by(course_id=course_id, assignment_id=exam_id)
        for sitting in session.scalars(sittings.order_by(SittingRow.id)).all():
            if sitting.account_id in fresh:
                sitting.collected_at = None
                row = AddedTimeRow(sitting_id=sitting.id, minutes=minutes, granted_by=viewer.id)
                row.granted_at = now
                session.add(row)
    return len(chosen)


def _chosen(room: StaffScope, exam: Assignment, who: int | str) -> list[Examinee]:
    if isinstance(who, int):
        one = candidate(room, exam, room.student(who))
        if not one.takes_added_time:
            raise Declined(
                say("Time can be added only to a clock that has started, before marks are shown.")
            )
        return [one]
    everyone = (candidate(room, exam, each) for each in (room.group(who) if who else room.students))
    present = [each for each in everyone if _is_in_the_room(each, room.context.now)]
    if not present:
        raise Declined(say("No clock is running, so no time was added."))
    return present


def _is_in_the_room(one: Examinee, now: datetime) -> bool:
    if not (one.takes_added_time and one.ends_at) or one.presence is ExamStatus.HANDED_IN:
        return False
    return now - one.ends_at <= STILL_IN_THE_ROOM


def _just_got(one: Examinee, minutes: int, now: datetime) -> bool:
    return any(
        added.length == timedelta(minutes=minutes) and now - added.granted_at < DOUBLE_CLICK
        for added in (one.sitting.added_times if one.sitting else ())
    )
