"""The row that holds a person's or a team's variant, draft and hints for one item."""

import hmac
import json
from collections import Counter
from collections.abc import Mapping, Sequence

from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.orm import Session

from ardoise.coursework.drafts.writing import keep_current_draft, set_draft
from ardoise.coursework.team_work import carried_by_item, require_same_team
from ardoise.policy.access import CourseContext, ItemContext
from ardoise.policy.exam_attendance import attend, is_sitting
from ardoise.runtime.course import ItemRef
from ardoise.runtime.grading import attempts
from ardoise.runtime.site import Site
from ardoise.storage.models import WorkRow
from ardoise.storage.statements import execute, new_id, parameters
from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.items.course import Assignment, Mode
from ardoise_graders.items.version import Variant

_KEY = parameters("course_id", "account_id", "assignment_id", "item_id")
_WORK = select(WorkRow).filter_by(**_KEY)
_WRITTEN = ("parameters", "draft", "draft_saved_at", "draft_page", "draft_number")
_FIND = select(*(getattr(WorkRow, name) for name in ("id", *_WRITTEN))).filter_by(**_KEY)
_BEGIN = insert(WorkRow)
_UPDATE = update(WorkRow).filter_by(id=bindparam("work_id")).values(parameters(*_WRITTEN))


def find_work(session: Session, account_id: int, place: ItemRef) -> WorkRow | None:
    return session.scalar(_WORK, {"account_id": account_id, **vars(place)})


def assignment_work(
    session: Session, context: CourseContext, assignment: Assignment
) -> dict[str, WorkRow]:
    """The person's or their team's, by item id, oldest first."""
    holder_id = context.terms.teams.holder(context.member.account.id, assignment.id)
    own = select(WorkRow).filter_by(
        course_id=context.course.id, account_id=holder_id, assignment_id=assignment.id
    )
    return {work.item_id: work for work in session.scalars(own.order_by(WorkRow.id))}


def place_of(work: WorkRow) -> ItemRef:
    return ItemRef(work.course_id, work.assignment_id, work.item_id)


def variant_index(work: WorkRow, variants: Sequence[Variant]) -> int | None:
    """The index of the student's numbers among a version's variants, if they are there."""
    matches = (index for index, each in enumerate(variants) if each.parameters == work.parameters)
    return next(matches, None)


def live_variant(site: Site, entry: ItemContext, work: WorkRow | None) -> tuple[int, Variant]:
    """A student gets other numbers only when the author's `draw` no longer gives theirs."""
    variants = site.course_cache.version(entry.item.version_id).variants
    index = variant_index(work, variants) if work else None
    if index is None:
        seed = entry.team.seed if entry.team else entry.member.account.id
        id_mask = id_mask_for(site, seed, entry.place, None)
        index = id_mask.within("variant").shuffler().randrange(len(variants))
    return index, variants[index]


def begin_work(site: Site, session: Session, entry: ItemContext) -> tuple[WorkRow, int]:
    """The row, made if need be, and its variant in the live version. It may write.

    A draft never stays under numbers that it does not answer: it is kept aside.
    """
    require_same_team(session, entry)
    account_id, place = entry.holder_id, entry.place
    work = find_work(session, account_id, place) or WorkRow(
        course_id=place.course_id,
        account_id=account_id,
        assignment_id=place.assignment_id,
        item_id=place.item_id,
    )
    index, variant = live_variant(site, entry, work)
    if work.draft is not None and work.parameters != variant.parameters:
        if _awaits_auto_submit(entry):
            return work, index
        keep_current_draft(session, work)
        set_draft(work, None, None)
    work.parameters = variant.parameters
    session.add(work)
    if is_sitting(entry, entry.assignment):
        attend(session, entry, entry.assignment)
    session.flush()
    return work, index


def read_work_copy(session: Session, entry: ItemContext) -> WorkRow | None:
    """Cheaper than `find_work`: a copy outside the session, with the id, parameters and draft."""
    rows = execute(session, _FIND, account_id=entry.holder_id, **vars(entry.place)).all()
    return WorkRow.copy_of(**rows[0]._asdict()) if rows else None


def save_answer_as_draft(
    site: Site, session: Session, entry: ItemContext, answer: str, *, is_saved: bool
) -> tuple[WorkRow, int]:
    """As `begin_work`, and the answer becomes the draft. The row is as `read_work_copy`'s.

    If it `is_saved` already, as a page's is, the draft is left alone: it may be newer by now.
    """
    work = read_work_copy(session, entry)
    index, variant = live_variant(site, entry, work)
    values = {"parameters": variant.parameters, "draft": answer, "draft_saved_at": entry.now}
    if work is None:
        key = {"account_id": entry.holder_id, **vars(entry.place)}
        work = WorkRow.copy_of(id=new_id(session, _BEGIN, key | values))
    elif not (is_saved and work.parameters == variant.parameters):
        if work.draft != answer:
            keep_current_draft(session, work)
        execute(session, _UPDATE, work_id=work.id, draft_page=None, draft_number=None, **values)
    work.parameters = variant.parameters
    if is_sitting(entry, entry.assignment):
        attend(session, entry, entry.assignment)
    return work, index


def _awaits_auto_submit(entry: ItemContext) -> bool:
    """A finished exam's draft keeps its numbers, on which it is graded."""
    return entry.rules.mode is Mode.EXAM and not is_sitting(entry, entry.assignment)


def attempts_by_item(site: Site, context: CourseContext) -> Mapping[tuple[str, str], int]:
    """How many the person has spent, by assignment id and item id, where they are limited."""
    limited = [each.id for each in context.course.outline.assignments if each.rules.attempts]
    if not limited:
        return {}
    with site.database.reading() as session:
        own = context.terms.teams.work_of(context.member.account.id)
        own &= WorkRow.assignment_id.in_(limited)
        spent = Counter(attempts.spent_by_item(session, context.course.id, own))
        return spent + carried_by_item(session, context)


def id_mask_for(site: Site, account_id: int, place: ItemRef, variant: Variant | None) -> IdMask:
    """A student's pages have their own, and not their team's, so they outlast a change of team."""
    scope = ["id_mask", account_id, place.course_id, place.assignment_id, place.item_id]
    secret = hmac.digest(site.secret_key, json.dumps(scope).encode(), "sha256")
    return IdMask(secret, (variant and variant.parameters) or b"")


def variant_stamp(id_mask: IdMask) -> str:
    return id_mask.within("stamp").token("")
