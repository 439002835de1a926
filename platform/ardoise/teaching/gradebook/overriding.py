"""Staff set a mark, excuse or exempt a student, or undo one of these. Each needs a reason."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, normal_text
from ardoise.base.errors import NotFound
from ardoise.base.wording import Declined, say
from ardoise.policy.access import CourseContext
from ardoise.policy.marks.calculation import assignment_mark
from ardoise.policy.marks.inputs import WHOLE, StudentRecord
from ardoise.policy.marks.records import record_of
from ardoise.policy.teams.membership import Team
from ardoise.runtime.course import Course, ItemRef
from ardoise.runtime.site import Site
from ardoise.storage.models.marks import Decision, OverrideRow
from ardoise.teaching.gradebook.scope import enter_as_staff, seen_student
from ardoise_graders.base.decimals import read_decimal

MAX_REASON_LENGTH = 500

_POINTS = re.compile(r"[0-9]{1,9}([.,][0-9]{0,6})?|[.,][0-9]{1,6}")


@dataclass(frozen=True)
class TypedOverride:
    decision: str = "set"
    points: str = ""
    reason: str = ""
    for_team: bool = False
    """Each present member then gets their own."""


def override(
    site: Site, viewer: Account, place: ItemRef, account_id: int, form: TypedOverride
) -> None:
    """A place with no item id is the whole assignment. Raises `Declined` for a faulty form."""
    with site.database.writing() as session:
        context = enter_as_staff(site, session, viewer, place.course_id)
        record = record_of(session, context, seen_student(session, context, account_id))
        team = record.terms.teams.of(account_id, place.assignment_id) if form.for_team else None
        for each in _mates(session, context, team) if team else [record]:
            is_overridden = (place.assignment_id, place.item_id) in each.overrides
            if is_overridden or form.decision != Decision.UNDO or each.member == record.member:
                session.add(_row(context, each, place, form, is_overridden=is_overridden))


def _mates(session: Session, context: CourseContext, team: Team) -> list[StudentRecord]:
    try:
        members = [seen_student(session, context, each) for each in team.members]
    except NotFound:
        raise Declined(
            say("This team has students of other groups. Ask a teacher, or untick the team.")
        ) from None
    return [record_of(session, context, each) for each in members]


def _row(
    context: CourseContext,
    record: StudentRecord,
    place: ItemRef,
    form: TypedOverride,
    *,
    is_overridden: bool,
) -> OverrideRow:
    worth, decision = worth_of(context.course, record, place), _decision(form, is_overridden)
    points = _points(form.points, worth) if decision is Decision.SET else None
    return OverrideRow(
        **vars(place),
        account_id=record.member.account.id,
        decision=decision,
        points=None if points is None else str(points),
        out_of=None if points is None else str(worth),
        reason=_reason(form.reason),
        author_id=context.member.account.id,
        decided_at=context.now,
    )


def worth_of(course: Course, record: StudentRecord, place: ItemRef) -> Decimal:
    """What a mark set there is out of, for this student."""
    assignment = course.assignment(place.assignment_id)
    if assignment is None or assignment not in course.outline.assignments:
        raise NotFound
    column = (place.assignment_id, place.item_id)
    others = {key: each for key, each in record.overrides.items() if key != column}
    mark = assignment_mark(course, assignment, replace(record, overrides=others))
    if place.item_id == WHOLE:
        return mark.out_of
    if item := mark.item(place.item_id):
        return item.out_of
    raise NotFound


def _decision(form: TypedOverride, is_overridden: bool) -> Decision:
    if form.decision not in list(Decision):
        raise Declined(say("Choose what to do with this mark."))
    if form.decision == Decision.UNDO and not is_overridden:
        raise Declined(say("There is no override to undo here."))
    if form.decision != Decision.SET and form.points.strip():
        raise Declined(say("Empty the points, or choose to set the mark."))
    return Decision(form.decision)


def _points(typed: str, worth: Decimal) -> Decimal:
    if not worth:
        raise Declined(say("This work does not count, so it takes no mark."))
    text = normal_text(typed)
    if not _POINTS.fullmatch(text):
        raise Declined(say("Type the points as a number, such as 2.5."))
    points = read_decimal(text)
    if points > worth:
        raise Declined(say("That is more points than this work is worth."))
    return points


def _reason(typed: str) -> str:
    reason = normal_text(typed)
    if not reason:
        raise Declined(say("Give a reason. It is kept in the log."))
    if len(reason) > MAX_REASON_LENGTH:
        raise Declined(say("A reason takes at most {limit} characters.", limit=MAX_REASON_LENGTH))
    return reason
