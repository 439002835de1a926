"""Every override ever made, newest first."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, and_, func, select
from sqlalchemy.orm import Session, aliased

from ardoise.accounts.people import Account
from ardoise.base.paging import nearest_page
from ardoise.policy.access import CourseContext
from ardoise.policy.marks.inputs import Override
from ardoise.policy.marks.records import override_of
from ardoise.runtime.course import ItemRef
from ardoise.runtime.site import Site
from ardoise.storage.models import AccountRow, EnrolmentRow
from ardoise.storage.models.marks import OverrideRow
from ardoise.teaching.gradebook.scope import enter_as_staff, is_seen_by

PAGE_SIZE = 50


@dataclass(frozen=True)
class Logged:
    student: Account
    place: ItemRef
    override: Override
    reason: str
    author: str
    decided_at: datetime


@dataclass(frozen=True)
class Log:
    context: CourseContext
    entries: tuple[Logged, ...]
    page: int
    pages: int


def override_log(site: Site, viewer: Account, course_id: str, page: int = 1) -> Log:
    """An assistant's has their own students alone."""
    with site.database.reading() as session:
        context = enter_as_staff(site, session, viewer, course_id)
        students = select(EnrolmentRow.account_id).filter_by(course_id=course_id)
        seen = students.where(is_seen_by(context.member, EnrolmentRow.id))
        is_listed = and_(OverrideRow.course_id == course_id, OverrideRow.account_id.in_(seen))
        count = session.scalars(select(func.count()).where(is_listed)).one()
        page, pages = nearest_page(page, count, PAGE_SIZE)
        return Log(context, _logged(session, is_listed, page), page, pages)


def logged_at(session: Session, place: ItemRef, account_id: int) -> tuple[Logged, ...]:
    wanted = {**vars(place), "account_id": account_id}
    return _logged(session, and_(*(getattr(OverrideRow, key) == wanted[key] for key in wanted)))


def _logged(
    session: Session, condition: ColumnElement[bool], page: int | None = None
) -> tuple[Logged, ...]:
    author = aliased(AccountRow)
    query = (
        select(OverrideRow, AccountRow, author.name)
        .join(AccountRow, AccountRow.id == OverrideRow.account_id)
        .join(author, author.id == OverrideRow.author_id)
        .where(condition)
        .order_by(OverrideRow.id.desc())
    )
    if page:
        query = query.limit(PAGE_SIZE).offset((page - 1) * PAGE_SIZE)
    return tuple(
        Logged(
            student=Account.of(student),
            place=ItemRef(row.course_id, row.assignment_id, row.item_id),
            override=override_of(row),
            reason=row.reason,
            author=author_name,
            decided_at=row.decided_at,
        )
        for row, student, author_name in session.execute(query)
    )
