"""Submissions as a given person may see them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import ColumnElement, and_, bindparam, func, or_, select
from sqlalchemy.orm import Session, aliased, contains_eager

from ardoise.accounts.people import Account, Member
from ardoise.base.errors import NotFound
from ardoise.base.ids import LARGEST_ID
from ardoise.base.paging import nearest_page
from ardoise.coursework.listing import COMMENT_COUNT, Listing, listing_of
from ardoise.coursework.work import find_work, id_mask_for, place_of
from ardoise.policy import access
from ardoise.policy.access import CourseContext, ItemContext, SubmissionState
from ardoise.policy.marks.summaries import submission_count
from ardoise.policy.teams.authors import TeamAuthor, find_author
from ardoise.policy.teams.membership import load_teams
from ardoise.runtime.course import ItemRef
from ardoise.runtime.grading.answers import unpack
from ardoise.runtime.grading.results import is_latest_result, unpack_result
from ardoise.runtime.site import Site
from ardoise.storage.models import AccountRow, ResultRow, SubmissionRow, WorkRow
from ardoise.storage.models.teams import TeamSenderRow
from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.base.results import Result, Status
from ardoise_graders.items.version import Variant, Version
from ardoise_graders.question import Answer

LATEST_LISTED = 5
"""Under a question. The others are on pages of their own."""
PAGE_SIZE = 50

_WITH_WORK_AND_RESULT = (
    select(SubmissionRow, ResultRow, COMMENT_COUNT)
    .join(SubmissionRow.work)
    .options(contains_eager(SubmissionRow.work))
    .outerjoin(ResultRow, is_latest_result())
)
_ONE = _WITH_WORK_AND_RESULT.where(SubmissionRow.id == bindparam("id"))
_NEWEST_FIRST = _WITH_WORK_AND_RESULT.order_by(SubmissionRow.id.desc())
# By author too: SQLite gives an erased row's id to the next one.
_OWN_LATEST = (
    select(ResultRow)
    .join(SubmissionRow, is_latest_result())
    .filter_by(id=bindparam("id"), account_id=bindparam("account_id"))
)


@dataclass(frozen=True)
class PastAnswer:
    """A submission, or a text kept beside a draft."""

    id: int
    context: CourseContext
    """The viewer's, with the live course, which may no longer have this place."""
    author: Member
    place: ItemRef
    work_id: int
    answer: Answer
    version: Version
    variant: Variant
    """As the author saw it. Show only its `statement` and `question`."""
    id_mask: IdMask


@dataclass(frozen=True)
class Submission(PastAnswer):
    received_at: datetime
    is_collected: bool
    """It is a draft that was submitted automatically at an exam's end."""
    state: SubmissionState
    result: Result | None
    """All of it may be shown. None while it is being graded, and when `RECEIVED`."""
    comment_count: int = 0
    """Of staff's comments on its lines, which are withheld with its score."""


@dataclass(frozen=True)
class History:
    author: Member
    submissions: tuple[Submission, ...]
    """The latest few, newest first."""
    count: int = 0
    """Of them all."""
    earlier_readable: Submission | None = None
    """The latest that could be read, if none of `submissions` could."""


@dataclass(frozen=True)
class HistoryPage:
    author: Member
    submissions: tuple[Submission, ...]
    """Newest first."""
    count: int
    page: int
    pages: int


def view_submission(site: Site, viewer: Account, submission_id: int) -> Submission:
    """For its author and their staff. For anyone else, `NotFound`."""
    with site.database.reading() as session:
        found = session.execute(_ONE, {"id": submission_id}).first()
        if found is None:
            raise NotFound
        row, latest, comment_count = found
        context = access.enter_course(site, session, viewer, row.work.course_id)
        author = _author(session, context, row.account_id, row.id)
        if isinstance(author, TeamAuthor):
            assignment = context.course.assignment(row.work.assignment_id)
            # A teammate's group may have an earlier opening.
            if assignment and not context.sees_items(assignment):
                raise NotFound
        return _seen(site, context, author, row, latest, comment_count)


def commented_code(site: Site, submission: Submission) -> Listing | None:
    """None unless it has comments that its viewer may read."""
    if not submission.comment_count:
        return None
    with site.database.reading() as session:
        return listing_of(session, submission.id, submission.variant.question, submission.answer)


def sender_of(site: Site, submission: Submission) -> str | None:
    """The name of the member who sent a team's submission, unless they were erased."""
    if not isinstance(submission.author, TeamAuthor):
        return None
    name = select(AccountRow.name).join(TeamSenderRow).filter_by(submission_id=submission.id)
    with site.database.reading() as session:
        return session.scalar(name)


def view_just_sent(
    site: Site, entry: ItemContext, row: SubmissionRow, latest: ResultRow | None
) -> Submission:
    """For the request that stored it, which has looked up its author's rights already."""
    if latest is None:
        with site.database.reading() as session:
            latest = session.scalar(_OWN_LATEST, {"id": row.id, "account_id": row.account_id})
    return _seen(site, entry, entry.member, row, latest, place=entry.place)


def history(site: Site, viewer: Account, place: ItemRef, author_id: int | None = None) -> History:
    """The viewer's own submissions, or for staff those of the account behind a grid's cell."""
    with site.database.reading() as session:
        return _enter(site, session, viewer, place, author_id).history()


