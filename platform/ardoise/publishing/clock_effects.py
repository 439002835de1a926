"""What a publication would do to those who are writing an exam, each by name."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from ardoise.accounts.people import Member
from ardoise.base.wording import Declined, Wording, say
from ardoise.policy.rules import Phase, phase
from ardoise.policy.running_clocks import ClockChange, RunningClock
from ardoise.policy.terms import Terms
from ardoise.runtime.course import Course
from ardoise_graders.items.course import Assignment, Mode


def clock_effects(
    new: Course,
    writing: Sequence[RunningClock],
    changes: Sequence[ClockChange],
    terms: Terms,
    now: datetime,
) -> Iterator[Wording]:
    """Raises `Declined` if students would lose access to an exam that they are writing."""
    for exam_id in dict.fromkeys(each.exam.id for each in writing):
        exam = new.assignment(exam_id)
        if exam and exam.rules.mode is Mode.EXAM:
            yield from _clocks(exam, [each for each in changes if each.writer.exam.id == exam_id])
            continue
        students = [each.member for each in writing if each.exam.id == exam_id]
        names = tuple(map(_name, students))
        if not (exam or _is_renamed(exam_id, writing, new)):
            yield say(
                "{exam}: this exam is removed, which ends it for those who are writing: "
                "{students}.",
                exam=exam_id,
                students=names,
            )
            continue
        if not exam or any(
            phase(terms.rules_for(each, exam), now) is not Phase.OPEN for each in students
        ):
            cause = say(
                "{exam}: this would lock out those who are writing this exam: {students}. "
                "Publish once they have finished, or end it by releasing its marks.",
                exam=exam_id,
                students=names,
            )
            raise Declined(cause)
        yield say(
            "{exam}: the clock stops, and what is only saved is no longer collected, "
            "for {students}.",
            exam=exam_id,
            students=names,
        )


def _is_renamed(exam_id: str, writing: Sequence[RunningClock], new: Course) -> bool:
    items = next(set(each.exam.items) for each in writing if each.exam.id == exam_id)
    exams = (each for each in new.outline.assignments if each.rules.mode is Mode.EXAM)
    return any(items <= set(each.items) for each in exams)


def _clocks(exam: Assignment, changes: Sequence[ClockChange]) -> Iterator[Wording]:
    def local(end: datetime | None) -> object:
        return end.astimezone(exam.rules.zone) if end else say("no set time")

    moved = tuple(
        say(
            "{student} ends at {new} instead of {old}",
            student=_name(each.writer.member),
            old=local(each.writer.ends_at),
            new=local(each.ends_at),
        )
        for each in changes
        if each.ends_at != each.writer.ends_at
    )
    if moved:
        yield say("{exam}: running clocks change: {changes}.", exam=exam.id, changes=moved)
    kept = tuple(_name(one.writer.member) for one in changes if one.ends_at == one.writer.ends_at)
    if kept:
        yield say(
            "{exam}: those who are writing go on, and keep their clock: {students}.",
            exam=exam.id,
            students=kept,
        )


def _name(student: Member) -> str:
    return f"{student.account.name} ({student.account.login})"
