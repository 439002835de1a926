"""Differences between two publications, so that a teacher notices a wrong zip."""

from collections.abc import Mapping
from dataclasses import dataclass

from ardoise.runtime.course import Course


@dataclass(frozen=True)
class Ids:
    added: list[str]
    changed: list[str]
    removed: list[str]


@dataclass(frozen=True)
class Differences:
    items: Ids
    assignments: Ids
    settings: list[str]
    """Of the course as a whole, named as in `course.yaml`."""


def differences(old: Course | None, new: Course) -> Differences:
    before, after = _assignments(old), _assignments(new)
    settings = _compare(_settings(old), _settings(new)).changed
    if before.keys() == after.keys() and list(before) != list(after):
        settings.append("assignments")
    return Differences(
        _compare(old.items if old else {}, new.items), _compare(before, after), settings
    )


def _assignments(course: Course | None) -> dict[str, object]:
    return {each.id: each for each in course.outline.assignments} if course else {}


def _settings(course: Course | None) -> dict[str, object]:
    return course.outline.model_dump(exclude={"assignments", "has_course_file"}) if course else {}


def _compare(old: Mapping[str, object], new: Mapping[str, object]) -> Ids:
    return Ids(
        added=[each for each in new if each not in old],
        changed=[each for each in new if each in old and old[each] != new[each]],
        removed=sorted(old.keys() - new.keys()),
    )
