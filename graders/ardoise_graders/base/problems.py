"""What is wrong with a course's files, told to its author."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Problem:
    file: str
    line: int
    text: str
    """The cause, then the remedy."""
    is_warning: bool = False

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {'warning: ' if self.is_warning else ''}{self.text}"


@dataclass(frozen=True)
class Finding:
    """A problem that `check` finds in an item's Python."""

    text: str
    line: int | None
    is_warning: bool = False


class BrokenFiles(Exception):
    """At least one of the problems is an error."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(sorted(set(problems)))
        super().__init__("\n".join(map(str, self.problems)))
