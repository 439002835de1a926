"""A staff member and the students they are responsible for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, Member
from ardoise.base.errors import NotFound
from ardoise.base.text import folded
from ardoise.policy import access
from ardoise.policy.access import CourseContext
from ardoise.policy.courses import students_seen
from ardoise.policy.terms import Terms
from ardoise.policy.terms_loader import load_terms
from ardoise.runtime.site import Site
from ardoise.storage.models import AccountRow, Role


@dataclass(frozen=True)
class StaffScope:
    context: CourseContext
    students: tuple[Member, ...]
    """By name. For an assistant, those of their own groups."""
    terms: Terms
    """The whole class's."""

    @property
    def is_teacher(self) -> bool:
        return self.context.member.role is Role.TEACHER

    @property
    def groups(self) -> list[str]:
        """Those that they may act on as a whole."""
        names = {name for student in self.students for name in student.groups}
        return sorted(names if self.is_teacher else names & set(self.context.member.groups))

    def student(self, account_id: int) -> Member:
        for student in self.students:
            if student.account.id == account_id:
                return student
        raise NotFound

    def group(self, name: str) -> list[Member]:
        if name not in self.groups:
            raise NotFound
        return [student for student in self.students if name in student.groups]


def enter_staff_scope(site: Site, session: Session, viewer: Account, course_id: str) -> StaffScope:
    context = access.enter_course(site, session, viewer, course_id)
    access.require_staff(context.member)
    students = sorted(students_seen(session, context), key=lambda each: folded(each.account.name))
    return StaffScope(context, tuple(students), load_terms(session, context.course))


def names_of(session: Session, account_ids: Iterable[int | None]) -> Mapping[int, str]:
    """Of those who signed something, even if they have left the course since."""
    known = {each for each in account_ids if each is not None}
    query = select(AccountRow.id, AccountRow.name).where(AccountRow.id.in_(known))
    return dict(session.execute(query).all())
