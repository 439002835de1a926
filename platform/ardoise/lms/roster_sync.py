"""The class list, from the LMS. Nothing changes unless the whole of it came."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.identities import IdentityRefused
from ardoise.accounts.people import Account, find_enrolment, members_of
from ardoise.base.errors import NotFound
from ardoise.lms.account_matching import Directory
from ardoise.lms.columns import look_for_columns
from ardoise.lms.links import CourseLink, own_link
from ardoise.lms.members import admit
from ardoise.lms.messages import ListedMember
from ardoise.lms.services import Services
from ardoise.policy.running_clocks import current_writers
from ardoise.runtime.site import Site
from ardoise.storage.models import Role
from ardoise.storage.models.lms import LmsLinkRow, LmsMemberRow
from ardoise.storage.models.logins import IdentityRow

BATCH = 50
"""People in one transaction, so that submissions are stored meanwhile."""


@dataclass(frozen=True)
class Pull:
    """Names, under what happened to them."""

    listed: int
    enrolled: list[str] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    still_withdrawn: list[str] = field(default_factory=list)
    absent_teachers: list[str] = field(default_factory=list)
    still_writing: list[str] = field(default_factory=list)
    taken: list[str] = field(default_factory=list)
    without_username: list[str] = field(default_factory=list)


def pull_class(site: Site, viewer: Account, course_id: str, link_id: int) -> Pull:
    """Raises `LmsFailure`. A list with nobody in it is a fault of the LMS, and withdraws no one."""
    with site.database.reading() as session:
        link = own_link(site, session, viewer, course_id, link_id)
        present = _present(session, link)
        enrolled = {member.account.id for member in members_of(session, course_id)}
    with closing(Services(site, link.platform)) as services:
        members = services.members(link.members_url)
    listed = {each.subject: each for each in members if each.is_active and each.role}
    pull = Pull(len(listed))
    if not listed:
        return pull
    # Only a launch changes a known role: Moodle lists its non-editing teachers as learners.
    newcomers = [each for subject, each in listed.items() if present.get(subject) not in enrolled]
    for start in range(0, len(newcomers), BATCH):
        with site.database.writing() as session:
            _admit_all(session, link, newcomers[start : start + BATCH], enrolled, pull)
    with site.database.writing() as session:
        row = _row_of(session, link)
        row.members_listed_at = site.clock()
        course = site.course_cache.course(session, link.course_id)
        at_exams = current_writers(session, course, site.clock()) if course else []
        writing = {each.member.account.id: each.member.account.name for each in at_exams}
        for subject in sorted(present.keys() - listed.keys()):
            if present[subject] in writing:
                pull.still_writing.append(writing[present[subject]])
            else:
                _see_off(site, session, row, present[subject], pull)
    if link.columns_url:
        look_for_columns(site, link)
    return pull


def _present(session: Session, link: CourseLink) -> dict[str, int]:
    """Account ids by subject."""
    query = (
        select(IdentityRow.subject, IdentityRow.account_id)
        .filter_by(issuer=link.platform.issuer)
        .join(LmsMemberRow, LmsMemberRow.account_id == IdentityRow.account_id)
        .filter_by(link_id=link.id, has_left=False)
    )
    return dict(session.execute(query).all())


def _admit_all(
    session: Session,
    link: CourseLink,
    people: Sequence[ListedMember],
    enrolled: set[int],
    pull: Pull,
) -> None:
    row, directory = _row_of(session, link), Directory(session, link.platform)
    for person in people:
        assert person.role is not None
        # Older Moodles give it in a launch only.
        if directory.lacks_username(person):
            pull.without_username.append(person.full_name or person.subject)
            continue
        try:
            account = directory.account_of(person)
        except IdentityRefused:
            pull.taken.append(person.full_name or person.subject)
            continue
        if admit(session, row, account, person.role, person.number).withdrawn_at:
            pull.still_withdrawn.append(account.name)
        elif account.id not in enrolled:
            pull.enrolled.append(account.name)


def _see_off(site: Site, session: Session, link: LmsLinkRow, account_id: int, pull: Pull) -> None:
    heard = session.get(LmsMemberRow, (link.id, account_id))
    enrolment = find_enrolment(session, link.course_id, account_id)
    if heard is None or enrolment is None:
        return
    heard.has_left = True
    link.revision += 1
    elsewhere = (
        select(LmsMemberRow.link_id)
        .filter_by(account_id=account_id, has_left=False)
        .join(LmsLinkRow)
        .filter_by(course_id=link.course_id)
    )
    if enrolment.withdrawn_at or session.scalar(elsewhere.limit(1)):
        return
    if enrolment.role is Role.TEACHER:
        pull.absent_teachers.append(enrolment.account.name)
    else:
        enrolment.withdrawn_at = heard.withdrawn_at = site.clock()
        pull.withdrawn.append(enrolment.account.name)


def _row_of(session: Session, link: CourseLink) -> LmsLinkRow:
    if row := session.get(LmsLinkRow, link.id):
        return row
    raise NotFound
