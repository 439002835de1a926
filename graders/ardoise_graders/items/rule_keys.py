"""From an assignment's keys in `course.yaml` to its rules."""

from collections.abc import Callable, Collection, Iterator
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import combinations
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import Field

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.names import Title, as_keyword, composed
from ardoise_graders.base.percentages import read_percentage
from ardoise_graders.items.course import Counts, Dates, Mode, Rules, Solutions
from ardoise_graders.items.dates import read_duration, read_moment
from ardoise_graders.question import Key

_BARE_DATE_MEANS = {"opens": time.min, "due": time.max, "closes": time.max}


class _DateKeys(Frozen):
    opens: str | None = None
    due: str | None = None
    closes: str | None = None


class RuleKeys(_DateKeys):
    mode: Mode = Mode.PRACTICE
    groups: dict[Title, _DateKeys] = Field(default_factory=dict)
    attempts: Annotated[int, Field(ge=1, le=10_000, strict=True)] | None = None
    counts: Counts | None = None
    late_penalty: str | None = None
    solutions: str | None = None
    duration: str | None = None
    access_code: Title | None = None
    step_through: bool | None = None


def group_key(name: str) -> str:
    """`tp 1` in `course.yaml` is the class list's `TP 1`."""
    return " ".join(composed(name).casefold().split())


def with_latest_of(rules: Rules, groups: Collection[Dates]) -> Rules:
    """A date set by every group, but not by the assignment, also binds students in no group."""
    latest = {
        key: max(getattr(dates, key) for dates in groups)
        for key in _BARE_DATE_MEANS
        if groups and getattr(rules, key) is None and all(getattr(each, key) for each in groups)
    }
    return rules.but(**latest)


class RuleReader:
    """Never raises: each fault goes to `report(text, *at)`."""

    def __init__(self, keys: RuleKeys, timezone: str | None, report: Callable[..., None]) -> None:
        self._keys = keys
        self._timezone = timezone
        self._report = report
        self._is_exam = keys.mode is Mode.EXAM

    def rules(self) -> Rules:
        keys, dates = self._keys, self._dates(self._keys, Dates())
        for key in ("duration", "access_code"):
            if getattr(keys, key) and not self._is_exam:
                self._report(f'"{key}" is for exams. Remove it, or add "mode: exam".', key)
        if self._is_exam and dates.due and dates.due != dates.closes:
            self._report('An exam ends at "closes". Remove "due".', "due", is_warning=True)
        solutions, solutions_from = self._solutions()
        return Rules(
            **dict(dates),
            mode=keys.mode,
            timezone=self._timezone or "UTC",
            attempts=keys.attempts,
            counts=self._counts(),
            penalty_per_day=self._penalty(),
            solutions=solutions,
            solutions_from=solutions_from,
            duration=self._duration(),
            access_code=keys.access_code,
            step_through=keys.step_through,
        )

    def group_dates(self, common: Dates) -> dict[str, Dates]:
        groups = self._keys.groups
        for first, second in combinations(groups, 2):
            if group_key(first) == group_key(second):
                self._report(
                    f'"{second}" is the group "{first}" again. Keep one.', "groups", second
                )
        return {name: self._dates(keys, common, "groups", name) for name, keys in groups.items()}

    def _dates(self, keys: _DateKeys, common: Dates, *at: Key) -> Dates:
        own = dict(self._moments(keys, *at))
        # A closing time that only followed the common `due` follows the group's.
        closes = common.closes if self._keys.closes else None
        dates = {"opens": common.opens, "due": common.due, "closes": closes} | own
        known = [(key, moment) for key, moment in dates.items() if moment]
        for (earlier, start), (later, end) in combinations(known, 2):
            if end < start and {earlier, later} & own.keys():
                text = f'"{later}" comes before "{earlier}". Fix one of them.'
                self._report(text, *at, later if later in own else earlier)
        return Dates(opens=dates["opens"], due=dates["due"], closes=dates["closes"] or dates["due"])

    def _moments(self, keys: _DateKeys, *at: Key) -> Iterator[tuple[str, datetime]]:
        for key, bare_date_means in _BARE_DATE_MEANS.items():
            text = getattr(keys, key)
            if text is not None and (moment := self._moment(text, bare_date_means, *at, key)):
                yield key, moment

    def _moment(self, text: str, bare_date_means: time, *at: Key) -> datetime | None:
        try:
            return read_moment(text, ZoneInfo(self._timezone or "UTC"), bare_date_means)
        except ValueError as error:
            self._report(f'"{text}" {error}', *at)
            return None

    def _counts(self) -> Counts:
        keys = self._keys
        if self._is_exam and keys.counts is Counts.BEST and keys.attempts is None:
            text = 'With "counts: best", students can send every possible answer. Add "attempts".'
            self._report(text, "counts", is_warning=True)
        return keys.counts or (Counts.LAST if self._is_exam else Counts.BEST)

    def _penalty(self) -> Decimal:
        text = self._keys.late_penalty
        if text is None:
            return Decimal(0)
        share = read_percentage(text)
        if share is None:
            fault = f'"{text}" is not a penalty. Write what each day costs like 10%, up to 100%.'
        elif self._is_exam:
            fault = 'An exam takes no late answer. Remove "late_penalty".'
        elif not self._takes_late_answers():
            fault = 'No answer can be late. Give a "due" time, and a later one as "closes".'
        else:
            return share
        self._report(fault, "late_penalty")
        return Decimal(0)

    def _takes_late_answers(self) -> bool:
        common = self._keys
        return any(
            (keys.due or common.due) and (keys.closes or common.closes)
            for keys in (common, *common.groups.values())
        )

    def _solutions(self) -> tuple[Solutions, datetime | None]:
        text = self._keys.solutions
        if text is None:
            is_practice = self._keys.mode is Mode.PRACTICE
            return (Solutions.AFTER_ANSWER if is_practice else Solutions.AFTER_CLOSING), None
        if any(map(str.isdigit, text)):
            return Solutions.AFTER_CLOSING, self._moment(text, time.min, "solutions")
        known = [
            each.value
            for each in Solutions
            if not (self._is_exam and each is Solutions.AFTER_ANSWER)
        ]
        if as_keyword(text) in known:
            return Solutions(as_keyword(text)), None
        remedy = f"Use a date, or one of: {', '.join(known)}."
        self._report(f'"solutions" cannot be "{text}" here. {remedy}', "solutions")
        return Solutions.NEVER, None

    def _duration(self) -> timedelta | None:
        text = self._keys.duration
        try:
            return None if text is None else read_duration(text)
        except ValueError as error:
            self._report(f'"{text}" {error}', "duration")
            return None
