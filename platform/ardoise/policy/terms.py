"""From a course's rules, and what staff have granted, to the rules that bind one student."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from fractions import Fraction

from ardoise.accounts.people import Member
from ardoise.policy.exam_timing import (
    GRACE,
    Sitting,
    exam_end,
    extra_time,
    unaided_end,
    with_extra_time,
)
from ardoise.policy.rules import Phase, last_instant, phase
from ardoise.policy.teams.membership import NO_TEAMS, Teams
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
    """Release times, oldest first, even if taken back: students may have seen their marks."""
    sittings: Mapping[tuple[str, int], Sitting] = field(default_factory=dict)
    """By assignment id and account id."""
    uncollected: frozenset[str] = frozenset()
    """Ids of the exams that someone in the class is still sitting."""
    unfinished: Mapping[str, Sequence[tuple[datetime, datetime | None]]] = field(
        default_factory=dict
    )
    """By id of a released exam, the start and end of each sitting that is not collected."""
    draws: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By assignment id, those of the account that it is `only_for`."""
    teams: Teams = NO_TEAMS
    only_for: int | None = None
    """The account whose sittings were loaded, unless everyone's were."""

    def rules_for(self, member: Member, assignment: Assignment) -> Rules:
        """The assignment's, with this person's own dates and duration."""
        rules = rules_of_groups(assignment, member.groups)
        extensions = self.extensions_for(member, assignment) if self.extensions else []
        if rules.mode is not Mode.EXAM:
            rules = _extended(rules, extensions)
            return self._with_teammates(member, assignment, rules) if assignment.teams else rules
        extra, sitting = self.extra_for(member, assignment), self.sitting(member, assignment)
        return self._exam_rules(assignment, rules, extensions, extra, sitting)

    def _with_teammates(self, member: Member, assignment: Assignment, own: Rules) -> Rules:
        """A team has one mark, so it has one deadline: the latest that any member has."""
        team = self.teams.of(member.account.id, assignment.id)
        granted, everyones = self.extensions.get(assignment.id, ()), [own]
        for key, groups in team.members.items() if team else ():
            if key != member.account.id:
                theirs = [one for one in granted if one.account_id == key or one.group in groups]
                everyones.append(_extended(rules_of_groups(assignment, groups), theirs))
        due, closes = _latest(r.due for r in everyones), _latest(r.closes for r in everyones)
        return own.model_copy(update={"due": due, "closes": closes})

    def extensions_for(self, member: Member, assignment: Assignment) -> list[Extension]:
        return [each for each in self.extensions.get(assignment.id, ()) if each.covers(member)]

    def sitting(self, member: Member, assignment: Assignment) -> Sitting | None:
        if self.only_for not in (None, member.account.id):
            raise ValueError("These terms were loaded for someone else.")
        return self.sittings.get((assignment.id, member.account.id))

    def is_released(self, assignment: Assignment) -> bool:
        """Only an exam's marks wait for a release."""
        return assignment.rules.mode is not Mode.EXAM or assignment.id in self.releases

    def extensions_in_force(self, member: Member, assignment: Assignment) -> list[Extension]:
        """Less those that a new deadline has overtaken."""
        granted = self.extensions_for(member, assignment)
        return [each for each in granted if self.gives_time(each, assignment, member.groups)]

    def gives_time(
        self, extension: Extension, assignment: Assignment, groups: Iterable[str]
    ) -> bool:
        """Whether it moves any date of someone who is in these groups."""
        rules = rules_of_groups(assignment, groups)
        if rules.mode is not Mode.EXAM:
            return _extended(rules, [extension]) != rules
        extended = self._window(assignment, rules, [extension])
        return extended.closes != self._window(assignment, rules).closes

    def shows_scores(self, student: Member, assignment: Assignment, now: datetime) -> bool:
        """Even once released, an exam's marks wait until it ends for the student and class."""
        if assignment.rules.mode is not Mode.EXAM:
            return True
        return (
            self.is_released(assignment)
            and self._has_finished(student, assignment, now)
            and not self._is_open_to_a_group(student, assignment, now)
            and not self._is_open_beside(student, assignment, now)
        )

    def _has_finished(self, student: Member, exam: Assignment, now: datetime) -> bool:
        """Someone who sits it after its release waits until their last draft can have arrived."""
        rules, sitting = self.rules_for(student, exam), self.sitting(student, exam)
        is_after_release = rules.closes is not None and self.releases[exam.id] <= rules.closes
        has_grace = is_after_release and sitting is not None and not sitting.is_handed_in
        return phase(rules, now - GRACE if has_grace else now) is Phase.CLOSED

    def _is_open_to_a_group(self, student: Member, exam: Assignment, now: datetime) -> bool:
        """A group that has yet to open counts too, unless the release came after the student's."""
        opens = rules_of_groups(exam, student.groups).opens
        phases = {phase(self._window(exam, rules), now) for rules in _rules_of_each_group(exam)}
        came_first = opens is not None and self.releases[exam.id] < opens
        return Phase.OPEN in phases or (came_first and Phase.UPCOMING in phases)

    def _is_open_beside(self, student: Member, exam: Assignment, now: datetime) -> bool:
        """To someone who shares the student's hours, by an extension or on a longer clock.

        A later resit by one student does not take the marks back from the class.
        """
        rules, granted = rules_of_groups(exam, student.groups), self.extensions.get(exam.id, ())
        own = self._window(exam, rules, self.extensions_for(student, exam))
        others = [each for each in granted if each.account_id != student.account.id]
        if phase(own, now) is phase(self._window(exam, rules, others), now) is Phase.OPEN:
            return True
        return any(
            phase(own, started_at) is not Phase.CLOSED and (ends_at is None or now <= ends_at)
            for started_at, ends_at in self.unfinished.get(exam.id, ())
        )

    def last_closing(self, assignment: Assignment) -> datetime | None:
        """When the last group or extension closes, sittings aside. None if one never does."""
        candidates = _rules_of_each_group(assignment)
        extensions = self.extensions.get(assignment.id, ())
        if assignment.rules.mode is Mode.EXAM:
            ends = [self._window(assignment, one, extensions) for one in candidates]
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
        return now > last_instant(rules, last) if last else rules.solutions_from is not None

    def unaided_end(self, member: Member, exam: Assignment, sitting: Sitting) -> datetime | None:
        """Their end, if no time were added and nothing cut the exam short."""
        rules, extra = rules_of_groups(exam, member.groups), self.extra_for(member, exam)
        extensions = self.extensions_for(member, exam)
        return unaided_end(self._timed(exam, rules, extensions, extra, sitting)[0], sitting, extra)

    def extra_for(self, member: Member, exam: Assignment) -> timedelta:
        share = self.extra_times.get(member.account.id, Fraction(0))
        return extra_time(rules_of_groups(exam, member.groups), share)

    def _window(
        self, exam: Assignment, rules: Rules, extensions: Sequence[Extension] = ()
    ) -> Rules:
        """When the exam can be sat under these rules, with the class's longest extra time."""
        share = max(self.extra_times.values(), default=Fraction(0))
        return self._exam_rules(exam, rules, extensions, extra_time(rules, share), None)

    def _exam_rules(
        self,
        exam: Assignment,
        rules: Rules,
        extensions: Sequence[Extension],
        extra: timedelta,
        sitting: Sitting | None,
    ) -> Rules:
        rules, endings = self._timed(exam, rules, extensions, extra, sitting)
        opens, end = rules.opens, exam_end(rules, sitting, endings, extra)
        # A later opening is not for those who kept their clock, or who can never write again.
        if sitting and opens and (sitting.kept or (end and end < opens)):
            opens = min(opens, sitting.started_at)
        return rules.model_copy(update={"opens": opens, "due": end, "closes": end})

    def _timed(
        self,
        exam: Assignment,
        rules: Rules,
        extensions: Sequence[Extension],
        extra: timedelta,
        sitting: Sitting | None,
    ) -> tuple[Rules, list[datetime]]:
        """With the person's own closing time and duration; and the releases that stop them."""
        endings = list(self.endings.get(exam.id, ()))
        if sitting and sitting.kept and rules.opens and sitting.started_at < rules.opens:
            # They sit it ahead of their dates, and get no second session.
            if not rules.duration:
                rules = rules.model_copy(update={"closes": sitting.kept.until})
        elif rules.opens and rules.closes:
            # A release ends the exam, except for those who are to sit it later.
            endings = [each for each in endings if each >= rules.opens]
        closes = _extended(rules, extensions).closes
        granted = max((each.closes for each in extensions), default=None)
        if granted and endings and granted > endings[0]:
            closes, endings = granted, []
        return with_extra_time(rules, closes, extra), endings


def _rules_of_each_group(assignment: Assignment) -> list[Rules]:
    """With those of students in no group."""
    groups = (rules_of_groups(assignment, [name]) for name in assignment.group_dates)
    return [*groups, assignment.rules]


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
