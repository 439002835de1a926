"""From `course.yaml` to an outline."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import partial
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, Field

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.names import Id, Title, suggestion, title_from, valid_id
from ardoise_graders.base.percentages import read_percentage
from ardoise_graders.base.problems import BrokenFiles, Problem
from ardoise_graders.base.translations import Language
from ardoise_graders.items import limits
from ardoise_graders.items.course import Assignment, DropRule, Mode, Outline, Rules, Settings
from ardoise_graders.items.document import Document, Place, read_document
from ardoise_graders.items.folder import COURSE_FILE, Folder
from ardoise_graders.items.mark_rule_faults import reference_faults, worth_faults
from ardoise_graders.items.path_patterns import is_pattern
from ardoise_graders.items.pool_keys import (
    Count,
    ListedItems,
    Points,
    PoolKeys,
    read_listing,
    written_names,
)
from ardoise_graders.items.rule_keys import RuleKeys, RuleReader, with_latest_of
from ardoise_graders.items.team_keys import TeamKeys, read_teams
from ardoise_graders.items.validation import validate
from ardoise_graders.question import Key, Uncompilable
from ardoise_graders.sandbox.errors import UnknownPackage

GRADEBOOK_COLUMNS = ("login", "name", "number", "group", "total")


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        zones = {zone.lower(): zone for zone in available_timezones()}
        if zone := zones.get(name.strip().lower().replace(" ", "_")):
            return zone
        remedy = suggestion(name, zones.values(), "Write it like Europe/Paris.")
        raise ValueError(f'"{name}" is not a time zone. {remedy}') from None
    return name


def _package(name: str) -> str:
    from ardoise_graders.sandbox.packages import resolve  # Slow to import, and seldom needed.

    if not name.replace("-", "_").isidentifier():
        raise ValueError(f'"{name}" is not the name of a package. Write it like scipy.')
    try:
        resolve((name,))
    except UnknownPackage as error:
        raise ValueError(str(error)) from None
    return name


_OutOf = Annotated[Decimal, Field(gt=0, le=limits.POINTS, decimal_places=6)]


class _AssignmentKeys(RuleKeys):
    id: Id
    title: Title | None = None
    items: tuple[Id | PoolKeys, ...]
    item_points: dict[Id, Points] = Field(default_factory=dict)
    points: _OutOf | None = None
    weight: Points | None = None
    in_total: bool | None = None
    shuffle: bool = False
    best: Count | None = None
    requires: tuple[Id, ...] | Id = ()
    pass_mark: str = "50%"
    teams: TeamKeys | None = None


class _DropKeys(Frozen):
    lowest: Count
    of: tuple[Id, ...]


class _CourseKeys(Frozen):
    id: Id | None = None
    title: Title | None = None
    language: Language = "en"
    timezone: Annotated[str, AfterValidator(_known_zone)] | None = None
    packages: tuple[Annotated[str, AfterValidator(_package)], ...] = ()
    scale: _OutOf | None = None
    assignments: tuple[_AssignmentKeys, ...] = ()
    drop: tuple[_DropKeys, ...] = ()


class CourseFile:
    """Reading never raises: faults gather in `problems`, so that those of items can join them."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.exists = folder.exists(folder.root / COURSE_FILE)
        self.problems: list[Problem] = []
        self._document = Document(COURSE_FILE, {}, {}, {})
        self._keys = self._read() if self.exists else _CourseKeys()
        exams = (each for each in self._keys.assignments if each.mode is Mode.EXAM)
        entries = [entry for exam in exams for entry in exam.items]
        pools = (each for each in entries if isinstance(each, PoolKeys))
        drawn = (each for pool in pools for each in pool.entries if isinstance(each, str))
        self.settings = Settings(
            self._keys.language,
            tuple(sorted(set(self._keys.packages))),
            frozenset(written_names(entries)),
            tuple(filter(is_pattern, drawn)),
        )

    def outline(self, files: Mapping[str, str], course_id: str | None) -> Outline:
        """`files` has the path of each item, by id."""
        name = self._course_id(course_id)
        outline = Outline(
            id=name,
            title=self._keys.title or title_from(name),
            language=self.settings.language,
            timezone=self._keys.timezone or "UTC",
            packages=self.settings.packages,
            assignments=self._assignments(files),
            has_course_file=self.exists,
            scale=self._keys.scale,
            drop=tuple(DropRule(lowest=each.lowest, of=each.of) for each in self._keys.drop),
        )
        for text, at in reference_faults(outline):
            self._report(text, *at)
        return outline

    def unequal_points(self, outline: Outline, points: Mapping[str, Decimal]) -> list[Problem]:
        return [self._document.problem(text, *at) for text, at in worth_faults(outline, points)]

    def unearned_points(self, outline: Outline, unmarked: Collection[str]) -> Iterator[Problem]:
        """`unmarked` are the items that no answer can earn points in."""
        for index, assignment in enumerate(outline.assignments):
            for item_id, points in assignment.item_points.items():
                if points and item_id in unmarked:
                    text = f'"{item_id}" is not marked, so it cannot be worth points. Remove them.'
                    yield self._document.problem(text, "assignments", index, "item_points", item_id)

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

    def _assignments(self, files: Mapping[str, str]) -> tuple[Assignment, ...]:
        if not self.exists:
            return (Assignment(id="practice", title="Practice", rules=Rules(), items=tuple(files)),)
        if not self._keys.assignments and not self.problems:
            self._report('Students will see nothing: add "assignments".', is_warning=True)
        listings = [
            read_listing(keys.items, files, partial(self._report_in, index))
            for index, keys in enumerate(self._keys.assignments)
        ]
        for text, at in _listing_faults(self._keys.assignments, listings, files):
            self._report(text, "assignments", *at)
        assignments = tuple(
            self._assignment(keys, listings[index], partial(self._report_in, index))
            for index, keys in enumerate(self._keys.assignments)
        )
        if not self._keys.timezone and any(map(_has_dates, assignments)):
            self._report(_missing_zone(self._keys.language))
        return assignments

    def _assignment(
        self, keys: _AssignmentKeys, listing: ListedItems, report: Callable[..., None]
    ) -> Assignment:
        reader = RuleReader(keys, self._keys.timezone, report)
        rules = reader.rules()
        group_dates = reader.group_dates(rules)
        for item_id in (each for each in keys.item_points if each not in listing.items):
            remedy = suggestion(item_id, listing.items, 'Add it to "items".')
            report(f'"{item_id}" is not in this assignment. {remedy}', "item_points", item_id)
        if keys.weight is not None and self._keys.scale is None:
            report('Weights need a scale for the final mark. Add one, as in "scale: 20".', "weight")
        if keys.weight is not None and keys.in_total not in (None, keys.weight > 0):
            report('"in_total" and "weight" disagree. Remove one of them.', "in_total")
        if (pass_mark := read_percentage(keys.pass_mark)) is None:
            report(f'"{keys.pass_mark}" is not a pass mark. Write it like 60%.', "pass_mark")
        rules = with_latest_of(rules, group_dates.values())
        return Assignment(
            id=keys.id,
            title=keys.title or title_from(keys.id),
            rules=rules,
            items=listing.items,
            group_dates=group_dates,
            item_points=listing.points | keys.item_points,
            points=keys.points,
            weight=self._weight(keys),
            in_total=self._in_total(keys),
            pools=tuple(listing.pools),
            shuffle=keys.shuffle,
            best=keys.best,
            requires=(keys.requires,) if isinstance(keys.requires, str) else keys.requires,
            pass_mark=pass_mark or Decimal(0),
            teams=read_teams(keys.teams, rules, report),
        )

    def _in_total(self, keys: _AssignmentKeys) -> bool:
        """Practice shows solutions after one try, so it counts only if nothing else does."""
        if keys.in_total is not None:
            return keys.in_total
        if keys.mode is not Mode.PRACTICE or keys.weight is not None:
            return True
        return all(each.mode is Mode.PRACTICE for each in self._keys.assignments)

    def _weight(self, keys: _AssignmentKeys) -> Decimal | None:
        if keys.weight is not None or all(each.weight is None for each in self._keys.assignments):
            return keys.weight
        return Decimal(keys.mode is not Mode.PRACTICE if keys.in_total is None else keys.in_total)

    def _report_in(self, index: int, text: str, *at: Key, is_warning: bool = False) -> None:
        self._report(text, "assignments", index, *at, is_warning=is_warning)

    def _report(self, text: str, *at: Key, is_warning: bool = False) -> None:
        self.problems.append(self._document.problem(text, *at, is_warning=is_warning))


