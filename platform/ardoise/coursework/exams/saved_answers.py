"""What a student's drafts would give at the end of the exam."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import exists, select

from ardoise.coursework.work import variant_index
from ardoise.policy.access import CourseContext
from ardoise.policy.rules import Phase
from ardoise.runtime.grading.answers import unpack
from ardoise.runtime.grading.results import is_latest_result
from ardoise.runtime.grading.user_locks import TooManyRuns
from ardoise.runtime.site import Site
from ardoise.storage.models import ResultRow, SubmissionRow, WorkRow
from ardoise.storage.statements import execute, parameters
from ardoise_graders.base.results import Status
from ardoise_graders.items.course import Assignment
from ardoise_graders.items.version import Version
from ardoise_graders.question import Answer, Unreadable
from ardoise_graders.sandbox.errors import SandboxUnavailable

_WAS_INVALID = exists().where(
    SubmissionRow.work_id == WorkRow.id,
    SubmissionRow.answer == WorkRow.draft,
    is_latest_result(),
    ResultRow.status == Status.INVALID,
)
"""Whether the draft has been submitted or collected, and could not be read."""
_DRAFTS = select(WorkRow.__table__, _WAS_INVALID.label("was_invalid")).filter_by(
    **parameters("course_id", "account_id", "assignment_id")
)


@dataclass(frozen=True)
class SavedAnswers:
    readable: dict[str, datetime] = field(default_factory=dict)
    """When each was last saved, by item id."""
    unreadable: set[str] = field(default_factory=set)


def saved_answers(site: Site, context: CourseContext, assignment: Assignment) -> SavedAnswers:
    """Empty except in an exam with no marks yet."""
    saved = SavedAnswers()
    if context.sees_scores(assignment):
        return saved
    own = {"course_id": context.course.id, "account_id": context.member.account.id}
    with site.database.reading() as session:
        rows = execute(session, _DRAFTS, assignment_id=assignment.id, **own)
    item_ids = context.item_ids(assignment)
    works = [row for row in rows if row.item_id in item_ids]
    # When an exam ends, the sandbox is busy with these same drafts, and their results will tell.
    is_open = context.phase_of(assignment) is not Phase.CLOSED
    for work in works:
        version = site.course_cache.version(context.course.items[work.item_id].version_id)
        draft = unpack(work.draft) if work.draft else None
        if not (work.draft_saved_at and holds_an_answer(version, draft)):
            continue
        index = variant_index(work, version.variants) or 0
        try:
            reading = version.variants[index].question.read(draft)
        except Unreadable:
            saved.unreadable.add(work.item_id)
            continue
        if work.was_invalid or (is_open and _fails_to_compile(site, work, version, index, reading)):
            saved.unreadable.add(work.item_id)
        else:
            saved.readable[work.item_id] = work.draft_saved_at
    return saved


def _fails_to_compile(site: Site, work: WorkRow, version: Version, index: int, source: str) -> bool:
    """False where the sandbox cannot tell just now: the list must still be shown."""
    question = version.variants[index].question

    def ask() -> bool:
        with site.grader.turns.taking(work.account_id):
            return question.compiles(source, site.sandbox)

    if question.can_run and work.draft:
        with suppress(SandboxUnavailable, TooManyRuns):
            return not site.compile_cache.compiles(version.id, index, work.draft, ask)
    return False


def holds_an_answer(version: Version, draft: Answer) -> bool:
    """Readable or not. A code exercise's starter is the author's work, not the student's."""
    if not version.variants[0].question.earns_points or _is_blank(draft):
        return False
    return not any(each.question.is_starter(draft) for each in version.variants)


def _is_blank(draft: Answer) -> bool:
    match draft:
        case dict():
            return all(map(_is_blank, draft.values()))
        case list():
            return all(map(_is_blank, draft))
        case str():
            return not draft.strip()
    return draft is None
