"""Makes a folder the live course: all or nothing, while the server runs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from types import MappingProxyType

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.people import students_in
from ardoise.base.errors import NeedsConsent
from ardoise.base.wording import Declined, Wording, say
from ardoise.policy.marks.records import records_of
from ardoise.policy.running_clocks import ClockChange, clock_changes, store_kept, writers
from ardoise.policy.terms import Terms
from ardoise.policy.terms_loader import load_terms
from ardoise.publishing.clock_effects import clock_effects
from ardoise.publishing.date_warnings import date_warnings
from ardoise.publishing.effects import Cohort, effects, may_change_marks
from ardoise.publishing.git.commits import BY_COMMAND, Publisher, record_commit, start_history
from ardoise.publishing.live_files import Sources, live_fingerprints, store_files
from ardoise.publishing.new_defaults import new_defaults
from ardoise.publishing.notices import notices
from ardoise.publishing.overwrites import overwrites
from ardoise.publishing.rule_effects import redrawn, rule_effects
from ardoise.publishing.sources import read_sources
from ardoise.runtime.course import UNPUBLISHED, Course, Item
from ardoise.runtime.site import Site
from ardoise.storage.models import CourseRow, PublicationRow, PublishedItemRow, VersionRow
from ardoise.teaching.teams.ending import disband_teams, require_teams_kept
from ardoise_graders.items.compiler import compile_course
from ardoise_graders.items.course import Assignment, CompiledCourse, Outline
from ardoise_graders.items.course_file import CourseFile
from ardoise_graders.items.folder import Folder
from ardoise_graders.items.version import Version


@dataclass(frozen=True)
class Published:
    course: Course
    has_changed: bool
    effects: tuple[str, ...]
    """What was consented to."""
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class PublicationChange:
    old: Course | None
    new: Course
    effects: tuple[Wording, ...]
    given_away: tuple[Assignment, ...]
    """Those whose solutions come out at once, as last year's dates would have it."""
    clocks: tuple[ClockChange, ...] = ()
    """Of those who are writing an exam."""
    date_warnings: tuple[Wording, ...] = ()


