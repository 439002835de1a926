"""A member's departure must not make late what their team handed in on time."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from ardoise.policy.marks.inputs import StudentRecord
from ardoise.policy.rules import last_instant
from ardoise.storage.models.deadlines import ExtensionRow
from ardoise_graders.items.course import Assignment

Records = Mapping[int, StudentRecord]


def kept_deadlines(
    course_id: str, assignment: Assignment, before: Records, after: Records, now: datetime
) -> Iterator[ExtensionRow]:
    """For each student who relied on a teammate's later deadline, for answers that still count."""
    for account_id, record in after.items():
        was = before[account_id]
        had, has = (each.terms.rules_for(each.member, assignment) for each in (was, record))
        kept = sent_by(was).keys() & sent_by(record).keys()
        sent = max((sent_by(record)[each] for each in kept), default=None)
        if not (sent and has.due):
            continue
        due = had.due or sent
        if last_instant(has, has.due) < min(sent, last_instant(had, due)):
            team = was.terms.teams.of(account_id, assignment.id)
            # Nobody granted it, so it is signed with the student's own account.
            yield ExtensionRow(
                course_id=course_id,
                assignment_id=assignment.id,
                account_id=account_id,
                due=due,
                closes=had.closes or due,
                reason=f"team-{team.number}" if team else "",
                granted_by=account_id,
                granted_at=now,
            )


def sent_by(record: StudentRecord) -> dict[int, datetime]:
    """When each submission that makes the record was received, by id."""
    return {one.submission_id: one.received_at for sent in record.facts.values() for one in sent}
