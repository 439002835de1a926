"""What a verified launch leads to: a person in one of our courses, or a course to be linked."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.identities import IdentityRefused
from ardoise.lms.account_matching import Directory
from ardoise.lms.columns import expect_new_columns, note_column
from ardoise.lms.errors import LaunchRefused, Reason
from ardoise.lms.handshake import VerifiedLaunch
from ardoise.lms.links import spend_link_code
from ardoise.lms.members import admit
from ardoise.lms.roles import TEST_USER
from ardoise.policy import access
from ardoise.policy.access import CourseContext
from ardoise.policy.courses import courses_of
from ardoise.runtime.course import Course
from ardoise.runtime.site import Site
from ardoise.storage.models import Role
from ardoise.storage.models.lms import LmsLinkRow


class BadProof(Exception):
    """Nothing shows that this person teaches the course that they would link."""


@dataclass(frozen=True)
class LaunchTarget:
    context: CourseContext
    assignment_id: str | None
    """None for an activity that names no assignment, and so opens the whole course."""


def arrive(site: Site, visit: VerifiedLaunch) -> LaunchTarget | None:
    """Enrols them. None for a teacher of an LMS course that is not linked yet."""
    role = _role_in(visit)
    with site.database.writing() as session:
        link = _link_of(session, visit)
        if link is None and role is not Role.TEACHER:
            raise LaunchRefused(Reason.NOT_LINKED)
        return _enter(site, session, visit, link) if link else None


def courses_to_offer(site: Site, visit: VerifiedLaunch) -> list[Course]:
    """Those that this person is known to teach, which they can link with no code."""
    with site.database.reading() as session:
        account = Directory(session, visit.platform).known(visit.launch)
    contexts = courses_of(site, account) if account else ()
    return [context.course for context in contexts if context.member.role is Role.TEACHER]


def link_course(site: Site, visit: VerifiedLaunch, *, code: str = "", course_id: str = "") -> None:
    """A code gives its one course, and never the account of whoever made it."""
    if _role_in(visit) is not Role.TEACHER:
        raise LaunchRefused(Reason.NOT_A_TEACHER)
    is_theirs = course_id in [course.id for course in courses_to_offer(site, visit)]
    with site.database.writing() as session:
        if _link_of(session, visit):
            raise LaunchRefused(Reason.REPLAYED)
        proved = course_id if is_theirs else spend_link_code(site, session, code)
        if proved is None:
            raise BadProof
        link = LmsLinkRow(**_context_of(visit), course_id=proved, linked_at=site.clock())
        session.add(link)
        session.flush()
        # So that a refusal leaves no link behind, and the code unspent.
        _enter(site, session, visit, link)


def _enter(site: Site, session: Session, visit: VerifiedLaunch, link: LmsLinkRow) -> LaunchTarget:
    launch, directory = visit.launch, Directory(session, visit.platform)
    if directory.lacks_username(launch):
        raise LaunchRefused(Reason.NO_USERNAME)
    try:
        account = directory.account_of(launch)
    except IdentityRefused as refused:
        raise LaunchRefused(Reason.ACCOUNT_TAKEN) from refused
    if admit(session, link, account, _role_in(visit), launch.number).withdrawn_at:
        raise LaunchRefused(Reason.WITHDRAWN)
    link.title = launch.context_title or link.title
    link.members_url = launch.members_url or link.members_url
    link.columns_url = launch.columns_url or link.columns_url
    context = access.enter_course(site, session, account, link.course_id)
    if launch.deep_linking:
        expect_new_columns(link, site.clock())
    if launch.deep_linking or not launch.assignment_id:
        return LaunchTarget(context, None)
    if launch.column_url:
        note_column(session, link, launch.column_url, launch.assignment_id, launch.activity_title)
    return LaunchTarget(context, launch.assignment_id)


def _role_in(visit: VerifiedLaunch) -> Role:
    role = visit.launch.role
    if role is None:
        raise LaunchRefused(Reason.TEST_USER if TEST_USER in visit.launch.roles else Reason.NO_ROLE)
    if visit.launch.deep_linking and role is Role.STUDENT:
        raise LaunchRefused(Reason.NOT_A_TEACHER)
    return role


def _link_of(session: Session, visit: VerifiedLaunch) -> LmsLinkRow | None:
    """The LMS course alone decides. A copy of it has another id, and starts with no link."""
    return session.scalar(select(LmsLinkRow).filter_by(**_context_of(visit)))


def _context_of(visit: VerifiedLaunch) -> dict[str, str]:
    return {
        "platform_id": visit.platform.id,
        "deployment_id": visit.launch.deployment_id,
        "context_id": visit.launch.context_id,
    }
