"""A course as compiled: its settings, assignments and rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from decimal import Decimal
from enum import StrEnum
from zoneinfo import ZoneInfo

from pydantic import AwareDatetime

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.problems import Problem
from ardoise_graders.base.translations import Language
from ardoise_graders.items.path_patterns import matches
from ardoise_graders.items.version import Version


class Mode(StrEnum):
    PRACTICE = "practice"
    HOMEWORK = "homework"
    EXAM = "exam"


class Counts(StrEnum):
    """Which of a student's readable answers to an item makes the mark."""

    BEST = "best"
    LAST = "last"


class Solutions(StrEnum):
    AFTER_ANSWER = "after_answer"
    AFTER_CLOSING = "after_closing"
    """For the whole class, extensions included. An exam's marks must be released too."""
    NEVER = "never"


class Dates(Frozen):
    opens: AwareDatetime | None = None
    due: AwareDatetime | None = None
    closes: AwareDatetime | None = None


class Rules(Dates):
    mode: Mode = Mode.PRACTICE
    timezone: str = "UTC"
    attempts: int | None = None
    counts: Counts = Counts.BEST
    penalty_per_day: Decimal = Decimal(0)
    """A share of the points, from 0 to 1, for each day begun after `due`."""
    solutions: Solutions = Solutions.AFTER_ANSWER
    solutions_from: AwareDatetime | None = None
    """With `AFTER_CLOSING`, and no sooner than that."""
    duration: timedelta | None = None
    access_code: str | None = None
    step_through: bool | None = None
    """None leaves it to the mode."""

    @property
    def allows_stepping(self) -> bool:
        return self.mode is not Mode.EXAM if self.step_through is None else self.step_through

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)


class Pool(Frozen):
    """Each student gets `draw` of its choices. A choice is one item, or a group drawn as one."""

    draw: int
    choices: tuple[tuple[str, ...], ...]

    @property
    def items(self) -> tuple[str, ...]:
        return tuple(item for choice in self.choices for item in choice)


class DropRule(Frozen):
    """A student's `lowest` marks among these assignments are left out of their total."""

    lowest: int
    of: tuple[str, ...]


class FormedBy(StrEnum):
    TEACHER = "teacher"
    STUDENTS = "students"


class TeamRule(Frozen):
    size: int
    """The most members. Someone with no team works alone."""
    formed_by: FormedBy = FormedBy.TEACHER
    until: AwareDatetime | None = None
    """For students to form them. None for as long as the assignment is not due."""


class Assignment(Frozen):
    id: str
    title: str
    rules: Rules
    items: tuple[str, ...]
    """Every item that someone may get. One student's are `items_for` their draw."""
    group_dates: Mapping[str, Dates] = {}
    """By group name. Each is complete, and replaces the dates of `rules`."""
    item_points: Mapping[str, Decimal] = {}
    """By item id, for those that are not worth here what their own file says."""
    points: Decimal | None = None
    """What it is marked out of, its items sharing that in proportion. None for their sum."""
    weight: Decimal | None = None
    """Its coefficient in the final mark. Every assignment of a course has one, or none has."""
    in_total: bool = True
    pools: tuple[Pool, ...] = ()
    shuffle: bool = False
    best: int | None = None
    """How many of a student's exercises count. None for all."""
    requires: tuple[str, ...] = ()
    """Ids of the assignments that a student must pass first."""
    pass_mark: Decimal = Decimal("0.5")
    """The share of its points that passes it."""
    teams: TeamRule | None = None

    @property
    def has_draws(self) -> bool:
        return self.shuffle or bool(self.pools)

    def items_for(self, draw: Sequence[str]) -> tuple[str, ...]:
        """A student's items, in their order. An empty draw gives the first of each pool."""
        if not self.has_draws:
            return self.items
        ranks = {item: rank for rank, item in enumerate(draw)}

        def rank(choice: tuple[str, ...]) -> int:
            return min(ranks.get(item, len(draw)) for item in choice)

        pooled = {item for pool in self.pools for item in pool.items}
        own: list[tuple[str, ...]] = [(item,) for item in self.items if item not in pooled]
        for pool in self.pools:
            own += sorted(pool.choices, key=rank)[: pool.draw]
        items = tuple(item for choice in sorted(own, key=rank) for item in choice)
        return items if self.shuffle else tuple(filter(set(items).__contains__, self.items))

    @property
    def counts_in_total(self) -> bool:
        return self.in_total and self.weight != 0


@dataclass(frozen=True)
class Settings:
    """What an item takes from its course."""

    language: Language = "en"
    packages: tuple[str, ...] = ()
    exam_items: frozenset[str] = frozenset()
    exam_patterns: tuple[str, ...] = ()
    """What exams draw from, as written."""

    def for_item(self, item_id: str, file: str) -> "Settings":
        """With the item among `exam_items` if an exam draws it by its path."""
        is_drawn = any(matches(pattern, file) for pattern in self.exam_patterns)
        return replace(self, exam_items=self.exam_items | {item_id}) if is_drawn else self

    def collects(self, item_id: str, kind: str) -> bool:
        """Whether the item may hold a written answer that an exam has to collect."""
        return item_id in self.exam_items and kind in ("written", "parts")


class Outline(Frozen):
    """What `course.yaml` says, with its defaults filled in."""

    id: str
    title: str
    language: Language
    timezone: str
    packages: tuple[str, ...] = ()
    assignments: tuple[Assignment, ...]
    has_course_file: bool
    scale: Decimal | None = None
    """What the final mark is out of. None for a plain sum of points; never None with weights."""
    drop: tuple[DropRule, ...] = ()


@dataclass(frozen=True)
class Origin:
    file: str
    fingerprint: str
    """The id that its sources give. A version that comes out the same keeps an older one."""


@dataclass(frozen=True)
class CompiledCourse:
    outline: Outline
    versions: Mapping[str, Version]
    """By item id, those that no assignment lists included."""
    warnings: tuple[Problem, ...]
    origins: Mapping[str, Origin] = field(default_factory=dict)
    """By item id."""
