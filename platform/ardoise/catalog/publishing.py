"""Makes a folder the live course: all or nothing, while the server runs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.people import members_of
from ardoise.catalog.course import UNPUBLISHED, Course, Item
from ardoise.catalog.effects import effects
from ardoise.catalog.notices import notices
from ardoise.errors import CannotProceed, NeedsConsent
from ardoise.gradebook.facts import facts_of_course
from ardoise.gradebook.marks import Facts
from ardoise.models import CourseRow, PublicationRow, PublishedItemRow, VersionRow
from ardoise.site import Site
from ardoise_graders.items.compiler import compile_course
from ardoise_graders.items.course import CompiledCourse, Outline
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


def publish_folder(
    site: Site,
    folder: Path,
    *,
    course_id: str | None = None,
    has_consent: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Published:
    """Raises `BrokenFiles`, `NeedsConsent` or `CannotProceed`, and then nothing has changed."""
    previous = _live_versions(site, CourseFile(Folder(folder.resolve())).outline((), course_id).id)
    compiled = compile_course(
        folder, site.sandbox, course_id=course_id, previous=previous, progress=progress
    )
    return publish(site, compiled, has_consent=has_consent)


def publish(site: Site, compiled: CompiledCourse, *, has_consent: bool = False) -> Published:
    """It never regrades: results stay those of the version that was answered."""
    # Through JSON, so that it compares with the live course as it will be read back.
    outline = Outline.model_validate_json(compiled.outline.model_dump_json())
    new = Course(outline, {name: Item.of(version) for name, version in compiled.versions.items()})
    warnings = [*map(str, compiled.warnings)]
    with site.database.writing() as session:
        old = site.library.course(session, new.id)
        _check(old, new)
        if old == new:
            return Published(new, False, (), tuple(warnings))
        found = effects(old, new, _students_facts(session, old), site.clock()) if old else []
        if found and not has_consent:
            raise NeedsConsent(found)
        _store(site, session, new, compiled.versions)
    if old:
        with site.database.reading() as session:
            warnings += notices(session, old, compiled.versions)
    return Published(new, True, tuple(found), tuple(warnings))


def _live_versions(site: Site, course_id: str) -> dict[str, Version]:
    with site.database.reading() as session:
        course = site.library.course(session, course_id)
    items = course.items.values() if course else ()
    return {item.id: site.library.version(item.version_id) for item in items}


def _check(old: Course | None, new: Course) -> None:
    if old and old.outline.has_course_file and not new.outline.has_course_file:
        raise CannotProceed(
            f"{new.id} was published with a course.yaml, and this folder has none. Without it, "
            "every item would become practice, exams included. Put it back, or publish another "
            "course with --as."
        )
    if any(assignment.id == UNPUBLISHED for assignment in new.outline.assignments):
        raise CannotProceed(f'course.yaml: "{UNPUBLISHED}" cannot be an assignment\'s id.')


def _students_facts(session: Session, course: Course) -> dict[str, Facts]:
    facts = facts_of_course(session, course.id)
    students = (member.account for member in members_of(session, course.id) if not member.is_staff)
    return {each.login: facts[each.id] for each in students if each.id in facts}


def _store(site: Site, session: Session, course: Course, versions: Mapping[str, Version]) -> None:
    session.merge(CourseRow(id=course.id))
    for item in course.items.values():
        if not session.scalar(select(VersionRow.id).filter_by(id=item.version_id)):
            session.add(_version_row(item, versions[item.id]))
    session.flush()
    publication = PublicationRow(
        course_id=course.id, outline=course.outline.model_dump_json(), published_at=site.clock()
    )
    session.add(publication)
    session.flush()
    session.add_all(
        PublishedItemRow(publication_id=publication.id, item_id=item.id, version_id=item.version_id)
        for item in course.items.values()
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
