"""From `course.yaml` to an outline."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime, time, timedelta
from itertools import combinations
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, Field

from ardoise_graders.frozen import Frozen
from ardoise_graders.items.course import Assignment, Mode, Outline, Rules, Settings
from ardoise_graders.items.dates import read_duration, read_moment
from ardoise_graders.items.document import Document, read_document
from ardoise_graders.items.folder import COURSE_FILE, Folder
from ardoise_graders.items.names import Id, Title, suggestion, title_from, valid_id
from ardoise_graders.items.validation import validate
from ardoise_graders.kinds.base import Key, Uncompilable
from ardoise_graders.problems import BrokenFiles, Problem
from ardoise_graders.sandbox.errors import UnknownPackage
from ardoise_graders.sandbox.packages import resolve
from ardoise_graders.translations import Language

_BARE_DATE_MEANS = {"opens": time.min, "due": time.max, "closes": time.max}
_GRADEBOOK_COLUMNS = ("login", "name", "number", "group", "total")


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        remedy = suggestion(name, available_timezones(), "Write it like Europe/Paris.")
        raise ValueError(f'"{name}" is not a time zone. {remedy}') from None
    return name


def _package(name: str) -> str:
    if not name.replace("-", "_").isidentifier():
        raise ValueError(f'"{name}" is not the name of a package. Write it like scipy.')
    try:
        resolve((name,))
    except UnknownPackage as error:
        raise ValueError(str(error)) from None
    return name


class _AssignmentKeys(Frozen):
    id: Id
    title: Title | None = None
    mode: Mode = Mode.PRACTICE
    opens: str | None = None
    due: str | None = None
    closes: str | None = None
    attempts: Annotated[int, Field(ge=1, le=10_000, strict=True)] | None = None
    duration: str | None = None
    access_code: Title | None = None
    items: tuple[Id, ...]


class _CourseKeys(Frozen):
    id: Id | None = None
    title: Title | None = None
    language: Language = "en"
    timezone: Annotated[str, AfterValidator(_known_zone)] | None = None
    packages: tuple[Annotated[str, AfterValidator(_package)], ...] = ()
    assignments: tuple[_AssignmentKeys, ...] = ()


class CourseFile:
    """Reading never raises: faults gather in `problems`, so that those of items can join them."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.exists = os.path.lexists(folder.root / COURSE_FILE)
        self.problems: list[Problem] = []
        self._document = Document(COURSE_FILE, {}, {}, {})
        self._keys = self._read() if self.exists else _CourseKeys()
        self.settings = Settings(self._keys.language, tuple(sorted(set(self._keys.packages))))

    def outline(self, item_ids: Sequence[str], course_id: str | None) -> Outline:
        name = self._course_id(course_id)
        return Outline(
            id=name,
            title=self._keys.title or title_from(name),
            language=self.settings.language,
            timezone=self._keys.timezone or "UTC",
            packages=self.settings.packages,
            assignments=self._assignments(set(item_ids)) if self.exists else _practice(item_ids),
            has_course_file=self.exists,
        )

    def _read(self) -> _CourseKeys:
        try:
            text = self.folder.read_text(self.folder.root / COURSE_FILE)
            self._document = read_document(text, COURSE_FILE)
        except BrokenFiles as broken:
            self.problems += broken.problems
            return _CourseKeys()
        return self._valid_keys(self._document.data)

    def _valid_keys(self, data: Mapping[str, Any]) -> _CourseKeys:
        spellings = self._document.spellings
        try:
            return validate(
                _CourseKeys, data, self._report, subject="a course", spellings=spellings
            )
        except Uncompilable:
            # Items are still compiled, and with the wrong settings they would report false faults.
            settings = {key: data[key] for key in ("language", "packages") if key in data}
            return self._valid_keys(settings) if settings != data else _CourseKeys()

    def _course_id(self, chosen: str | None) -> str:
        try:
            return valid_id(chosen or self._keys.id or self.folder.root.name)
        except ValueError as error:
            self._report(f'{error} Give the course an "id".')
            return "course"

    def _assignments(self, item_ids: Collection[str]) -> tuple[Assignment, ...]:
        if not self._keys.assignments and not self.problems:
            self._report('Students will see nothing: add "assignments".', is_warning=True)
        for text, *at in _listing_faults(self._keys.assignments, item_ids):
            self._report(text, "assignments", *at)
        return tuple(
            Assignment(
                id=keys.id,
                title=keys.title or title_from(keys.id),
                rules=self._rules(keys, "assignments", index),
                items=keys.items,
            )
            for index, keys in enumerate(self._keys.assignments)
        )

    def _rules(self, keys: _AssignmentKeys, *at: Key) -> Rules:
        dates = dict(self._dates(keys, *at))
        for (earlier, start), (later, end) in combinations(dates.items(), 2):
            if end < start:
                self._report(f'"{later}" comes before "{earlier}". Fix one of them.', *at, later)
        for key in ("duration", "access_code"):
            if getattr(keys, key) and keys.mode is not Mode.EXAM:
                self._report(f'"{key}" is for exams. Remove it, or add "mode: exam".', *at, key)
        return Rules(
            mode=keys.mode,
            opens=dates.get("opens"),
            due=dates.get("due"),
            closes=dates.get("closes", dates.get("due")),
            attempts=keys.attempts,
            duration=self._duration(keys.duration, *at, "duration"),
            access_code=keys.access_code,
        )

    def _dates(self, keys: _AssignmentKeys, *at: Key) -> Iterator[tuple[str, datetime]]:
        zone = ZoneInfo(self._keys.timezone or "UTC")
        for key, bare_date_means in _BARE_DATE_MEANS.items():
            if (text := getattr(keys, key)) is None:
                continue
            if not self._keys.timezone:
                self._report('Dates are read as UTC: add a "timezone".', is_warning=True)
            try:
                yield key, read_moment(text, zone, bare_date_means)
            except ValueError as error:
                self._report(f'"{text}" {error}', *at, key)

    def _duration(self, text: str | None, *at: Key) -> timedelta | None:
        try:
            return None if text is None else read_duration(text)
        except ValueError as error:
            self._report(f'"{text}" {error}', *at)
            return None

    def _report(self, text: str, *at: Key, is_warning: bool = False) -> None:
        self.problems.append(self._document.problem(text, *at, is_warning=is_warning))


