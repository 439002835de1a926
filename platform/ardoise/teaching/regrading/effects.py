"""What confirming would do to each student's mark. It is pure, and uses the gradebook's rule."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ardoise.accounts.people import Member
from ardoise.policy.access import ItemContext
from ardoise.policy.marks.calculation import assignment_mark, item_mark
from ardoise.policy.marks.inputs import Cancellation, StudentRecord
from ardoise.policy.marks.values import AssignmentMark, ItemMark
from ardoise.storage.models.regrades import RegradeOutcome, Trend
from ardoise.teaching.regrading.outcomes import ResultChange


@dataclass(frozen=True)
class Options:
    nobody_loses: bool = False
    gives_attempts_back: bool = False
    cancels: bool = False
    """Whether the question is cancelled afterwards, whatever it is now."""
    takes_back_spared: bool = False
    """Otherwise, the points that an earlier regrade spared stay."""

    @property
    def cancellation(self) -> Cancellation | None:
        # Leaving a question out lowers the mark of whoever did better on it than on the rest.
        return Cancellation.of(full_marks=self.nobody_loses) if self.cancels else None


@dataclass(frozen=True)
class Figures:
    item: ItemMark
    assignment: AssignmentMark


@dataclass(frozen=True)
class Move:
    student: Member
    before: Figures
    after: Figures
    changes: tuple[ResultChange, ...]

    @property
    def trend(self) -> Trend:
        """Of the mark for the assignment, which an override may hold still."""
        rise = (self.after.assignment.share or 0) - (self.before.assignment.share or 0)
        return Trend.UP if rise > 0 else Trend.DOWN if rise < 0 else Trend.LEVEL

    @property
    def is_spared(self) -> bool:
        return any(change.fate is RegradeOutcome.SPARED for change in self.changes)

    @property
    def is_overridden(self) -> bool:
        return bool(self.before.item.override or self.before.assignment.override)

    @property
    def keeps_its_override(self) -> bool:
        """False if a cancellation sets the student's override aside, or one of their two."""
        marks = (self.after.item, self.after.assignment)
        return self.is_overridden and all(
            one.has_override_in_force for one in marks if one.override
        )

    @property
    def is_notable(self) -> bool:
        before, after = self.before.item, self.after.item
        has_moved = (before.exact, before.standing) != (after.exact, after.standing)
        return has_moved or self.is_spared or self.is_overridden


@dataclass(frozen=True)
class RegradeEffect:
    options: Options
    moves: tuple[Move, ...]
    """Of those who answered; of all who have the question if it is cancelled or restored."""
    uncounted: tuple[ResultChange, ...] = ()
    """To answers that make nobody's mark, since their authors changed team."""

    @property
    def changes(self) -> list[ResultChange]:
        """Each once, though teammates share them."""
        counted = {one.submission_id: one for move in self.moves for one in move.changes}
        return [*counted.values(), *self.uncounted]

    def going(self, trend: Trend) -> list[Move]:
        return [move for move in self.moves if move.trend == trend]

    def meeting(self, fate: RegradeOutcome) -> list[tuple[Member, int]]:
        """Authors and submission ids."""
        pairs = ((move.student, change) for move in self.moves for change in move.changes)
        return [(student, one.submission_id) for student, one in pairs if one.fate == fate]

    @property
    def to_mark_again(self) -> int:
        return sum(change.needs_marking_again for change in self.changes)

    @property
    def has_spared_points(self) -> bool:
        """Whether some results that an earlier regrade spared are worth more than this one's."""
        return any(change.loses_spared_points for change in self.changes)

    @property
    def breaks_its_promise(self) -> bool:
        """Only by ending a cancellation, which cannot be done for some students alone."""
        return self.options.nobody_loses and bool(self.going(Trend.DOWN))

    @property
    def gist(self) -> str:
        """All that the teacher is asked to agree to. Students' other work leaves it as it is."""
        marks = [
            (move.student.account.id, move.before.item.exact, move.after.item.exact)
            for move in self.moves
            if move.before.item.exact != move.after.item.exact
        ]
        kept = [
            (one.submission_id, one.fate)
            for one in self.changes
            if one.fate != RegradeOutcome.REGRADED
        ]
        return repr((self.options, marks, kept))


