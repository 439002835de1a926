"""Submissions as a given person may see them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, contains_eager

from ardoise.accounts.people import Account, Member
from ardoise.base.errors import NotFound
from ardoise.base.ids import LARGEST_ID
from ardoise.coursework.work import id_mask_for, place_of
from ardoise.policy import access
from ardoise.policy.access import CourseContext, ItemContext, SubmissionState
from ardoise.policy.teams.authors import TeamAuthor, find_author
from ardoise.policy.teams.membership import load_teams
from ardoise.runtime.course import ItemRef
from ardoise.runtime.grading.answers import unpack
from ardoise.runtime.grading.results import is_latest_result, unpack_result
from ardoise.runtime.site import Site
from ardoise.storage.models import ResultRow, SubmissionRow, WorkRow
from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.base.results import Result
from ardoise_graders.items.version import Variant, Version
from ardoise_graders.question import Answer

_WITH_WORK_AND_RESULT = (
    select(SubmissionRow, ResultRow)
    .join(SubmissionRow.work)
    .options(contains_eager(SubmissionRow.work))
    .outerjoin(ResultRow, is_latest_result())
)
_ONE = _WITH_WORK_AND_RESULT.where(SubmissionRow.id == bindparam("id"))
# By author too: SQLite gives an erased row's id to the next one.
_OWN_LATEST = (
    select(ResultRow)
    .join(SubmissionRow, is_latest_result())
    .filter_by(id=bindparam("id"), account_id=bindparam("account_id"))
)


@dataclass(frozen=True)
class Submission:
    id: int
    context: CourseContext
    """The viewer's, with the live course, which may no longer have this place."""
    author: Member
    place: ItemRef
    received_at: datetime
    answer: Answer
    version: Version
    variant: Variant
    """As the author saw it. Show only its `statement` and `question`."""
    id_mask: IdMask
    is_collected: bool
    """It is a draft that was submitted automatically at an exam's end."""
    state: SubmissionState
    result: Result | None
    """All of it may be shown. None while it is being graded, and when `RECEIVED`."""


@dataclass(frozen=True)
class History:
    context: CourseContext
    author: Member
    submissions: tuple[Submission, ...]
    """Newest first."""


def view_submission(site: Site, viewer: Account, submission_id: int) -> Submission:
    """For its author and their staff. For anyone else, `NotFound`."""
    with site.database.reading() as session:
        is_an_id = 0 < submission_id <= LARGEST_ID
        found = session.execute(_ONE, {"id": submission_id}).first() if is_an_id else None
        if found is None:
            raise NotFound
        row, latest = found
        context = access.enter_course(site, session, viewer, row.work.course_id)
        author = _author(session, context, row.account_id, row.id)
        if isinstance(author, TeamAuthor):
            assignment = context.course.assignment(row.work.assignment_id)
            # A teammate's group may have an earlier opening.
            if assignment and not context.sees_items(assignment):
                raise NotFound
        return _seen(site, context, author, row, latest)


def view_just_sent(
    site: Site, entry: ItemContext, row: SubmissionRow, latest: ResultRow | None
) -> Submission:
    """For the request that stored it, which has looked up its author's rights already."""
    if latest is None:
        with site.database.reading() as session:
            latest = session.scalar(_OWN_LATEST, {"id": row.id, "account_id": row.account_id})
    return _seen(site, entry, entry.member, row, latest, entry.place)


def history(site: Site, viewer: Account, place: ItemRef, author_id: int | None = None) -> History:
    """The viewer's own submissions, or for staff those of the account behind a grid's cell."""
    with site.database.reading() as session:
        context = access.enter_course(site, session, viewer, place.course_id)
        author = _author(session, context, viewer.id if author_id is None else author_id)
        assignment = context.course.assignment(place.assignment_id)
        is_barred = assignment and assignment.teams and not context.sees_items(assignment)
        if is_barred or isinstance(author, TeamAuthor):
            raise NotFound
        teams = load_teams(
            session, context.course.outline, [author.account.id], place.assignment_id
        )
        rows = session.execute(
            _WITH_WORK_AND_RESULT.where(teams.counted(author.account.id, place.assignment_id))
            .where(*(getattr(WorkRow, key) == value for key, value in vars(place).items()))
            .order_by(SubmissionRow.id.desc())
        )
        return History(context, author, tuple(_seen(site, context, author, *row) for row in rows))


def own_histories(site: Site, entry: ItemContext, item_ids: Sequence[str]) -> list[History]:
    """The viewer's own, for several items of the entry's assignment, in one query."""
    place, member = entry.place, entry.member
    query = (
        _WITH_WORK_AND_RESULT.where(WorkRow.course_id == place.course_id)
        .where(entry.terms.teams.counted(member.account.id, place.assignment_id))
        .where(WorkRow.assignment_id == place.assignment_id, WorkRow.item_id.in_(item_ids))
        .order_by(SubmissionRow.id.desc())
    )
    with site.database.reading() as session:
        seen = [_seen(site, entry, member, *row) for row in session.execute(query)]
    return [
        History(entry, member, tuple(one for one in seen if one.place.item_id == item_id))
        for item_id in item_ids
    ]


def _author(
    session: Session, context: CourseContext, account_id: int, submission_id: int | None = None
) -> Member:
    if account_id == context.member.account.id:
        return context.member
    is_an_id = 0 < account_id <= LARGEST_ID
    author = find_author(session, context.course.id, account_id) if is_an_id else None
    if author is None or not access.sees_work_of(context.member, author, submission_id):
        raise NotFound
    return author


def _seen(
    site: Site,
    context: CourseContext,
    author: Member,
    row: SubmissionRow,
    latest: ResultRow | None,
    place: ItemRef | None = None,
) -> Submission:
    place = place or place_of(row.work)
    version = site.course_cache.version(row.version_id)
    variant = version.variants[row.variant_index]
    assignment = context.course.assignment(place.assignment_id)
    state, result = access.disclose(context, assignment, unpack_result(latest))
    return Submission(
        id=row.id,
        context=context,
        author=author,
        place=place,
        received_at=row.received_at,
        answer=unpack(row.answer),
        version=version,
        variant=variant,
        id_mask=id_mask_for(site, row.account_id, place, variant),
        is_collected=row.is_collected,
        state=state,
        result=result,
    )
