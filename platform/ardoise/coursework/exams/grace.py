"""The grace period in which a page's last save may reach the server."""

from datetime import datetime, timedelta

from ardoise.accounts.people import Member
from ardoise.policy.access import CourseContext
from ardoise.policy.exam_timing import GRACE
from ardoise.policy.terms import Terms
from ardoise_graders.items.course import Assignment, Mode


def last_receipt(terms: Terms, member: Member, exam: Assignment) -> datetime | None:
    """The last instant at which a draft counts. None if the exam has no end.

    There is no grace for someone who has handed in, or who can already read their verdicts.
    """
    end = terms.rules_for(member, exam).closes
    if end is None:
        return None
    sitting = terms.sitting(member, exam)
    if sitting and sitting.is_handed_in:
        return end
    if terms.shows_scores(member, exam, end + GRACE):
        return min(end + GRACE, max(end, terms.releases[exam.id] - timedelta.resolution))
    return end + GRACE


def is_in_grace(context: CourseContext, assignment: Assignment) -> bool:
    rules = context.rules_of(assignment)
    if rules.mode is not Mode.EXAM or rules.closes is None or context.now <= rules.closes:
        return False
    last = last_receipt(context.terms, context.member, assignment)
    return last is not None and context.now <= last
