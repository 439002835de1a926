"""A confirmed regrade, as it stays on record."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, Member
from ardoise.base.errors import NotFound
from ardoise.policy.access import CourseContext
from ardoise.policy.teams.authors import authors_of
from ardoise.runtime.course import ItemRef
from ardoise.runtime.site import Site
from ardoise.storage.models import AccountRow, SubmissionRow, VersionRow
from ardoise.storage.models.regrades import (
    RegradedMarkRow,
    RegradedSubmissionRow,
    RegradeOutcome,
    RegradeRow,
    Trend,
)
from ardoise.teaching.regrading.previews import find_regrade


@dataclass(frozen=True)
class Regrade:
    id: int
    place: ItemRef
    title: str
    """The item's, at the time."""
    confirmed_at: datetime
    confirmer: str
    nobody_loses: bool
    gives_attempts_back: bool
    cancels: bool
    restores: bool


@dataclass(frozen=True)
class Shift:
    before: Decimal | None
    after: Decimal | None
    trend: Trend

    @classmethod
    def of(cls, row: RegradedMarkRow) -> "Shift":
        before, after = (
            None if p is None else Decimal(p) for p in (row.points_before, row.points_after)
        )
        return cls(before, after, row.trend)


@dataclass(frozen=True)
class RegradeReport:
    context: CourseContext
    regrade: Regrade
    shifts: tuple[tuple[Member, Shift], ...]
    kept: tuple[tuple[RegradeOutcome, Member, int], ...]
    """Each submission whose result stood, with why, and its author."""

    def going(self, trend: Trend) -> list[tuple[Member, Shift]]:
        return [(student, shift) for student, shift in self.shifts if shift.trend == trend]

    def meeting(self, fate: RegradeOutcome) -> list[tuple[Member, int]]:
        return [(student, sent_id) for why, student, sent_id in self.kept if why == fate]


def confirmed_regrades(session: Session, *conditions: ColumnElement[bool]) -> list[Regrade]:
    """Newest first."""
    rows = session.execute(
        select(RegradeRow, VersionRow.title, AccountRow.name)
        .join_from(RegradeRow, VersionRow)
        .join(AccountRow, AccountRow.id == RegradeRow.confirmer_id)
        .where(*conditions)
        .order_by(RegradeRow.confirmed_at.desc(), RegradeRow.id.desc())
    )
    return [
        Regrade(
            id=row.id,
            place=ItemRef(row.course_id, row.assignment_id, row.item_id),
            title=title,
            confirmed_at=row.confirmed_at,
            confirmer=confirmer,
            nobody_loses=row.nobody_loses,
            gives_attempts_back=row.gives_attempts_back,
            cancels=row.cancels,
            restores=row.restores,
        )
        for row, title, confirmer in rows
        if row.confirmed_at
    ]


def open_report(site: Site, viewer: Account, course_id: str, regrade_id: int) -> RegradeReport:
    with site.database.reading() as session:
        context, _ = find_regrade(site, session, viewer, course_id, regrade_id)
        if not (found := confirmed_regrades(session, RegradeRow.id == regrade_id)):
            raise NotFound
        members = authors_of(session, context.course.outline, with_withdrawn=True)
        marks = session.scalars(select(RegradedMarkRow).filter_by(regrade_id=regrade_id))
        shifts = {row.account_id: Shift.of(row) for row in marks}
        kept = session.execute(
            select(RegradedSubmissionRow.fate, SubmissionRow.account_id, SubmissionRow.id)
            .join_from(RegradedSubmissionRow, SubmissionRow)
            .where(RegradedSubmissionRow.regrade_id == regrade_id)
            .where(RegradedSubmissionRow.fate != RegradeOutcome.REGRADED)
            .order_by(SubmissionRow.id)
        )
        return RegradeReport(
            context,
            found[0],
            tuple((member, shifts[key]) for key, member in members.items() if key in shifts),
            tuple((fate, members[key], sent_id) for fate, key, sent_id in kept if key in members),
        )
