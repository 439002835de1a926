"""Files in, versions out."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType

from ardoise_graders.base.problems import BrokenFiles, Problem
from ardoise_graders.items.build import Builder, Built, duplicate_ids, survey
from ardoise_graders.items.course import CompiledCourse, Origin, Outline
from ardoise_graders.items.course_file import CourseFile
from ardoise_graders.items.embed_problems import holding_problems
from ardoise_graders.items.folder import Folder
from ardoise_graders.items.parallel import in_parallel
from ardoise_graders.items.version import Version
from ardoise_graders.sandbox.pool import Sandbox

Progress = Callable[[int, int], None]
"""Called with the number of files done, and their total."""

NO_ITEMS = "There is no item here. Add a NAME.md with front matter: see `ardoise new`."
NOT_AN_ITEM = "This is not an item: it must start with front matter, between two lines of ---."


def compile_course(
    folder: Path,
    sandbox: Sandbox,
    *,
    course_id: str | None = None,
    previous: Mapping[str, Version] = MappingProxyType({}),
    fingerprints: Mapping[str, str] = MappingProxyType({}),
    progress: Progress | None = None,
) -> CompiledCourse:
    """Raises `BrokenFiles` with every problem. Versions in `previous` are reused if unchanged."""
    if not folder.is_dir():
        raise BrokenFiles([Problem(str(folder), 1, "This is not a folder. Name the course's.")])
    course_file = CourseFile(Folder(folder.resolve()))
    paths, problems = survey(course_file.folder)
    builder = Builder(course_file.folder, course_file.settings, sandbox, previous, fingerprints)
    items = build_all(builder.build, paths, progress)
    outline, course_problems = assemble(course_file, items, course_id)
    problems += [*course_problems, *(problem for item in items for problem in item.problems)]
    versions = {item.item_id: item.version for item in items if item.version}
    if len(versions) < len(items) or not all(problem.is_warning for problem in problems):
        raise BrokenFiles(problems)
    origins = {item.item_id: Origin(item.file, item.fingerprint) for item in items}
    return CompiledCourse(outline, versions, tuple(sorted(set(problems))), origins)


def compile_item(path: Path, sandbox: Sandbox, *, is_for_pages: bool = True) -> Version:
    """One file, with the settings of the nearest `course.yaml`. Raises `BrokenFiles`."""
    course_file = CourseFile(Folder.around(path))
    folder, path = course_file.folder, path.parent.resolve() / path.name
    if course_file.problems:
        raise BrokenFiles(course_file.problems)
    item = Builder(folder, course_file.settings, sandbox, {}, is_for_pages=is_for_pages).build(path)
    if item is None:
        raise folder.broken(path, NOT_AN_ITEM)
    if item.version is None:
        raise BrokenFiles(item.problems)
    return item.version


def build_all(
    build: Callable[[Path], Built | None], paths: Sequence[Path], progress: Progress | None
) -> list[Built]:
    items = []
    for done, item in enumerate(in_parallel(build, paths), 1):
        if item:
            items.append(item)
        if progress:
            progress(done, len(paths))
    return items


def assemble(
    course_file: CourseFile, items: Sequence[Built], course_id: str | None = None
) -> tuple[Outline, list[Problem]]:
    """The outline, and the problems that belong to no single item."""
    outline = course_file.outline({item.item_id: item.file for item in items}, course_id)
    problems = [*course_file.problems, *duplicate_ids(items), *holding_problems(outline, items)]
    priced = {item_id for each in outline.assignments for item_id in each.item_points}
    unmarked = {
        item.item_id
        for item in items
        if item.item_id in priced
        and item.version
        and not item.version.variants[0].question.earns_points
    }
    problems += course_file.unearned_points(outline, unmarked)
    points = {item.item_id: item.version.points if item.version else item.points for item in items}
    known = {item_id: each for item_id, each in points.items() if each is not None}
    problems += course_file.unequal_points(outline, known)
    if not items:
        problems.append(Problem(".", 1, NO_ITEMS))
    return outline, problems
