"""`ardoise check`: compiles, proves, and gathers every problem."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ardoise.authoring.proof import prove
from ardoise_graders.base.problems import BrokenFiles, Problem
from ardoise_graders.items.build import Builder, Built, duplicate_ids, our_fault, survey
from ardoise_graders.items.compiler import NO_ITEMS, NOT_AN_ITEM, Progress, assemble, build_all
from ardoise_graders.items.course_file import CourseFile
from ardoise_graders.items.folder import COURSE_FILE, Folder
from ardoise_graders.sandbox.errors import AuthorsError, SandboxUnavailable
from ardoise_graders.sandbox.pool import Sandbox


@dataclass(frozen=True)
class CheckReport:
    item_count: int
    problems: tuple[Problem, ...]
    """Their files are named from the working folder."""

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if not problem.is_warning]

    @property
    def warnings(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.is_warning]


class CourseChecker:
    """Checks the files of one course."""

    def __init__(self, folder: Folder, sandbox: Sandbox) -> None:
        self._folder, self._sandbox = folder, sandbox
        self._course_file = CourseFile(folder)
        self._builder = Builder(folder, self._course_file.settings, sandbox, {})

    def item(self, path: Path) -> CheckReport:
        item = self._proven(path)
        problems = item.problems if item else [Problem(self._folder.name(path), 1, NOT_AN_ITEM)]
        return self._report(int(item is not None), [*self._course_file.problems, *problems])

    def items(self, paths: Sequence[Path], progress: Progress | None) -> CheckReport:
        """Some of the course's files, without its assignments."""
        items = build_all(self._proven, paths, progress)
        problems = [problem for item in items for problem in item.problems]
        problems += [*self._course_file.problems, *duplicate_ids(items)]
        return self._report(len(items), problems)

    def outline(self) -> CheckReport:
        """What belongs to no single item. It compiles none."""
        paths, problems = survey(self._folder)
        items = [item for path in paths if (item := self._builder.identify(path))]
        return self._report(0, problems + assemble(self._course_file, items)[1])

    def course(self, progress: Progress | None) -> CheckReport:
        paths, problems = survey(self._folder)
        items = build_all(self._proven, paths, progress)
        problems += [problem for item in items for problem in item.problems]
        return self._report(len(items), problems + assemble(self._course_file, items)[1])

    def _proven(self, path: Path) -> Built | None:
        item = self._builder.build(path)
        if item is None or item.source is None or item.version is None:
            return item
        try:
            found = prove(item.source, item.version, self._sandbox)
        except SandboxUnavailable:
            raise
        except AuthorsError as error:
            found = [item.source.python_problem(error.text, error.line)]
        except Exception as error:
            found = [our_fault(item.file, error)]
        # Without its version, so that memory does not grow with the course's images.
        return replace(
            item, problems=(*item.problems, *found), version=None, points=item.version.points
        )

    def _report(self, item_count: int, problems: Iterable[Problem]) -> CheckReport:
        return CheckReport(item_count, from_working_folder(problems, self._folder))


def check_path(path: Path, sandbox: Sandbox, progress: Progress | None = None) -> CheckReport:
    """An item or its Python, a course, a folder inside one, or a folder of courses."""
    path = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    if path.name == COURSE_FILE:
        path = path.parent
    folder = Folder.around(path)
    try:
        if not path.is_dir():
            item = path.with_suffix(".md") if path.suffix == ".py" else path
            return CourseChecker(folder, sandbox).item(item)
        reports = list(_folder_reports(folder, path, sandbox, progress))
    except BrokenFiles as broken:
        return CheckReport(0, from_working_folder(broken.problems, folder))
    problems = tuple(problem for report in reports for problem in report.problems)
    count = sum(report.item_count for report in reports)
    return CheckReport(count, problems if count or problems else (Problem(str(path), 1, NO_ITEMS),))


def _folder_reports(
    folder: Folder, path: Path, sandbox: Sandbox, progress: Progress | None
) -> Iterator[CheckReport]:
    files = list(Folder(path).walk())
    courses = [file.parent for file in files if file.name == COURSE_FILE]
    if folder.root == path and (path in courses or not courses):
        yield CourseChecker(folder, sandbox).course(progress)
        return
    for course in courses:
        yield CourseChecker(Folder(course), sandbox).course(progress)
    loose = [
        file
        for file in files
        if file.suffix.lower() == ".md" and not any(map(file.is_relative_to, courses))
    ]
    yield CourseChecker(folder, sandbox).items(loose, progress)


def from_working_folder(problems: Iterable[Problem], folder: Folder) -> tuple[Problem, ...]:
    """Sorted, and named so that an editor can open them."""
    root, here = folder.root, Path.cwd()
    prefix = root.relative_to(here) if root.is_relative_to(here) else root
    return tuple(replace(one, file=str(prefix / one.file)) for one in sorted(set(problems)))
