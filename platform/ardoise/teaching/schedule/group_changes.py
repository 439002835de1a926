"""A change of group must not make late what was handed in on time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Member, members_of
from ardoise.policy.rules import last_instant
from ardoise.policy.running_clocks import keeping_clocks
from ardoise.policy.terms_loader import load_terms
from ardoise.runtime.course import Course
from ardoise.storage.models import SubmissionRow, WorkRow
from ardoise.storage.models.deadlines import ExtensionRow
from ardoise_graders.items.course import Mode


@contextmanager
def keeping_deadlines(session: Session, course: Course, now: datetime) -> Iterator[None]:
    """Whoever is moved meanwhile keeps, as an extension, each deadline that they relied on.

    Whoever is writing an exam keeps their clock.
    """
    before = {each.account.id: each for each in members_of(session, course.id, with_withdrawn=True)}
    with keeping_clocks(session, course, now):
        yield
    session.flush()
    moves = [
        (old, new)
        for new in members_of(session, course.id, with_withdrawn=True)
        if (old := before.get(new.account.id)) and old.groups != new.groups and not new.is_staff
    ]
    if moves:
        session.add_all(list(_extensions(session, course, moves, now)))


def _extensions(
    session: Session, course: Course, moves: Sequence[tuple[Member, Member]], now: datetime
) -> Iterator[ExtensionRow]:
    terms, latest = load_terms(session, course), _latest_answers(session, course.id)
    for old, new in moves:
        for assignment in course.outline.assignments:
            sent = latest.get((terms.teams.holder(new.account.id, assignment.id), assignment.id))
            for stay in terms.teams.carried(new.account.id, assignment.id):
                sent = max(filter(None, [sent, latest.get((stay.team_id, assignment.id))]))
            had, has = terms.rules_for(old, assignment), terms.rules_for(new, assignment)
            if has.mode is Mode.EXAM or not (sent and has.due):
                continue
            due = had.due or sent
            if last_instant(has, has.due) < min(sent, last_instant(had, due)):
                # Nobody granted it, so it is signed with the student's own account.
                yield ExtensionRow(
                    course_id=course.id,
                    assignment_id=assignment.id,
                    account_id=new.account.id,
                    due=due,
                    closes=had.closes or due,
                    reason=", ".join(old.groups),
                    granted_by=new.account.id,
                    granted_at=now,
                )


def _latest_answers(session: Session, course_id: str) -> dict[tuple[int, str], datetime]:
    query = (
        select(WorkRow.account_id, WorkRow.assignment_id, func.max(SubmissionRow.received_at))
        .join_from(WorkRow, SubmissionRow)
        .where(WorkRow.course_id == course_id)
        .group_by(WorkRow.account_id, WorkRow.assignment_id)
    )
    return {(account_id, name): at for account_id, name, at in session.execute(query)}
