"""Reads what marks are made of, in one query whatever the size of the class."""

from collections import defaultdict
from collections.abc import Mapping

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.gradebook.inputs import Fact, Facts
from ardoise.models import ResultRow, SubmissionRow, WorkRow
from ardoise.submissions.results import is_latest_result


def facts_of_course(
    session: Session, course_id: str, account_id: int | None = None
) -> Mapping[int, Facts]:
    """By account id, for everyone who has submitted, or for one of them."""
    place = (WorkRow.account_id, WorkRow.assignment_id, WorkRow.item_id)
    query = (
        select(*place, ResultRow.status, ResultRow.score)
        .join_from(WorkRow, SubmissionRow)
        .outerjoin(ResultRow, is_latest_result())
        .where(WorkRow.course_id == course_id)
        .order_by(SubmissionRow.id)
    )
    if account_id is not None:
        query = query.where(WorkRow.account_id == account_id)
    facts: dict[int, dict[tuple[str, str], list[Fact]]] = defaultdict(dict)
    for author_id, assignment_id, item_id, status, score in session.execute(query):
        facts[author_id].setdefault((assignment_id, item_id), []).append(Fact(status, score))
    return dict(facts)


def facts_of_work(session: Session, work_id: int) -> list[Fact]:
    query = (
        select(ResultRow.status, ResultRow.score)
        .select_from(SubmissionRow)
        .outerjoin(ResultRow, is_latest_result())
        .where(SubmissionRow.work_id == work_id)
        .order_by(SubmissionRow.id)
    )
    return [Fact(status, score) for status, score in session.execute(query)]
