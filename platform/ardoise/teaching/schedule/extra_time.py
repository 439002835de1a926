"""A student's allowance of extra time, set once for every exam of a course."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, Member
from ardoise.base.wording import Declined, say
from ardoise.policy.running_clocks import keeping_clocks
from ardoise.policy.staff_scope import StaffScope, enter_staff_scope, names_of
from ardoise.policy.terms_loader import extra_times
from ardoise.runtime.site import Site
from ardoise.storage.models.deadlines import ExtraTimeRow
from ardoise_graders.base.decimals import read_decimal

LARGEST_SHARE = 2

# NFKC spells "⅓" with a fraction slash. A bare "1.5" is refused: is it 50 % more, or 150 %?
_SHARE = re.compile(
    r"\+?(?:(?P<ratio>\d{1,3}[/\N{FRACTION SLASH}][1-9]\d{0,2})"
    r"|(?P<percent>\d{1,3}(?:[.,]\d{1,2})?)%|0)",
    re.ASCII,
)


@dataclass(frozen=True)
class Allowance:
    student: Member
    share: Fraction
    """Zero where it was taken away."""
    granted_by: str
    granted_at: datetime
    is_current: bool


def read_share(typed: str) -> Fraction:
    """`1/3`, `25 %`, or `0` for none. Raises `Declined`."""
    written = _SHARE.fullmatch("".join(unicodedata.normalize("NFKC", typed).split()))
    if written is None:
        raise Declined(say("Write the extra time as a fraction or a percentage: 1/3, or 25%."))
    if written["percent"]:
        return Fraction(read_decimal(written["percent"])) / 100
    return Fraction((written["ratio"] or "0").replace("\N{FRACTION SLASH}", "/"))


def set_extra_time(
    site: Site, viewer: Account, course_id: str, account_id: int, share: Fraction
) -> None:
    """It applies at once, even during an exam, unless it would end that exam immediately."""
    if not 0 <= share <= LARGEST_SHARE:
        raise Declined(say("Extra time is at most twice the length of an exam."))
    with site.database.writing() as session:
        room = enter_staff_scope(site, session, viewer, course_id)
        room.student(account_id)
        if extra_times(session, course_id).get(account_id, 0) != share:
            row = ExtraTimeRow(course_id=course_id, account_id=account_id, share=str(share))
            row.granted_by, row.granted_at = viewer.id, room.context.now
            with keeping_clocks(session, room.context.course, room.context.now, may_shorten=True):
                session.add(row)


def allowances_of(session: Session, room: StaffScope) -> list[Allowance]:
    """Every change, newest first."""
    students = {student.account.id: student for student in room.students}
    query = (
        select(ExtraTimeRow).filter_by(course_id=room.context.course.id).order_by(ExtraTimeRow.id)
    )
    rows = [row for row in session.scalars(query) if row.account_id in students]
    latest = {row.account_id: row for row in rows}
    names = names_of(session, (row.granted_by for row in rows))
    return [
        Allowance(
            student=students[row.account_id],
            share=Fraction(row.share),
            granted_by=names[row.granted_by],
            granted_at=row.granted_at,
            is_current=row is latest[row.account_id] and row.share != "0",
        )
        for row in reversed(rows)
    ]
