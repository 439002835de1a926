"""What new dates would leave behind: a group, an extension, or marks that were on show."""

from collections.abc import Iterator
from datetime import datetime

from ardoise.base.wording import Wording, say
from ardoise.publishing.effects import Cohort
from ardoise.runtime.course import Course
from ardoise.teaching.schedule.extensions import is_overtaken
from ardoise_graders.items.course import Assignment, Dates, Mode
from ardoise_graders.items.rule_keys import group_key


def date_warnings(old: Course, new: Course, cohort: Cohort, now: datetime) -> Iterator[Wording]:
    for after in new.outline.assignments:
        if (before := old.assignment(after.id)) and before != after:
            yield from _groups_left_behind(before, after)
            yield from _overtaken_extensions(before, after, cohort)
            yield from _hidden_marks(before, after, cohort, now)


def _groups_left_behind(before: Assignment, after: Assignment) -> Iterator[Wording]:
    earlier = {group_key(name): dates for name, dates in before.group_dates.items()}
    for name, dates in after.group_dates.items():
        had = earlier.get(group_key(name))
        if had and (ends := _left_behind(had, dates, before.rules, after.rules)):
            own, common = (each.astimezone(after.rules.zone) for each in ends)
            yield say(
                "{assignment}: the group {group} stays at {own}, while the others move to "
                "{common}. Check its dates under groups, in course.yaml.",
                assignment=after.id,
                group=name,
                own=own,
                common=common,
            )


def _left_behind(
    had: Dates, has: Dates, common_was: Dates, common: Dates
) -> tuple[datetime, datetime] | None:
    """A date of the group that stays while the common one moves, and ends up before it."""
    for key in ("due", "closes", "opens"):
        own, others = getattr(has, key), getattr(common, key)
        stays = own == getattr(had, key) and others != getattr(common_was, key)
        if stays and own and others and own < others:
            return own, others
    return None


def _overtaken_extensions(
    before: Assignment, after: Assignment, cohort: Cohort
) -> Iterator[Wording]:
    terms, students = cohort.terms, cohort.students
    logins = {each.account.id: each.account.login for each in students}
    holders = [
        logins.get(each.account_id) if each.account_id else each.group
        for each in terms.extensions.get(after.id, ())
        if is_overtaken(terms, each, after, students)
        and not is_overtaken(terms, each, before, students)
    ]
    if named := tuple(dict.fromkeys(filter(None, holders))):
        yield say(
            "{assignment}: the new deadline overtakes the extension of {holders}. "
            "Grant a later one if they are to keep more time.",
            assignment=after.id,
            holders=named,
        )


def _hidden_marks(
    before: Assignment, after: Assignment, cohort: Cohort, now: datetime
) -> Iterator[Wording]:
    shows = cohort.terms.shows_scores
    if before.rules.mode is after.rules.mode is Mode.EXAM and any(
        shows(each, before, now) and not shows(each, after, now) for each in cohort.students
    ):
        yield say(
            "{exam}: its released marks are hidden again, until it is over for the class.",
            exam=after.id,
        )