def publish_folder(
    site: Site,
    folder: Path,
    *,
    course_id: str | None = None,
    has_consent: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Published:
    """Raises `BrokenFiles`, `NeedsConsent` or `CannotProceed`, and then nothing has changed."""
    compiled = compile_update(site, folder, course_id, progress)
    sources = Sources(read_sources(folder, compiled))
    return publish(site, compiled, sources, has_consent=has_consent)


def compile_update(
    site: Site,
    folder: Path,
    course_id: str | None,
    progress: Callable[[int, int], None] | None = None,
) -> CompiledCourse:
    """Compiles only the items that differ from the live ones. Raises `BrokenFiles`."""
    live_id = id_of_folder(folder, course_id)
    # One view of both: a fingerprint vouches for the version that was live with it.
    with site.database.reading() as session:
        course = site.course_cache.course(session, live_id)
        fingerprints = live_fingerprints(session, live_id)
    return compile_course(
        folder,
        site.sandbox,
        course_id=course_id,
        previous=_versions(site, course),
        fingerprints=fingerprints,
        progress=progress,
    )


def publish(
    site: Site, compiled: CompiledCourse, sources: Sources, *, has_consent: bool = False
) -> Published:
    """It never regrades: results stay those of the version that was answered."""
    with site.database.writing() as session:
        change = weigh_folder(site, session, compiled, sources)
        found = tuple(map(str, change.effects))
        if found and not has_consent:
            raise NeedsConsent(found)
        make_live(site, session, change, compiled, sources)
    warnings = list(map(str, compiled.warnings))
    warnings += (
        f"{each.id}: it has already closed, so students see its solutions. Check its dates."
        for each in change.given_away
    )
    warnings += map(str, change.date_warnings)
    if change.old:
        with site.database.reading() as session:
            warnings += map(str, notices(session, change.old, compiled.versions))
    return Published(change.new, change.old != change.new, found, tuple(warnings))


def id_of_folder(folder: Path, chosen: str | None = None) -> str:
    return CourseFile(Folder(folder.resolve())).outline({}, chosen).id


def _versions(site: Site, course: Course | None) -> dict[str, Version]:
    """In one query, and past the cache, which a whole course would flush."""
    items = course.items.values() if course else ()
    wanted = VersionRow.id.in_([item.version_id for item in items])
    with site.database.reading() as session:
        rows = session.execute(select(VersionRow.id, VersionRow.content).where(wanted))
        stored = {version_id: Version.from_bytes(content) for version_id, content in rows}
    return {item.id: stored[item.version_id] for item in items}


def weigh(
    site: Site,
    session: Session,
    compiled: CompiledCourse,
    untouched: Mapping[str, Item] = MappingProxyType({}),
) -> PublicationChange:
    """Writes nothing. Raises `Declined` for what no consent allows.

    `untouched` are live items that stay, though `compiled` leaves them out.
    """
    # Through JSON, so that it compares with the live course as it will be read back.
    outline = Outline.model_validate_json(compiled.outline.model_dump_json())
    old = site.course_cache.course(session, outline.id)
    live = {item.version_id: item for item in old.items.values()} if old else {}
    items = {name: live.get(each.id) or Item.of(each) for name, each in compiled.versions.items()}
    new = Course(outline, {**untouched, **items})
    _check(old, new)
    require_teams_kept(session, new.outline)
    if old == new:
        return PublicationChange(old, new, (), ())
    now = site.clock()
    solutions_out = _with_solutions_out(new, load_terms(session, new), now)
    if old is None:
        return PublicationChange(old, new, (), solutions_out)
    terms = load_terms(session, old)
    already = {each.id for each in _with_solutions_out(old, terms, now)}
    given_away = tuple(each for each in solutions_out if each.id not in already)
    students = students_in(session, old.id)
    # Every other writer waits meanwhile, and a large class's answers are slow to read.
    records = records_of(session, old, students) if may_change_marks(old, new) else {}
    before = list(records.values())
    cohort = Cohort(students, terms, before, redrawn(session, new, before))
    writing = writers(old, terms, students, now)
    clocks = tuple(clock_changes(writing, new, terms, students, now, may_shorten=True))
    stored = site.course_cache.version
    found = (
        *new_defaults(old, new, compiled.versions, stored, has_students=bool(students)),
        *effects(old, new, cohort, now),
        *rule_effects(session, old, new, cohort, now),
        *clock_effects(new, writing, clocks, terms, now),
    )
    warnings = tuple(date_warnings(old, new, cohort, now))
    return PublicationChange(old, new, found, given_away, clocks, warnings)


def weigh_folder(
    site: Site, session: Session, compiled: CompiledCourse, sources: Sources
) -> PublicationChange:
    """As `weigh`, for files that may not have started from the live ones."""
    change = weigh(site, session, compiled)
    return replace(change, effects=(*change.effects, *overwrites(session, change.new.id, sources)))


def make_live(
    site: Site,
    session: Session,
    change: PublicationChange,
    compiled: CompiledCourse,
    sources: Sources,
    publisher: Publisher = BY_COMMAND,
) -> None:
    """In the transaction that weighed the change. A comment may alter the sources alone."""
    start_history(session, change.new.id)
    if change.old != change.new:
        disband_teams(session, change.new.outline)
        _store(site, session, change, compiled.versions)
        store_kept(session, change.new.id, change.clocks)
    files = store_files(session, compiled, sources)
    if files or publisher.pushed or change.old != change.new:
        record_commit(session, change.new.id, files, publisher, site.clock())


def _check(old: Course | None, new: Course) -> None:
    if old and old.outline.has_course_file and not new.outline.has_course_file:
        cause = say(
            "{course} was published with a course.yaml, and this folder has none. Without it, "
            "every item would become practice, exams included. Put it back, or publish under "
            "another id.",
            course=new.id,
        )
        raise Declined(cause)
    if any(assignment.id == UNPUBLISHED for assignment in new.outline.assignments):
        raise Declined(say('course.yaml: "{id}" cannot be an assignment\'s id.', id=UNPUBLISHED))


def _with_solutions_out(course: Course, terms: Terms, now: datetime) -> tuple[Assignment, ...]:
    return tuple(each for each in course.outline.assignments if terms.solutions_are_out(each, now))


def _store(
    site: Site, session: Session, change: PublicationChange, versions: Mapping[str, Version]
) -> None:
    """Only what changes, unless an item is removed: see `PublicationRow.base_id`."""
    old, new = change.old, change.new
    session.merge(CourseRow(id=new.id))
    before = old.items if old else {}
    changed = [item for item in new.items.values() if before.get(item.id) != item]
    for item in changed:
        if not session.scalar(select(VersionRow.id).filter_by(id=item.version_id)):
            session.add(_version_row(item, versions[item.id]))
    session.flush()
    row = PublicationRow(
        course_id=new.id, outline=new.outline.model_dump_json(), published_at=site.clock()
    )
    if old and old.items.keys() <= new.items.keys():
        latest = select(PublicationRow).filter_by(course_id=new.id)
        last = session.scalars(latest.order_by(PublicationRow.id.desc()).limit(1)).one()
        row.base_id = last.base_id or last.id
        if old.outline == new.outline and not (last.base_id and last.outline):
            row.outline = ""
    session.add(row)
    session.flush()
    session.add_all(
        PublishedItemRow(publication_id=row.id, item_id=item.id, version_id=item.version_id)
        for item in (changed if row.base_id else new.items.values())
    )


def _version_row(item: Item, version: Version) -> VersionRow:
    return VersionRow(
        id=version.id,
        kind=item.kind,
        title=item.title,
        points=str(item.points),
        takes_answers=item.takes_answers,
        content=version.to_bytes(),
    )