def effect_of(
    entry: ItemContext,
    records: Iterable[StudentRecord],
    changes: Iterable[ResultChange],
    options: Options,
) -> RegradeEffect:
    records, by_id = list(records), {change.submission_id: change for change in changes}
    while True:
        moves = _moves(entry, records, by_id, options)
        own = [change for move in moves for change in move.changes]
        spared = {one.submission_id: one for one in own if one.fate is RegradeOutcome.SPARED}
        # Someone who left a team shares only some of its answers. Spared for one, spared for all.
        if all(one.fate is RegradeOutcome.SPARED for one in own if one.submission_id in spared):
            break
        by_id |= spared
    counted = {change.submission_id for change in own}
    uncounted = tuple(change for key, change in by_id.items() if key not in counted)
    return RegradeEffect(options, tuple(moves), uncounted)


def _moves(
    entry: ItemContext,
    records: Sequence[StudentRecord],
    changes: Mapping[int, ResultChange],
    options: Options,
) -> list[Move]:
    moves = []
    for record in records:
        sent = record.facts.get((entry.assignment.id, entry.item.id), ())
        own = [changes[key] for key in sorted(one.submission_id for one in sent) if key in changes]
        how = record.cancelled.get((entry.assignment.id, entry.item.id))
        is_asked = not record.member.is_withdrawn and entry.item.id in record.items_in(
            entry.assignment
        )
        if own or (how != options.cancellation and is_asked):
            moves.append(_move(entry, record, own, options))
    return moves


def _move(
    entry: ItemContext, record: StudentRecord, changes: Sequence[ResultChange], options: Options
) -> Move:
    if not options.takes_back_spared:
        changes = [
            replace(c, fate=RegradeOutcome.SPARED) if c.loses_spared_points else c for c in changes
        ]
    if options.nobody_loses and _would_lose(entry, record, changes):
        changes = [
            replace(c, fate=RegradeOutcome.SPARED) if c.fate is RegradeOutcome.REGRADED else c
            for c in changes
        ]
    column = (entry.assignment.id, entry.item.id)
    cancelled = {column: options.cancellation} if options.cancellation else {}
    others = {key: how for key, how in record.cancelled.items() if key != column}
    after = replace(_regraded(record, changes), cancelled=others | cancelled)
    return Move(record.member, _figures(entry, record), _figures(entry, after), tuple(changes))


def _would_lose(entry: ItemContext, record: StudentRecord, changes: Sequence[ResultChange]) -> bool:
    """Judged on the answers alone, since an override or a cancellation may be undone later."""
    if not changes:
        return False
    bare = replace(record, overrides={}, cancelled={})
    after = _regraded(bare, changes)
    falls = any(points(entry, after) < points(entry, bare) for points in (_earned, _hoped))
    return falls or any(c.costs_later and c.fate is RegradeOutcome.REGRADED for c in changes)


def _regraded(record: StudentRecord, changes: Sequence[ResultChange]) -> StudentRecord:
    results = {c.submission_id: c.fact for c in changes if c.fate is RegradeOutcome.REGRADED}
    return record.supposing(results)


def _earned(entry: ItemContext, record: StudentRecord) -> Fraction:
    return _figures(entry, record).item.exact or Fraction(0)


def _hoped(entry: ItemContext, record: StudentRecord) -> Fraction:
    """What they earn if the review that they await gives full marks."""
    mark = _figures(entry, record).item
    if (awaited := mark.to_review) is None:
        return mark.exact or Fraction(0)
    return _earned(
        entry, record.supposing({awaited.submission_id: replace(awaited, rubric_score=1)})
    )


def _figures(entry: ItemContext, record: StudentRecord) -> Figures:
    mark = assignment_mark(entry.course, entry.assignment, record)
    # A publication may have taken the item out of their draw since they answered it.
    facts = record.facts.get((entry.assignment.id, entry.item.id), ())
    return Figures(mark.item(entry.item.id) or item_mark(entry.item, facts), mark)
