"""What a publication does through pools, `best`, `drop` and `requires`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from sqlalchemy.orm import Session

from ardoise.base.wording import Wording, ngettext
from ardoise.policy.marks.calculation import course_marks
from ardoise.policy.marks.inputs import StudentRecord
from ardoise.policy.prerequisites import begun_in, qualifies
from ardoise.policy.teams.membership import load_teams
from ardoise.publishing.effects import Cohort
from ardoise.runtime.course import Course
from ardoise.runtime.draws.stored import load_draws, new_draws
from ardoise_graders.items.course import Assignment


def redrawn(session: Session, new: Course, records: Sequence[StudentRecord]) -> list[StudentRecord]:
    """The records as they will be once it is published."""
    stored = load_draws(session, new.outline, [each.member.account.id for each in records])
    draws = {key: dict(own) for key, own in stored.items()}
    changes = new_draws(session, new.outline) if records else {}
    teams = load_teams(session, new.outline)
    for account_id, own in draws.items():
        for name in {each.id for each in new.outline.assignments if each.has_draws}:
            if draw := changes.get((teams.holder(account_id, name), name)):
                own[name] = draw.items
    return [replace(each, draws=draws[each.member.account.id]) for each in records]


def rule_effects(
    session: Session, old: Course, new: Course, cohort: Cohort, now: datetime
) -> Iterator[Wording]:
    for after in new.outline.assignments:
        if before := old.assignment(after.id):
            yield from _changed_draws(before, after, cohort)
    yield from _changed_drops(old, new, cohort)
    yield from _new_locks(session, old, new, cohort, now)


def _changed_draws(before: Assignment, after: Assignment, cohort: Cohort) -> Iterator[Wording]:
    if before == after or not (before.pools or after.pools):
        return
    pairs = [
        (set(was.items_in(before)), set(becomes.items_in(after))) for was, becomes in cohort.pairs
    ]
    if count := sum(_draws_again(before, after, *pair) for pair in pairs):
        yield ngettext(
            "{assignment}: {count} student draws again, and keeps the rest of their draw.",
            "{assignment}: {count} students draw again, and keep the rest of their draw.",
            count,
            assignment=after.id,
        )
    listed = set(after.items)
    if count := sum(bool((had - has) & listed) for had, has in pairs):
        yield ngettext(
            "{assignment}: {count} student draws fewer of its items than they have now.",
            "{assignment}: {count} students draw fewer of its items than they have now.",
            count,
            assignment=after.id,
        )


def _draws_again(before: Assignment, after: Assignment, had: set[str], has: set[str]) -> bool:
    """A first draw from a pool that is wholly new replaces nothing."""
    has_lost = any(not (had - has).isdisjoint(pool.items) for pool in before.pools)
    gained = has - had
    return any(
        gained.issuperset(choice)
        for pool in after.pools
        if has_lost or not set(pool.items).isdisjoint(before.items)
        for choice in pool.choices
    )


def _changed_drops(old: Course, new: Course, cohort: Cohort) -> Iterator[Wording]:
    """Points may stay the same while what they are out of changes."""
    bests = [{a.id: a.best for a in each.outline.assignments if a.best} for each in (old, new)]
    if bests[0] == bests[1] and old.outline.drop == new.outline.drop:
        return
    counts: Counter[str] = Counter()
    for was, becomes in cohort.pairs:
        before, after = _dropped(old, was), _dropped(new, becomes)
        counts.update(each for each in after if before.get(each, after[each]) != after[each])
    for key, count in sorted(counts.items()):
        yield ngettext(
            "{assignment}: what counts and what is dropped changes for {count} student.",
            "{assignment}: what counts and what is dropped changes for {count} students.",
            count,
            assignment=key,
        )


def _dropped(course: Course, record: StudentRecord) -> dict[str, tuple[bool, set[str]]]:
    """By assignment id: whether it is dropped, and which of its items are. Empty with no mark."""
    marks = course_marks(course, record).assignments
    if all(mark.exact is None for mark in marks):
        return {}
    return {
        mark.assignment.id: (mark.is_dropped, {i.item.id for i in mark.items if i.is_dropped})
        for mark in marks
    }


def _new_locks(
    session: Session, old: Course, new: Course, cohort: Cohort, now: datetime
) -> Iterator[Wording]:
    gated = [each for each in new.outline.assignments if each.requires]
    begun = begun_in(session, new.id) if gated and cohort.records else set()

    def is_locked(course: Course, assignment: Assignment, record: StudentRecord) -> bool:
        is_shown = partial(cohort.terms.shows_scores, record.member, now=now)
        has_begun = (record.member.account.id, assignment.id) in begun
        return not (has_begun or qualifies(course, assignment, record, is_shown))

    for after in gated:
        before = old.assignment(after.id)
        if before and (
            count := sum(
                is_locked(new, after, becomes) and not is_locked(old, before, was)
                for was, becomes in cohort.pairs
            )
        ):
            yield ngettext(
                "{assignment}: {count} student must now pass {required} to open it.",
                "{assignment}: {count} students must now pass {required} to open it.",
                count,
                assignment=after.id,
                required=after.requires,
            )
