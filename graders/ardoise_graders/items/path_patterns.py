"""Patterns that name items by their files, such as `bank/svd/*`."""

from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from ardoise_graders.base.names import composed


def is_pattern(text: str) -> bool:
    return not set(text).isdisjoint("/\\*?")


def matches(pattern: str, file: str) -> bool:
    """`*` stays in one folder, and `**` crosses any number. A folder stands for its own files."""
    names = PurePosixPath(file).parts
    wanted = PurePosixPath(composed(pattern).replace("\\", "/").strip("/")).parts
    spellings = [names, (*names[:-1], PurePosixPath(file).stem)]
    if wanted and (pattern.endswith("/") or not is_pattern(wanted[-1])):
        spellings.append(names[:-1])
    return any(_matches(wanted, each) for each in spellings)


def _matches(wanted: tuple[str, ...], names: tuple[str, ...]) -> bool:
    reached = {0}
    for part in wanted:
        if part == "**":
            reached = set(range(min(reached, default=len(names) + 1), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
    return len(names) in reached