def _missing_zone(language: Language) -> str:
    zone = "Europe/Paris" if language == "fr" else "Europe/London"
    return (
        f'The dates have no time zone. Add your students\' at the top, as in "timezone: {zone}". '
        'With "timezone: UTC", dates that are already published stay where they are.'
    )


def _has_dates(assignment: Assignment) -> bool:
    rules = assignment.rules
    until = assignment.teams and assignment.teams.until
    return any((rules.opens, rules.closes, rules.solutions_from, assignment.group_dates, until))


def _listing_faults(
    assignments: Sequence[_AssignmentKeys],
    listings: Sequence[ListedItems],
    item_ids: Collection[str],
) -> Iterator[tuple[str, Place]]:
    pairs = zip(assignments, listings, strict=True)
    open_in = {item: a.id for a, own in pairs if a.mode is not Mode.EXAM for item in own.items}
    taken = dict.fromkeys(GRADEBOOK_COLUMNS, "a column of the gradebook")
    for index, assignment in enumerate(assignments):
        if owner := taken.get(assignment.id):
            yield f'"{assignment.id}" already names {owner}. Choose another id.', (index, "id")
        taken[assignment.id] = "an assignment"
        revealed = open_in if assignment.mode is Mode.EXAM else {}
        for position, text in _item_faults(listings[index].places, item_ids, revealed):
            yield text, (index, "items", *position)


def _item_faults(
    listed: Sequence[tuple[str, Place]], item_ids: Collection[str], revealed: Mapping[str, str]
) -> Iterator[tuple[Place, str]]:
    seen = set()
    for item, position in listed:
        if item not in item_ids:
            remedy = suggestion(item, item_ids, f"Add {item}.md, or remove it from this list.")
            yield position, f'No item has the id "{item}". {remedy}'
        elif item in seen:
            yield position, f'"{item}" is listed twice. Keep one.'
        elif item in revealed:
            cause = f'"{item}" is in an exam, and "{revealed[item]}" would give its answer away.'
            yield position, f"{cause} Remove it from one of them."
        seen.add(item)