def _practice(item_ids: Sequence[str]) -> tuple[Assignment]:
    return (Assignment(id="practice", title="Practice", rules=Rules(), items=tuple(item_ids)),)


def _listing_faults(
    assignments: Sequence[_AssignmentKeys], item_ids: Collection[str]
) -> Iterator[tuple[str, *tuple[Key, ...]]]:
    open_in = {item: a.id for a in assignments if a.mode is not Mode.EXAM for item in a.items}
    taken = dict.fromkeys(_GRADEBOOK_COLUMNS, "a column of the gradebook")
    for index, assignment in enumerate(assignments):
        if owner := taken.get(assignment.id):
            yield f'"{assignment.id}" already names {owner}. Choose another id.', index, "id"
        taken[assignment.id] = "an assignment"
        revealed = open_in if assignment.mode is Mode.EXAM else {}
        for position, text in _item_faults(assignment.items, item_ids, revealed):
            yield text, index, "items", position


def _item_faults(
    listed: Sequence[str], item_ids: Collection[str], revealed: Mapping[str, str]
) -> Iterator[tuple[int, str]]:
    seen = set()
    for position, item in enumerate(listed):
        if item not in item_ids:
            remedy = suggestion(item, item_ids, f"Add {item}.md, or remove it from this list.")
            yield position, f'No item has the id "{item}". {remedy}'
        elif item in seen:
            yield position, f'"{item}" is listed twice. Keep one.'
        elif item in revealed:
            cause = f'"{item}" is in an exam, and "{revealed[item]}" would give its answer away.'
            yield position, f"{cause} Remove it from one of them."
        seen.add(item)
