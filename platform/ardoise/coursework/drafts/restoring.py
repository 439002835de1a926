"""The texts kept beside a draft, and making one of them, or a past answer, the draft again."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, Member
from ardoise.base.errors import NotFound, Refusal, Refused
from ardoise.coursework.drafts.shown import version_with
from ardoise.coursework.drafts.writing import keep_current_draft, set_draft
from ardoise.coursework.files.stored import copy_files
from ardoise.coursework.history import PastAnswer
from ardoise.coursework.work import begin_work, find_work, id_mask_for, live_variant, place_of
from ardoise.policy import access
from ardoise.policy.access import CourseContext, ItemContext
from ardoise.policy.rules import Phase, phase
from ardoise.policy.teams.authors import find_author
from ardoise.runtime.course import ItemRef
from ardoise.runtime.grading.answers import answer_stamp, pack, unpack
from ardoise.runtime.site import Site
from ardoise.storage.models import WorkRow
from ardoise.storage.models.drafts import KeptDraftRow, KeptReason
from ardoise.storage.statements import execute, parameters
from ardoise_graders.question import Answer

_KEPT = (
    select(KeptDraftRow.id, KeptDraftRow.saved_at, KeptDraftRow.answer, KeptDraftRow.reason)
    .add_columns(WorkRow.item_id, WorkRow.draft, WorkRow.draft_saved_at)
    .add_columns(
        KeptDraftRow.parameters.is_distinct_from(WorkRow.parameters).label("has_other_numbers")
    )
    .join(KeptDraftRow.work)
    .filter_by(**parameters("course_id", "account_id", "assignment_id"))
    .where(WorkRow.item_id.in_(bindparam("item_ids")))
    .order_by(KeptDraftRow.saved_at.desc(), KeptDraftRow.id.desc())
)


@dataclass(frozen=True)
class ListedDraft:
    id: int
    saved_at: datetime
    is_late: bool
    has_other_numbers: bool


@dataclass(frozen=True)
class KeptDraft(PastAnswer):
    saved_at: datetime
    current: Answer
    """The author's draft, if it is for the same numbers."""


@dataclass(frozen=True)
class Replaceable:
    """A draft that its author may still change."""

    stamp: str
    parameters: bytes | None
    is_shared: bool


def kept_by_item(
    site: Site, entry: ItemContext, item_ids: Iterable[str]
) -> dict[str, list[ListedDraft]]:
    """The viewer's own in the entry's assignment, newest first, less any that is the draft."""
    own = {"course_id": entry.course.id, "assignment_id": entry.assignment.id}
    with site.database.reading() as session:
        rows = execute(session, _KEPT, account_id=entry.holder_id, item_ids=list(item_ids), **own)
    found: dict[str, list[ListedDraft]] = {}
    for row in rows:
        is_newer = row.draft_saved_at is None or row.saved_at > row.draft_saved_at
        if row.has_other_numbers or row.answer != row.draft:
            is_late = is_newer and row.reason is KeptReason.LATE
            listed = ListedDraft(row.id, row.saved_at, is_late, row.has_other_numbers)
            found.setdefault(row.item_id, []).append(listed)
    return found


def view_kept(site: Site, viewer: Account, draft_id: int) -> KeptDraft:
    """For its author and their staff. For anyone else, `NotFound`."""
    with site.database.reading() as session:
        row, context, author = enter_kept(site, session, viewer, draft_id)
        work, place = row.work, place_of(row.work)
        if not context.member.is_staff:
            access.enter_item(site, session, viewer, place)
        version, index = version_with(site, session, work, row.parameters)
        variant = version.variants[index]
        shown_as = work.account_id if context.member.is_staff else viewer.id
        return KeptDraft(
            id=row.id,
            context=context,
            author=author,
            place=place,
            work_id=work.id,
            saved_at=row.saved_at,
            answer=unpack(row.answer),
            version=version,
            variant=variant,
            id_mask=id_mask_for(site, shown_as, place, variant),
            current=_draft_of(work) if work.parameters == row.parameters else None,
        )


def enter_kept(
    site: Site, session: Session, viewer: Account, draft_id: int
) -> tuple[KeptDraftRow, CourseContext, Member]:
    """The row, the viewer's course context, and the author."""
    row = session.get(KeptDraftRow, draft_id)
    if row is None:
        raise NotFound
    context = access.enter_course(site, session, viewer, row.work.course_id)
    author = find_author(session, context.course.id, row.work.account_id)
    if author is None or not access.sees_work_of(context.member, author):
        raise NotFound
    return row, context, author


def replaceable_draft(site: Site, viewer: Account, place: ItemRef) -> Replaceable | None:
    with site.database.reading() as session:
        try:
            entry = access.enter_item(site, session, viewer, place)
        except (NotFound, Refused):
            return None
        if phase(entry.rules, entry.now) is Phase.CLOSED:
            return None
        work = find_work(session, entry.holder_id, place)
        parameters = live_variant(site, entry, work)[1].parameters
        draft = _draft_of(work) if work and work.parameters == parameters else None
        return Replaceable(answer_stamp(draft), parameters, is_shared=entry.team is not None)


def replace_draft(site: Site, viewer: Account, past: PastAnswer, seen: str) -> None:
    """The draft that it replaces is kept. `seen` is the `Replaceable.stamp` of the page.

    Raises `Refused` once closed, if the answer is for other numbers, or the draft has changed.
    """
    text = pack(past.answer)
    with site.database.reading() as session:
        entry = access.enter_item(site, session, viewer, past.place)
    with site.database.writing(account_id=entry.holder_id) as session:
        if phase(entry.rules, entry.now) is Phase.CLOSED:
            raise Refused(Refusal.CLOSED)
        work, _ = begin_work(site, session, entry)
        if work.parameters != past.variant.parameters:
            raise Refused(Refusal.VARIANT_CHANGED)
        if text == work.draft:
            return
        if seen != answer_stamp(_draft_of(work)):
            raise Refused(Refusal.NEWER_DRAFT)
        # It may be from before a change of team.
        copy_files(session, past.work_id, work.id, past.answer)
        keep_current_draft(session, work)
        set_draft(work, text, entry.now)


def _draft_of(work: WorkRow) -> Answer:
    return None if work.draft is None else unpack(work.draft)
