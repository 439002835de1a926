"""From a course's rules, and what staff have granted, to the rules that bind one student."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction

from ardoise.accounts.people import Member
from ardoise.assignments.rules import Phase, phase
from ardoise.exams.timing import Sitting, bell, with_extra_time
from ardoise_graders.items.course import Assignment, Dates, Mode, Rules, Solutions
from ardoise_graders.items.rule_keys import group_key


@dataclass(frozen=True)
class Extension:
    account_id: int | None
    group: str | None
    due: datetime
    closes: datetime

    def covers(self, member: Member) -> bool:
        return self.account_id == member.account.id or self.group in member.groups


@dataclass(frozen=True)
class Terms:
    """What holds in a course besides its `course.yaml`. `Terms()` is a course with none of it."""

    extensions: Mapping[str, Sequence[Extension]] = field(default_factory=dict)
    """By assignment id, less the revoked."""
    extra_times: Mapping[int, Fraction] = field(default_factory=dict)
    """By account id."""
    releases: Mapping[str, datetime] = field(default_factory=dict)
    """By assignment id."""
    endings: Mapping[str, Sequence[datetime]] = field(default_factory=dict)
    """The same, oldest first, with those taken back: what was seen cannot be unseen."""
    sittings: Mapping[tuple[str, int], Sitting] = field(default_factory=dict)
    """By assignment id and account id."""
    uncollected: frozenset[str] = frozenset()
    """Ids of the exams that someone in the class is still sitting."""
    only_for: int | None = None
    """The account whose sittings were loaded, unless everyone's were."""

    def rules_for(self, member: Member, assignment: Assignment) -> Rules:
        """The assignment's, with this person's own dates and duration."""
        rules = rules_of_groups(assignment, member.groups)
        extensions = self.extensions_for(member, assignment)
        if rules.mode is not Mode.EXAM:
            return _extended(rules, extensions)
        share = self.extra_times.get(member.account.id, Fraction(0))
        return self._exam_rules(
            assignment, rules, extensions, share, self.sitting(member, assignment)
        )

    def extensions_for(self, member: Member, assignment: Assignment) -> list[Extension]:
        return [each for each in self.extensions.get(assignment.id, ()) if each.covers(member)]

    def sitting(self, member: Member, assignment: Assignment) -> Sitting | None:
        if self.only_for not in (None, member.account.id):
            raise ValueError("These terms were loaded for someone else.")
        return self.sittings.get((assignment.id, member.account.id))

    def is_released(self, assignment: Assignment) -> bool:
        """Only an exam's marks wait for a release."""
        return assignment.rules.mode is not Mode.EXAM or assignment.id in self.releases

    def shows_scores(self, student: Member, assignment: Assignment, now: datetime) -> bool:
        """Someone who sits an exam after its release waits for their own bell."""
        if assignment.rules.mode is not Mode.EXAM:
            return True
        is_over = phase(self.rules_for(student, assignment), now) is Phase.CLOSED
        return is_over and self.is_released(assignment)

    def last_closing(self, assignment: Assignment) -> datetime | None:
        """When the last group or extension closes, sittings aside. None if one never does."""
        common = [rules_of_groups(assignment, [name]) for name in assignment.group_dates]
        candidates = [*common, assignment.rules]
        extensions = self.extensions.get(assignment.id, ())
        if assignment.rules.mode is Mode.EXAM:
            share = max(self.extra_times.values(), default=Fraction(0))
            ends = [
                self._exam_rules(assignment, one, extensions, share, None) for one in candidates
            ]
        else:
            ends = [_extended(one, extensions) for one in candidates]
        return _latest(rules.closes for rules in ends)

    def solutions_are_out(self, assignment: Assignment, now: datetime) -> bool:
        """Whether nobody can gain from them any more, and their date, if they have one, is past."""
        rules, last = assignment.rules, self.last_closing(assignment)
        if rules.solutions is Solutions.NEVER or not self.is_released(assignment):
            return False
        if rules.mode is Mode.EXAM and assignment.id in self.uncollected:
            return False
        if rules.solutions_from and now < rules.solutions_from:
            return False
        return now > last if last else rules.solutions_from is not None

    def _exam_rules(
        self,
        exam: Assignment,
        rules: Rules,
        extensions: Sequence[Extension],
        share: Fraction,
        sitting: Sitting | None,
    ) -> Rules:
        # A release ends the exam, except for those who are to sit it later.
        endings = list(self.endings.get(exam.id, ()))
        if rules.opens and rules.closes:
            endings = [each for each in endings if each >= rules.opens]
        closes = _extended(rules, extensions).closes
        granted = max((each.closes for each in extensions), default=None)
        if granted and endings and granted > endings[0]:
            closes, endings = granted, []
        rules = with_extra_time(rules, closes, share)
        end = bell(rules, sitting, endings)
        return rules.model_copy(update={"due": end, "closes": end})


def rules_of_groups(assignment: Assignment, groups: Iterable[str]) -> Rules:
    """Someone in several groups that have dates gets the widest."""
    if not assignment.group_dates:
        return assignment.rules
    keys = set(map(group_key, groups))
    own = [dates for name, dates in assignment.group_dates.items() if group_key(name) in keys]
    if not own:
        return assignment.rules
    openings = [dates.opens for dates in own if dates.opens]
    widest = Dates(
        opens=min(openings) if len(openings) == len(own) else None,
        due=_latest(dates.due for dates in own),
        closes=_latest(dates.closes for dates in own),
    )
    return assignment.rules.model_copy(update=dict(widest))


def _extended(rules: Rules, extensions: Sequence[Extension]) -> Rules:
    """An extension never brings a date forward, and several do not add up."""
    if not extensions:
        return rules
    due = _latest([rules.due, *(each.due for each in extensions)])
    closes = _latest([rules.closes, *(each.closes for each in extensions)])
    return rules.model_copy(update={"due": due, "closes": closes})


def _latest(deadlines: Iterable[datetime | None]) -> datetime | None:
    """None, for no deadline, is later than any."""
    listed = list(deadlines)
    return None if None in listed else max(filter(None, listed))
