"""A course as compiled: its settings, assignments and rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from pydantic import AwareDatetime

from ardoise_graders.frozen import Frozen
from ardoise_graders.items.version import Version
from ardoise_graders.problems import Problem
from ardoise_graders.translations import Language


class Mode(StrEnum):
    PRACTICE = "practice"
    HOMEWORK = "homework"
    EXAM = "exam"


class Rules(Frozen):
    mode: Mode = Mode.PRACTICE
    opens: AwareDatetime | None = None
    due: AwareDatetime | None = None
    closes: AwareDatetime | None = None
    attempts: int | None = None
    duration: timedelta | None = None
    access_code: str | None = None


class Assignment(Frozen):
    id: str
    title: str
    rules: Rules
    items: tuple[str, ...]


@dataclass(frozen=True)
class Settings:
    """What an item takes from its course."""

    language: Language = "en"
    packages: tuple[str, ...] = ()


class Outline(Frozen):
    """What `course.yaml` says, with its defaults filled in."""

    id: str
    title: str
    language: Language
    timezone: str
    packages: tuple[str, ...] = ()
    assignments: tuple[Assignment, ...]
    has_course_file: bool


@dataclass(frozen=True)
class CompiledCourse:
    outline: Outline
    versions: Mapping[str, Version]
    """By item id, those that no assignment lists included."""
    warnings: tuple[Problem, ...]