def history_page(
    site: Site, viewer: Account, place: ItemRef, author_id: int | None, page: int
) -> HistoryPage:
    """As `history`, further back. It stops at the last page."""
    with site.database.reading() as session:
        sent = _enter(site, session, viewer, place, author_id)
        count = sent.count()
        page, pages = nearest_page(page, count, PAGE_SIZE)
        listed = sent.newest(PAGE_SIZE, skipped=(page - 1) * PAGE_SIZE)
        return HistoryPage(sent.author, listed, count, page, pages)


def own_histories(site: Site, entry: ItemContext, item_ids: Sequence[str]) -> list[History]:
    """The viewer's own, for several items of the entry's assignment. Short ones take one query."""
    place, member, teams = entry.place, entry.member, entry.terms.teams
    if teams.carried(member.account.id, place.assignment_id):
        return [history(site, member.account, replace(place, item_id=one)) for one in item_ids]
    other = aliased(SubmissionRow)
    ids = select(other.id).where(other.work_id == WorkRow.id).order_by(other.id.desc())
    last_listed = ids.offset(LATEST_LISTED - 1).limit(1).scalar_subquery()
    query = (
        _NEWEST_FIRST.where(WorkRow.course_id == place.course_id)
        .where(teams.counted(member.account.id, place.assignment_id))
        .where(WorkRow.assignment_id == place.assignment_id, WorkRow.item_id.in_(item_ids))
        .where(SubmissionRow.id >= func.coalesce(last_listed, 0))
    )
    latest: dict[int, list[Submission]] = {}
    with site.database.reading() as session:
        for row, result, comment_count in session.execute(query):
            seen = _seen(site, entry, member, row, result, comment_count)
            latest.setdefault(row.work_id, []).append(seen)
        found = {
            listed[0].place.item_id: _Sent(site, session, entry, member, work_id).history(listed)
            for work_id, listed in latest.items()
        }
    return [found.get(item_id, History(member, ())) for item_id in item_ids]


@dataclass(frozen=True)
class _Sent:
    """The submissions that make one person's mark for one item."""

    site: Site
    session: Session
    context: CourseContext
    author: Member
    work_id: int | None
    carried: Sequence[ColumnElement[bool]] = ()
    """Those of teams that they have left."""

    def history(self, latest: Sequence[Submission] = ()) -> History:
        latest = tuple(latest) or self.newest(LATEST_LISTED)
        if len(latest) < LATEST_LISTED:
            return History(self.author, latest, len(latest))
        readable: tuple[Submission, ...] = ()
        if all(each.state is SubmissionState.INVALID for each in latest):
            readable = self.newest(1, ResultRow.status.is_distinct_from(Status.INVALID))
        return History(self.author, latest, self.count(), *readable)

    def newest(
        self, size: int, *conditions: ColumnElement[bool], skipped: int = 0
    ) -> tuple[Submission, ...]:
        query = _NEWEST_FIRST.where(self._is_theirs, *conditions).limit(size).offset(skipped)
        rows = self.session.execute(query)
        return tuple(_seen(self.site, self.context, self.author, *row) for row in rows)

    def count(self) -> int:
        if self.work_id and not self.carried:
            return submission_count(self.session, self.work_id)
        return self.session.scalars(select(func.count()).where(self._is_theirs)).one()

    @property
    def _is_theirs(self) -> ColumnElement[bool]:
        return or_(SubmissionRow.work_id == self.work_id, *self.carried)


def _enter(
    site: Site, session: Session, viewer: Account, place: ItemRef, author_id: int | None
) -> _Sent:
    context = access.enter_course(site, session, viewer, place.course_id)
    author = _author(session, context, viewer.id if author_id is None else author_id, 1)
    assignment = context.course.assignment(place.assignment_id)
    if assignment and assignment.teams and not context.sees_items(assignment):
        raise NotFound
    if isinstance(author, TeamAuthor) and not access.sees_work_of(context.member, author):
        last = max(last for one, last in author.former if access.sees_work_of(context.member, one))
        work = find_work(session, author.account.id, place)
        seen = [and_(SubmissionRow.work_id == work.id, SubmissionRow.id <= last)] if work else []
        return _Sent(site, session, context, author, None, seen)
    key = author.account.id, place.assignment_id
    teams = load_teams(session, context.course.outline, [author.account.id], place.assignment_id)
    work = find_work(session, teams.holder(*key), place)
    carried = [
        and_(SubmissionRow.work_id == theirs.id, stay.covers())
        for stay in teams.carried(*key)
        if (theirs := find_work(session, stay.team_id, place))
    ]
    return _Sent(site, session, context, author, work.id if work else None, carried)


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
    comment_count: int = 0,
    place: ItemRef | None = None,
) -> Submission:
    place = place or place_of(row.work)
    version = site.course_cache.version(row.version_id)
    variant = version.variants[row.variant_index]
    assignment = context.course.assignment(place.assignment_id)
    state, result = access.disclose(context, assignment, unpack_result(latest))
    shown_as = row.account_id if context.member.is_staff else context.member.account.id
    return Submission(
        id=row.id,
        context=context,
        author=author,
        place=place,
        work_id=row.work_id,
        received_at=row.received_at,
        answer=unpack(row.answer),
        version=version,
        variant=variant,
        id_mask=id_mask_for(site, shown_as, place, variant),
        is_collected=row.is_collected,
        state=state,
        result=result,
        comment_count=comment_count if comment_count and context.sees_scores(assignment) else 0,
    )
