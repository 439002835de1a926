"""One item as its teacher has it now, compiled alone: the course's size does not count."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ardoise.accounts.people import Account
from ardoise.authoring.proof import prove
from ardoise.publishing.editing.catalogue import ListedItem, list_items, read_item
from ardoise.publishing.editing.edits import reading_files
from ardoise.publishing.editing.scratch import (
    ScratchFolder,
    edits_of,
    has_same_files,
    scratch_folder,
)
from ardoise.runtime.course import Course
from ardoise.runtime.site import Site
from ardoise_graders.base.problems import Problem
from ardoise_graders.items.build import Builder, Built, duplicate_ids
from ardoise_graders.items.compiler import NOT_AN_ITEM, assemble
from ardoise_graders.items.course import Mode, Outline, Settings
from ardoise_graders.items.course_file import CourseFile
from ardoise_graders.items.embeds import held_ids
from ardoise_graders.items.folder import COURSE_FILE
from ardoise_graders.items.version import Version
from ardoise_graders.sandbox.errors import AuthorsError

CACHED_PREVIEWS = 32


@dataclass(frozen=True)
class _Compiled:
    built: Built
    seen: dict[str, str]
    settings: Settings
    last_version: Version | None
    """The last that compiled. Its cases and variants serve again while the Python is the same."""


class Previews:
    """Thread-safe. Its cache only saves time: any process can answer any request."""

    def __init__(self) -> None:
        self._cache: OrderedDict[tuple[str, int, str], _Compiled] = OrderedDict()
        self._lock = threading.Lock()

    def item(self, site: Site, viewer: Account, course_id: str, path: str) -> Built:
        """Raises `SandboxUnavailable`."""
        with reading_files(site, viewer, course_id) as copy:
            course, edits, listed = copy.context.course, edits_of(copy), read_item(copy, path)
            key, settings = (course.id, viewer.id, path), settings_of(course.outline)
            last = self._cache.get(key)
            if last and last.settings == settings and has_same_files(last.seen, copy, edits):
                return last.built
        if listed is None:
            return Built("", path, (Problem(path, 1, NOT_AN_ITEM),))
        with scratch_folder(site, course.id, edits) as folder:
            # Looked for in any case, so that an edit of it is noticed.
            folder.exists(folder.root / COURSE_FILE)
            own = CourseFile(folder).settings if COURSE_FILE in edits else settings
            previous = _previous(course, listed.id, folder, path, last)
            # No fingerprint matches, so that a live item's warnings are found too.
            builder = Builder(folder, own, site.sandbox, previous, {listed.id: ""})
            built = builder.build(folder.root / path) or Built("", path)
        kept = built.version or (last.last_version if last else None)
        self._remember(key, _Compiled(built, folder.seen, settings, kept))
        return built

    def shown(self, site: Site, viewer: Account, course_id: str, path: str) -> Version | None:
        """The item's version or, while it has an error, the last that compiled."""
        version = self.item(site, viewer, course_id, path).version
        last = self._cache.get((course_id, viewer.id, path))
        return version or (last.last_version if last else None)

    def held(
        self, site: Site, viewer: Account, course_id: str, lesson: Version
    ) -> dict[str, Version]:
        """By path, the items that a lesson holds and that compile."""
        if not (ids := set(held_ids(lesson))):
            return {}
        with reading_files(site, viewer, course_id) as copy:
            live = copy.context.course.items
            items = [each for each in list_items(copy) if each.id in ids]
        versions = {
            each.path: site.course_cache.version(live[each.id].version_id)
            if each.id in live and not each.is_edited
            else self.item(site, viewer, course_id, each.path).version
            for each in items
        }
        return {path: version for path, version in versions.items() if version}

    def check(self, site: Site, viewer: Account, course_id: str, path: str) -> list[Problem]:
        """All that `ardoise check` says of an item, or of `course.yaml`. It may take seconds."""
        built = None if path == COURSE_FILE else self.item(site, viewer, course_id, path)
        with reading_files(site, viewer, course_id) as copy:
            course, edits, listed = copy.context.course, edits_of(copy), list_items(copy)
        items = _with_others(built, listed)
        found = [*duplicate_ids(items), *(built.problems if built else ())]
        if built is None or (built.source and "![[" in built.source.statement):
            with scratch_folder(site, course.id, edits) as folder:
                found += assemble(CourseFile(folder), items, course.id)[1]
        others = {each.path for each in listed} | {COURSE_FILE}
        found = [each for each in found if each.file == path or each.file not in others]
        if built and built.source and built.version:
            try:
                found += prove(built.source, built.version, site.sandbox)
            except AuthorsError as error:
                found.append(built.source.python_problem(error.text, error.line))
        return sorted(set(found))

    def _remember(self, key: tuple[str, int, str], compiled: _Compiled) -> None:
        with self._lock:
            self._cache[key] = compiled
            self._cache.move_to_end(key)
            while len(self._cache) > CACHED_PREVIEWS:
                self._cache.popitem(last=False)


def _previous(
    course: Course, item_id: str, folder: ScratchFolder, path: str, last: _Compiled | None
) -> dict[str, Version]:
    """The live version, as in a publication, unless only the last one has this Python."""
    item = course.items.get(item_id)
    live = folder.site.course_cache.version(item.version_id) if item else None
    recent = last.last_version if last else None
    is_edited = folder.name((folder.root / path).with_suffix(".py")) in folder.edits
    chosen = recent if is_edited and recent and recent.item_id == item_id else live
    return {item_id: chosen} if chosen else {}


def settings_of(outline: Outline) -> Settings:
    exams = (each for each in outline.assignments if each.rules.mode is Mode.EXAM)
    in_exams = frozenset(item for exam in exams for item in exam.items)
    return Settings(outline.language, outline.packages, in_exams)


def _with_others(built: Built | None, listed: Sequence[ListedItem]) -> list[Built]:
    """The others by their ids alone, and first, so that a shared id is reported in this one."""
    others = [Built(each.id, each.path) for each in listed if not built or each.path != built.file]
    return [*others, replace(built, problems=())] if built else others
