"""Which LMS course leads to which of ours. Only someone who teaches ours can join the two."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ardoise.accounts.activation import code_digest
from ardoise.accounts.idempotency.codes import draw_code
from ardoise.accounts.people import Account, find_member
from ardoise.base.errors import NotFound
from ardoise.lms.platforms import Platform
from ardoise.policy.courses import teachers_context
from ardoise.runtime.site import Site
from ardoise.storage.models import Role
from ardoise.storage.models.lms import (
    LmsColumnRow,
    LmsLinkCodeRow,
    LmsLinkRow,
    LmsMemberRow,
    LmsPlatformRow,
    LmsScoreRow,
)

CODE_LIFETIME = timedelta(hours=1)


@dataclass(frozen=True)
class CourseLink:
    id: int
    platform: Platform
    course_id: str
    title: str
    members_url: str
    columns_url: str

    @classmethod
    def of(cls, session: Session, row: LmsLinkRow) -> "CourseLink":
        platform = Platform.of(session.get_one(LmsPlatformRow, row.platform_id))
        title = row.title or row.context_id
        return cls(row.id, platform, row.course_id, title, row.members_url, row.columns_url)


def own_link(
    site: Site, session: Session, viewer: Account, course_id: str, link_id: int
) -> CourseLink:
    context = teachers_context(site, session, viewer, course_id)
    row = session.get(LmsLinkRow, link_id)
    if row is None or row.course_id != context.course.id:
        raise NotFound
    return CourseLink.of(session, row)


def issue_link_code(site: Site, viewer: Account, course_id: str) -> str:
    """It replaces this teacher's last code for the course."""
    code, expires_at = draw_code(), site.clock() + CODE_LIFETIME
    with site.database.writing() as session:
        course = teachers_context(site, session, viewer, course_id).course
        owner = {"course_id": course.id, "account_id": viewer.id}
        session.merge(LmsLinkCodeRow(**owner, digest=code_digest(code), expires_at=expires_at))
    return code


def spend_link_code(site: Site, session: Session, code: str) -> str | None:
    """The id of its course, provided that whoever made it still teaches there."""
    row = session.scalar(select(LmsLinkCodeRow).filter_by(digest=code_digest(code)))
    if row is None or row.expires_at <= site.clock():
        return None
    session.delete(row)
    maker = find_member(session, row.course_id, row.account_id)
    return row.course_id if maker and maker.role is Role.TEACHER else None


def unlink(site: Site, viewer: Account, course_id: str, link_id: int) -> None:
    """People stay enrolled, and the LMS keeps the marks that it has."""
    with site.database.writing() as session:
        delete_link(session, own_link(site, session, viewer, course_id, link_id).id)


def delete_link(session: Session, link_id: int) -> None:
    its_columns = select(LmsColumnRow.id).filter_by(link_id=link_id)
    session.execute(delete(LmsScoreRow).where(LmsScoreRow.column_id.in_(its_columns)))
    session.execute(delete(LmsColumnRow).filter_by(link_id=link_id))
    session.execute(delete(LmsMemberRow).filter_by(link_id=link_id))
    session.execute(delete(LmsLinkRow).filter_by(id=link_id))
