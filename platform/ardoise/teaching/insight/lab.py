"""Who is on what, just now."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, Member
from ardoise.policy.teams.authors import people_behind
from ardoise.runtime.course import ItemRef
from ardoise.runtime.grading.results import is_latest_result
from ardoise.runtime.site import Site
from ardoise.storage.models import ResultRow, SubmissionRow, WorkRow
from ardoise.teaching.insight.samples import SampleAnswer, samples_of
from ardoise.teaching.insight.scope import Scope, among, open_scope
from ardoise.teaching.insight.stuck import RecentSubmission, WorkStatus, fruitless, going
from ardoise_graders.base.results import Status
from ardoise_graders.items.course import Mode

SESSION = timedelta(hours=2)
MOST_STUCK_SHOWN = 50


@dataclass(frozen=True)
class LabActivity:
    """A student, on the exercise in which they last typed."""

    student: Member
    place: ItemRef
    going: WorkStatus
    fruitless: Sequence[RecentSubmission]


@dataclass(frozen=True)
class Lab:
    scope: Scope
    present: Sequence[LabActivity]
    stuck: Sequence[tuple[LabActivity, SampleAnswer]]
    """The longest stuck first, each with their last answer."""

    def count(self, wanted: str) -> int:
        return sum(each.going == wanted for each in self.present)

    @property
    def absent(self) -> list[Member]:
        here = {one.account.id for each in self.present for one in people_behind(each.student)}
        return [each for each in self.scope.students.values() if each.account.id not in here]

    @property
    def by_place(self) -> list[tuple[ItemRef, list[LabActivity]]]:
        """The busiest exercise first."""
        places = defaultdict(list)
        for each in self.present:
            places[each.place].append(each)
        return sorted(places.items(), key=lambda pair: -len(pair[1]))


def watch_lab(site: Site, viewer: Account, course_id: str, group: str = "") -> Lab:
    with site.database.reading() as session:
        scope = open_scope(site, session, viewer, course_id, group)
        present = _present(session, scope)
        stuck = [each for each in present if each.going is WorkStatus.STUCK]
        stuck = sorted(stuck, key=lambda each: each.fruitless[0].at)[:MOST_STUCK_SHOWN]
        samples = samples_of(site, session, scope, [each.fruitless[-1].id for each in stuck])
    return Lab(scope, present, [(each, samples[each.fruitless[-1].id]) for each in stuck])


def _present(session: Session, scope: Scope) -> list[LabActivity]:
    """Exams are left out: nobody is helped in one, and this page may be on the room's screen."""
    course, since = scope.context.course, scope.context.now - SESSION
    watched = [each for each in course.outline.assignments if each.rules.mode is not Mode.EXAM]
    live = {ItemRef(course.id, each.id, item) for each in watched for item in each.items}
    query = (
        select(WorkRow.id, WorkRow.account_id, WorkRow.draft_saved_at)
        .add_columns(WorkRow.assignment_id, WorkRow.item_id)
        .where(scope.work(), WorkRow.draft_saved_at >= since)
        .order_by(WorkRow.draft_saved_at, WorkRow.id)
    )
    current = {
        account_id: (work_id, place, typed_at)
        for work_id, account_id, typed_at, *where in session.execute(query)
        if (place := ItemRef(course.id, *where)) in live
    }
    answers, present = _answers(session, [work_id for work_id, _, _ in current.values()]), []
    for account_id, student in scope.authors.items():
        if account_id in current:
            work_id, place, typed_at = current[account_id]
            sent = answers.get(work_id, ())
            state = going(sent, since, typed_at)
            present.append(LabActivity(student, place, state, fruitless(sent, since)))
    return present


def _answers(
    session: Session, work_ids: Collection[int]
) -> Mapping[int, Sequence[RecentSubmission]]:
    query = (
        select(SubmissionRow.work_id, SubmissionRow.id, SubmissionRow.received_at)
        .add_columns(ResultRow.score, ResultRow.status)
        .join(ResultRow, is_latest_result())
        .where(among(SubmissionRow.work_id, work_ids))
        .order_by(SubmissionRow.id)
    )
    answers = defaultdict(list)
    for work_id, submission_id, at, score, status in session.execute(query):
        answers[work_id].append(
            RecentSubmission(submission_id, at, score, status is Status.INVALID)
        )
    return answers
