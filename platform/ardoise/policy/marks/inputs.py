"""What a student's marks are made of, besides the course's rules."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction

from ardoise.accounts.people import Member
from ardoise.policy.terms import Terms
from ardoise.storage.models.marks import Decision
from ardoise_graders.base.results import Status
from ardoise_graders.items.course import Assignment, Mode, Rules

Column = tuple[str, str]
"""An assignment's id and an item's. An empty id stands for all of them."""

WHOLE = ""
TOTAL: Column = (WHOLE, WHOLE)

LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Fact:
    """A submission and its latest result. It has no status until it is graded."""

    status: Status | None
    score: float | None
    submission_id: int = 0
    received_at: datetime = LONG_AGO
    is_collected: bool = False
    rubric_share: float | None = None
    """Of the points, if staff mark a part of this code. `score` is then the tests' alone."""
    rubric_score: float | None = None
    stands_for: int = field(default=1, compare=False)
    """How many submissions, itself included. More than one only in a summary."""


Facts = Mapping[Column, Sequence[Fact]]
"""One person's, in the order of receipt."""


class Cancellation(StrEnum):
    LEFT_OUT = "left_out"
    FULL_MARKS = "full_marks"

    @classmethod
    def of(cls, full_marks: bool) -> "Cancellation":
        return cls.FULL_MARKS if full_marks else cls.LEFT_OUT


@dataclass(frozen=True)
class Override:
    decision: Decision
    points: Decimal | None = None
    out_of: Decimal | None = None

    @property
    def share(self) -> Fraction | None:
        if self.points is None or not self.out_of:
            return None
        return Fraction(self.points) / Fraction(self.out_of)


@dataclass(frozen=True)
class LongWork:
    """A work row with many submissions that no summary stands for."""

    id: int
    holder_id: int
    rules: Rules


@dataclass(frozen=True)
class StudentRecord:
    """Independent of the outline, so it can be marked under rules not yet published."""

    member: Member
    facts: Facts = field(default_factory=dict)
    overrides: Mapping[Column, Override] = field(default_factory=dict)
    """Those in force."""
    cancelled: Mapping[Column, Cancellation] = field(default_factory=dict)
    terms: Terms = field(default_factory=Terms)
    started: Collection[str] = ()
    """Ids of the exams at which they have a sitting."""
    draws: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By assignment id."""
    long_work: Sequence[LongWork] = ()
    """For `summarise`. No mark depends on it."""

    def items_in(self, assignment: Assignment) -> tuple[str, ...]:
        """In their own order. Staff have every item."""
        if self.member.is_staff:
            return assignment.items
        return assignment.items_for(self.draws.get(assignment.id, ()))

    def is_absent_from(self, assignment: Assignment) -> bool:
        """Only from an exam. Someone whose marks staff typed in sat it on paper."""
        if assignment.rules.mode is not Mode.EXAM or assignment.id in self.started:
            return False
        typed_in = (key for key, each in self.overrides.items() if each.decision is Decision.SET)
        return all(each != assignment.id for each, _ in (*self.facts, *typed_in))

    def supposing(self, results: Mapping[int, Fact]) -> "StudentRecord":
        """As it would be with the statuses and scores of these, by submission id."""

        def supposed(fact: Fact) -> Fact:
            return replace(
                results.get(fact.submission_id, fact),
                submission_id=fact.submission_id,
                received_at=fact.received_at,
                is_collected=fact.is_collected,
            )

        facts = {column: list(map(supposed, each)) for column, each in self.facts.items()}
        return replace(self, facts=facts)
