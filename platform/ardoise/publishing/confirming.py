"""What an upload would change, and making it live."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace

from sqlalchemy import delete
from sqlalchemy.orm import Session

from ardoise.accounts.enrolling import enrol
from ardoise.accounts.people import Account, starts_courses
from ardoise.base.errors import Forbidden
from ardoise.base.wording import Declined, Wording, say
from ardoise.policy.access import CourseContext
from ardoise.policy.courses import teachers_context
from ardoise.publishing.effects import subject_of
from ardoise.publishing.git.commits import Publisher
from ardoise.publishing.live_files import Sources
from ardoise.publishing.notices import notices
from ardoise.publishing.publish import PublicationChange, make_live, weigh_folder
from ardoise.publishing.sources import unzipped
from ardoise.publishing.uploading import compiled_in, require_free
from ardoise.runtime.course import Course
from ardoise.runtime.site import Site
from ardoise.storage.models import Role
from ardoise.storage.models.courses import CourseUploadRow
from ardoise.storage.models.history import PublishedFrom
from ardoise_graders.base.messages import storable
from ardoise_graders.base.problems import Problem


@dataclass(frozen=True)
class Ids:
    added: list[str]
    changed: list[str]
    removed: list[str]


@dataclass(frozen=True)
class Differences:
    items: Ids
    assignments: Ids
    settings: list[str]
    """Of the course as a whole, named as in `course.yaml`."""


@dataclass(frozen=True)
class PublicationReview:
    context: CourseContext | None
    """None for a new course."""
    change: PublicationChange
    warnings: tuple[Problem, ...]
    notices: tuple[Wording, ...] = ()
    """Of items that change after they were answered, and so may need a regrade."""
    is_published: bool = False

    @property
    def differences(self) -> Differences:
        old, new = self.change.old, self.change.new
        before, after = _assignments(old), _assignments(new)
        settings = _compare(_settings(old), _settings(new)).changed
        if before.keys() == after.keys() and list(before) != list(after):
            settings.append("assignments")
        return Differences(
            _compare(old.items if old else {}, new.items), _compare(before, after), settings
        )

    @property
    def fingerprint(self) -> str:
        """Consent holds for these effects, on this live course."""
        old, effects = self.change.old, self.change.effects
        versions = sorted(item.version_id for item in old.items.values()) if old else ()
        live = old and (old.outline.model_dump_json(), versions)
        subjects = sorted(map(subject_of, effects))
        return hashlib.sha256(repr((live, subjects)).encode()).hexdigest()


def review_upload(
    site: Site,
    viewer: Account,
    key: str,
    confirmed: str | None = None,
    published_from: PublishedFrom = PublishedFrom.ZIP,
) -> PublicationReview:
    """It publishes if `confirmed` is the review's fingerprint. Raises `Declined`."""
    with (site.database.writing if confirmed else site.database.reading)() as session:
        row = _own_upload(site, session, viewer, key)
        context, compiled = _context(site, session, viewer, row), compiled_in(row)
        sources = Sources(unzipped(row.archive))
        change = weigh_folder(site, session, compiled, sources)
        review = PublicationReview(context, change, compiled.warnings)
        if confirmed == review.fingerprint:
            publisher = Publisher(published_from, viewer)
            make_live(site, session, review.change, compiled, sources, publisher)
            if row.is_new_course:
                enrol(session, row.course_id, viewer.id, Role.TEACHER)
            session.delete(row)
            review = replace(review, is_published=True)
    with site.database.reading() as session:
        told = tuple(notices(session, change.old, compiled.versions)) if change.old else ()
    return replace(review, notices=told)


def discard_upload(site: Site, viewer: Account, key: str) -> None:
    with site.database.writing() as session:
        session.execute(delete(CourseUploadRow).filter_by(key=storable(key), account_id=viewer.id))


def _own_upload(site: Site, session: Session, viewer: Account, key: str) -> CourseUploadRow:
    row = session.get(CourseUploadRow, storable(key))
    if row is None or row.account_id != viewer.id or row.expires_at <= site.clock():
        raise Declined(say("This upload was published or replaced, or it has expired."))
    return row


def _context(
    site: Site, session: Session, viewer: Account, row: CourseUploadRow
) -> CourseContext | None:
    """Rights are checked again: the id may have been taken, or the role lost, since the upload."""
    if not row.is_new_course:
        return teachers_context(site, session, viewer, row.course_id)
    if not starts_courses(session, viewer):
        raise Forbidden
    require_free(session, row.course_id)
    return None


def _assignments(course: Course | None) -> dict[str, object]:
    return {each.id: each for each in course.outline.assignments} if course else {}


def _settings(course: Course | None) -> dict[str, object]:
    return course.outline.model_dump(exclude={"assignments", "has_course_file"}) if course else {}


def _compare(old: Mapping[str, object], new: Mapping[str, object]) -> Ids:
    return Ids(
        added=[each for each in new if each not in old],
        changed=[each for each in new if each in old and old[each] != new[each]],
        removed=sorted(old.keys() - new.keys()),
    )
