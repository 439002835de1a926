"""One user's state for an item."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account
from ardoise.base.errors import Refusal
from ardoise.coursework.team_work import carried_attempts
from ardoise.coursework.work import (
    assignment_work,
    begin_work,
    find_work,
    id_mask_for,
    variant_index,
    variant_stamp,
)
from ardoise.policy import access, rules
from ardoise.policy.access import ItemContext
from ardoise.policy.marks.calculation import set_aside
from ardoise.policy.marks.inputs import WHOLE, StudentRecord
from ardoise.policy.marks.summaries import summarise
from ardoise.policy.marks.values import ItemMark, MarkStatus
from ardoise.policy.marks.visible import own_item_mark, own_record
from ardoise.runtime.course import ItemRef
from ardoise.runtime.grading import attempts
from ardoise.runtime.grading.answers import unpack
from ardoise.runtime.grading.results import is_latest_result
from ardoise.runtime.site import Site
from ardoise.storage.models import ResultRow, SubmissionRow, WorkRow
from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.base.messages import Prose
from ardoise_graders.base.results import Status
from ardoise_graders.items.course import Mode
from ardoise_graders.items.embeds import held_ids, without_held
from ardoise_graders.items.version import Variant, Version
from ardoise_graders.question import Answer


@dataclass(frozen=True)
class Help:
    hints: tuple[Prose, ...] = ()
    """Those already asked for."""
    hints_left: int = 0
    solution: Prose | None = None
    """Once it has been revealed."""
    offers_solution: bool = False
    """There is one, it is allowed, and it is still hidden."""
    offers_variant: bool = False

    @classmethod
    def of(
        cls, hints: tuple[Prose, ...], shown: int, solution: Prose | None, *, is_revealed: bool
    ) -> "Help":
        offers = solution is not None and not is_revealed
        return cls(hints[:shown], len(hints[shown:]), solution if is_revealed else None, offers)


@dataclass(frozen=True)
class ItemState:
    entry: ItemContext
    """The course, member, place, assignment and item, and the `rules` that bind this person."""
    version: Version
    variant: Variant
    """Show its `statement` and `question`, never its hints or solution."""
    id_mask: IdMask
    stamp: str
    """Identifies the variant shown. It goes in a hidden input, then back to `submit`."""
    draft: Answer
    """The last text saved or submitted, or None."""
    draft_saved_at: datetime | None
    phase: rules.Phase
    attempts_left: int | None
    """None when there is no limit."""
    refusal: Refusal | None
    """Why an answer would be refused now; None when it would be taken."""
    mark: ItemMark
    is_mark_replaced: bool
    """By an override on the whole assignment."""
    set_aside: MarkStatus | None
    """Cancelled, excused or exempt: the page then asks for no answer."""
    help: Help


def open_item(site: Site, viewer: Account, place: ItemRef) -> ItemState:
    """Raises `NotFound`, or `Refused` before the assignment opens. The variant is stored."""
    with site.database.reading() as session:
        entry = access.enter_item(site, session, viewer, place)
        record, work = own_record(session, entry), find_work(session, entry.holder_id, place)
        state = _if_begun(site, session, entry, work, record)
    summarise(site, record)
    return state or _begin(site, [entry], record)[0]


def open_held(site: Site, lesson: ItemState) -> list[ItemState]:
    """The items that a lesson embeds, as `open_item` would give each, in one transaction."""
    entries = access.enter_beside(lesson.entry, held_ids(lesson.version))
    with site.database.reading() as session:
        record = own_record(session, lesson.entry)
        works = assignment_work(session, lesson.entry, lesson.entry.assignment)
        states = [_if_begun(site, session, one, works.get(one.item.id), record) for one in entries]
    return list(filter(None, states)) if all(states) else _begin(site, entries, record)


def _if_begun(
    site: Site, session: Session, entry: ItemContext, work: WorkRow | None, record: StudentRecord
) -> ItemState | None:
    variants = site.course_cache.version(entry.item.version_id).variants
    if work is None or (index := variant_index(work, variants)) is None:
        return None
    return build_item_state(site, session, entry, work, index, record)


def _begin(site: Site, entries: Sequence[ItemContext], record: StudentRecord) -> list[ItemState]:
    with site.database.writing(account_id=entries[0].holder_id) as session:
        return [
            build_item_state(site, session, one, *begin_work(site, session, one), record)
            for one in entries
        ]


def build_item_state(
    site: Site,
    session: Session,
    entry: ItemContext,
    work: WorkRow,
    index: int,
    record: StudentRecord | None = None,
) -> ItemState:
    """The item states of one assignment can share their `own_record`."""
    now, spent = entry.now, attempts_spent(session, entry, work)
    version = site.course_cache.version(entry.item.version_id)
    variant = _without_undrawn(entry, version.variants[index])
    id_mask = id_mask_for(site, entry.member.account.id, entry.place, variant)
    record = record or own_record(session, entry)
    mark = own_item_mark(record, entry)
    aside = set_aside(record, entry.assignment.id, entry.item.id)
    refusal = answer_refusal(entry, spent, now)
    hints = variant.hints if access.sees_hints(entry) else ()
    # While a rubric has points left to give, the solution could be sent in to earn them.
    counted = mark.counted
    has_all = not (counted and counted.rubric_share) or counted.rubric_score == 1
    is_allowed = access.sees_solution(entry, spent=spent, is_solved=mark.is_solved and has_all)
    solution = variant.solution if is_allowed else None
    given = Help.of(hints, work.hints_shown, solution, is_revealed=bool(work.solution_shown_at))
    may_change = entry.rules.mode is Mode.PRACTICE and refusal is None
    has_others = any(other.parameters != variant.parameters for other in version.variants)
    draft = work.draft if work.parameters == variant.parameters else None
    return ItemState(
        entry=entry,
        version=version,
        variant=variant,
        id_mask=id_mask,
        stamp=variant_stamp(id_mask),
        draft=None if draft is None else unpack(draft),
        draft_saved_at=work.draft_saved_at,
        phase=rules.phase(entry.rules, now),
        attempts_left=rules.attempts_left(entry.rules, spent),
        refusal=refusal,
        mark=mark,
        is_mark_replaced=(entry.assignment.id, WHOLE) in record.overrides,
        set_aside=None if entry.member.is_staff else aside,
        help=replace(given, offers_variant=may_change and has_others),
    )


def _without_undrawn(entry: ItemContext, variant: Variant) -> Variant:
    """A lesson may hold a pool's questions, and must not name those that were not drawn."""
    if entry.item.kind != "lesson" or not entry.assignment.pools:
        return variant
    undrawn = set(entry.assignment.items) - set(entry.item_ids(entry.assignment))
    html = without_held(variant.statement.html, undrawn)
    statement = variant.statement.model_copy(update={"html": html})
    return variant.model_copy(update={"statement": statement})


def attempts_spent(session: Session, entry: ItemContext, work: WorkRow) -> int:
    """While scores are withheld, a grading error returns no attempt, which would reveal it.

    The answer is graded again later, so its author loses nothing. With no limit, only the first
    attempt changes anything, so the others are not counted.
    """
    carried = carried_attempts(session, entry)
    if entry.rules.attempts is None:
        return int(bool(carried) or attempts.has_spent_any(session, work.id))
    spent = attempts.spent(session, work.id) + carried
    if entry.sees_scores(entry.assignment):
        return spent
    faults = (
        select(func.count())
        .join_from(SubmissionRow, ResultRow, is_latest_result())
        .where(SubmissionRow.work_id == work.id, ~SubmissionRow.is_collected)
        .where(ResultRow.status == Status.ERROR)
    )
    return spent + session.scalars(faults).one()


def answer_refusal(entry: ItemContext, spent: int, now: datetime) -> Refusal | None:
    if not entry.item.takes_answers:
        return Refusal.TAKES_NO_ANSWER
    return rules.refusal(entry.rules, spent, now)
