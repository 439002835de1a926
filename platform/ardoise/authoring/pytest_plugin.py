"""Loaded by every pytest run on the machine, so it imports Ardoise only once it meets a course."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from ardoise.authoring.pytest_course import CourseGrader

WARNING = "ardoise_warning"
"""Names the properties of a test's report that hold its item's warnings."""

_FRONT_MATTER = re.compile(rb"(?:\xef\xbb\xbf)?\s*---[ \t]*[\r\n](.*?)(?:[\r\n]---|\Z)", re.DOTALL)
_TYPE = re.compile(rb"""(?:^|[\r\n])type: *["']?(\w+)""")
_ASSIGNMENTS = re.compile(rb"(?:^|[\r\n]|\xbf)assignments:")
_HEAD_BYTES = 500_000


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--ardoise-unconfined",
        action="store_true",
        help="run exercises' code without the kernel's protection",
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not (_is_course_file(file_path) or _is_item(file_path, parent.config)):
        return None
    from ardoise.authoring.pytest_course import CheckedFile

    return CheckedFile.from_parent(parent, path=file_path)


@pytest.fixture(scope="module")
def grade(request: pytest.FixtureRequest) -> "CourseGrader":
    """`grade(item, answer, variant=1)`: the verdict of an Ardoise item of this file's course."""
    from ardoise.authoring.pytest_course import CourseGrader

    return CourseGrader(request.config, request.path)


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    if warnings := sorted(set(_warnings(terminalreporter))):
        terminalreporter.section("Ardoise warnings")
        terminalreporter.write_line("\n".join(warnings))


def _warnings(reporter: pytest.TerminalReporter) -> Iterator[str]:
    for report in (*reporter.getreports("passed"), *reporter.getreports("failed")):
        properties = getattr(report, "user_properties", ())
        yield from (str(value) for name, value in properties if name == WARNING)


def _is_course_file(path: Path) -> bool:
    return path.name == "course.yaml" and bool(_ASSIGNMENTS.search(_head(path)))


def _is_item(path: Path, config: pytest.Config) -> bool:
    if path.suffix.lower() != ".md" or path.name.startswith("."):
        return False
    if not (front_matter := _FRONT_MATTER.match(_head(path))):
        return False
    if any(_is_course_file(folder / "course.yaml") for folder in path.parents):
        return True
    kind = _TYPE.search(front_matter[1])
    if not kind or config.args_source is pytest.Config.ArgsSource.INVOCATION_DIR:
        return False
    from ardoise_graders.kinds.registry import KINDS

    return kind[1].decode().lower() in KINDS


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_HEAD_BYTES)
    except OSError:
        return b""
