"""What a student does with an exam as a whole: start it, watch its clock, hand it in."""

import hmac
import unicodedata
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy.orm import Session

from ardoise.accounts.guess_limits import Limit, refund, spend_try
from ardoise.accounts.people import Account, normal_text
from ardoise.base.errors import Forbidden, Refusal, Refused
from ardoise.base.wording import Declined, say
from ardoise.policy import access
from ardoise.policy.access import CourseContext
from ardoise.policy.exam_attendance import attend, is_sitting
from ardoise.policy.rules import Phase
from ardoise.runtime.background_tasks import Task
from ardoise.runtime.site import Site
from ardoise.storage.models.deadlines import SittingRow
from ardoise_graders.base.accents import without_accents
from ardoise_graders.items.course import Assignment

CODE_GUESSES = Limit("access-code", tries=10, period=timedelta(minutes=5))


@dataclass(frozen=True)
class Countdown:
    ends_at: datetime
    seconds_left: float
    """Negative once the exam has ended."""


def enter_exam(
    site: Site, session: Session, viewer: Account, course_id: str, exam_id: str
) -> tuple[CourseContext, Assignment]:
    context = access.enter_course(site, session, viewer, course_id)
    return context, context.exam(exam_id)


def start_exam(
    site: Site, viewer: Account, course_id: str, exam_id: str, code: str = ""
) -> datetime | None:
    """Returns when it ends, if it does. Starting it again changes nothing, and takes no code.

    Raises `Refused` unless it is open, `Declined` for a wrong code, and `Throttled`.
    """
    with site.database.reading() as session:
        context, exam = _enter_open(site, session, viewer, course_id, exam_id)
    if exam.rules.access_code and not context.terms.sitting(context.member, exam):
        _check_code(site, viewer, exam.rules.access_code, code)
    with site.database.writing(account_id=viewer.id) as session:
        attend(session, *_enter_open(site, session, viewer, course_id, exam_id))
    countdown = read_countdown(site, viewer, course_id, exam_id)
    return countdown.ends_at if countdown else None


def hand_in(site: Site, viewer: Account, course_id: str, exam_id: str) -> None:
    """Ends the student's exam now. Does nothing unless they are sitting it."""
    with site.database.writing(account_id=viewer.id) as session:
        context, exam = enter_exam(site, session, viewer, course_id, exam_id)
        if is_sitting(context, exam) and context.sees_items(exam):
            session.get_one(SittingRow, attend(session, context, exam)).handed_in_at = context.now
    site.tasks.wake(Task.COLLECT_EXAMS)


def read_countdown(site: Site, viewer: Account, course_id: str, exam_id: str) -> Countdown | None:
    with site.database.reading() as session:
        return countdown_of(*enter_exam(site, session, viewer, course_id, exam_id))


def countdown_of(context: CourseContext, assignment: Assignment) -> Countdown | None:
    """None except for a student whose exam has an end, and no marks yet."""
    if context.sees_scores(assignment) or not context.sees_items(assignment):
        return None
    ends_at = context.rules_of(assignment).closes
    return Countdown(ends_at, (ends_at - context.now).total_seconds()) if ends_at else None


def _enter_open(
    site: Site, session: Session, viewer: Account, course_id: str, exam_id: str
) -> tuple[CourseContext, Assignment]:
    context, exam = enter_exam(site, session, viewer, course_id, exam_id)
    if context.member.is_staff:
        raise Forbidden
    if not is_sitting(context, exam):
        raise Refused(
            Refusal.NOT_OPEN if context.phase_of(exam) is Phase.UPCOMING else Refusal.CLOSED
        )
    if context.is_locked(exam):
        raise Refused(Refusal.LOCKED)
    return context, exam


def _check_code(site: Site, viewer: Account, code: str, typed: str) -> None:
    guess = spend_try(site, CODE_GUESSES, viewer.id)
    if not hmac.compare_digest(_as_compared(code), _as_compared(typed)):
        raise Declined(say("This is not the access code. Ask whoever is supervising the exam."))
    refund(site, guess)


def _as_compared(code: str) -> bytes:
    """A code is read out or copied from a board: case, accents, spaces and dashes are lost."""
    text = normal_text(code).casefold()
    kept = (c for c in without_accents(text) if unicodedata.category(c) not in ("Mn", "Zs", "Pd"))
    return ("".join(kept) or text).encode()
