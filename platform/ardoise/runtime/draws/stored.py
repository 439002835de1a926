"""Reads draws, and works out those that an outline calls for."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import chain

from sqlalchemy import and_, select
from sqlalchemy.orm import Session

from ardoise.runtime.draws.drawing import Draw, Holder, draw_for
from ardoise.storage.models import EnrolmentRow, Role, SubmissionRow, WorkRow
from ardoise.storage.models.draws import DrawRow
from ardoise.storage.models.teams import STILL_IN, TeamMemberRow, TeamRow
from ardoise_graders.items.course import Assignment, Outline

OwnDraws = Mapping[str, tuple[str, ...]]
"""One person's, by assignment id. Read each through `Assignment.items_for`."""

_MAX_LISTED_IDS = 10_000


def load_draws(
    session: Session,
    outline: Outline,
    account_ids: Collection[int],
    assignment_id: str | None = None,
) -> Mapping[int, OwnDraws]:
    """By account id, for each of them. A course with no pool and no shuffle costs no query.

    With `assignment_id`, they follow teams in that assignment alone.
    """
    draws: dict[int, dict[str, tuple[str, ...]]] = {each: {} for each in account_ids}
    if any(each.has_draws for each in outline.assignments):
        query = select(DrawRow.account_id, DrawRow.assignment_id, DrawRow.item_ids)
        if len(account_ids) <= _MAX_LISTED_IDS:
            query = query.where(DrawRow.account_id.in_(list(account_ids)))
        rows = session.execute(query.filter_by(course_id=outline.id))
        shared = _of_teams(session, outline, draws, assignment_id)
        for account_id, name, item_ids in chain(rows, shared):
            if account_id in draws:
                draws[account_id][name] = tuple(json.loads(item_ids))
    return draws


def _of_teams(
    session: Session, outline: Outline, account_ids: Collection[int], assignment_id: str | None
) -> Iterator[tuple[int, str, str]]:
    """A member has the draw of their team. Their own stays, in case they leave."""
    drawn = (each.id for each in outline.assignments if each.teams and each.has_draws)
    if not (names := [each for each in drawn if assignment_id in (None, each)]):
        return
    row = TeamMemberRow
    query = (
        select(row.account_id, row.assignment_id, DrawRow.item_ids)
        .join(DrawRow, and_(DrawRow.course_id == row.course_id, DrawRow.account_id == row.team_id))
        .where(row.course_id == outline.id, row.left_after == STILL_IN)
        .where(row.assignment_id.in_(names))
    )
    if len(account_ids) <= _MAX_LISTED_IDS:
        query = query.where(row.account_id.in_(list(account_ids)))
    yield from session.execute(query)


def new_draws(
    session: Session, outline: Outline, only: Collection[int] | None = None
) -> dict[tuple[int, str], Draw]:
    """Those that differ from what is stored, by account id and assignment id. Writes nothing."""
    assignments = [each for each in outline.assignments if each.has_draws]
    if not assignments:
        return {}
    students = select(EnrolmentRow.account_id, EnrolmentRow.withdrawn_at.is_(None))
    students = students.filter_by(course_id=outline.id, role=Role.STUDENT)
    is_active = dict(session.execute(students.order_by(EnrolmentRow.account_id)).all())
    wanted = {each for each in is_active if only is None or each in only}
    changed = {}
    for assignment in assignments if wanted else ():
        stored = _stored(session, outline.id, assignment)
        teams = _team_ids(session, outline.id, assignment) if only is None else set()
        holders = _holders(session, outline.id, assignment, wanted | teams, stored)
        others = [draw for key, draw in stored.items() if is_active.get(key) and key not in wanted]
        # Those who were withdrawn keep marks, and so a draw. It must not unbalance the class's.
        for active in (True, False):
            some = {
                key: each for key, each in holders.items() if is_active.get(key, True) == active
            }
            for key, draw in draw_for(assignment, some, others).items():
                if draw != stored.get(key):
                    changed[key, assignment.id] = draw
    return changed


def _team_ids(session: Session, course_id: str, assignment: Assignment) -> set[int]:
    teams = select(TeamRow.account_id).filter_by(course_id=course_id, assignment_id=assignment.id)
    return set(session.scalars(teams)) if assignment.teams else set()


def _stored(session: Session, course_id: str, assignment: Assignment) -> dict[int, Draw]:
    query = select(DrawRow.account_id, DrawRow.item_ids, DrawRow.former_ids)
    rows = session.execute(query.filter_by(course_id=course_id, assignment_id=assignment.id))
    return {key: Draw(tuple(json.loads(own)), tuple(json.loads(old))) for key, own, old in rows}


def _holders(
    session: Session,
    course_id: str,
    assignment: Assignment,
    account_ids: Collection[int],
    stored: Mapping[int, Draw],
) -> dict[int, Holder]:
    is_answered = select(SubmissionRow).where(SubmissionRow.work_id == WorkRow.id).exists()
    query = select(WorkRow.account_id, WorkRow.item_id, is_answered | WorkRow.draft.is_not(None))
    query = query.where(WorkRow.course_id == course_id, WorkRow.assignment_id == assignment.id)
    if len(account_ids) <= _MAX_LISTED_IDS:
        query = query.where(WorkRow.account_id.in_(list(account_ids)))
    work: dict[int, dict[str, bool]] = defaultdict(dict)
    for account_id, item_id, has_answer in session.execute(query):
        work[account_id][item_id] = has_answer
    return {
        key: Holder(
            seed=json.dumps([course_id, assignment.id, key]),
            draw=stored.get(key, Draw()),
            opened=frozenset(work[key]),
            answered=frozenset(item for item, has_answer in work[key].items() if has_answer),
        )
        for key in sorted(account_ids)
    }
