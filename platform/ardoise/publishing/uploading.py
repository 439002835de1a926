"""From a zip to a compiled course, which waits for its teacher's confirmation."""

import secrets
from dataclasses import astuple, dataclass
from datetime import datetime, timedelta

import msgpack
from sqlalchemy import delete, func, or_, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, normal_text, starts_courses
from ardoise.base.errors import Forbidden, NotFound
from ardoise.base.wording import Declined, say
from ardoise.policy.access import CourseContext
from ardoise.policy.courses import teachers_context
from ardoise.publishing.archive import unpacked
from ardoise.publishing.editing.date_shift import shift_folder
from ardoise.publishing.live_files import live_files
from ardoise.publishing.publish import compile_update, id_of_folder, weigh
from ardoise.publishing.sources import read_sources, zipped
from ardoise.runtime.site import Site
from ardoise.storage.models import CourseRow, PublicationRow
from ardoise.storage.models.courses import CourseUploadRow
from ardoise_graders.base.names import ID_LENGTH, valid_id
from ardoise_graders.base.problems import Problem
from ardoise_graders.items.compiler import compile_course
from ardoise_graders.items.course import CompiledCourse, Origin, Outline
from ardoise_graders.items.version import Version

UPLOAD_LIFETIME = timedelta(days=1)


@dataclass(frozen=True)
class Zip:
    name: str
    content: bytes


@dataclass(frozen=True)
class Live:
    context: CourseContext
    published_at: datetime


def open_live(site: Site, viewer: Account, course_id: str) -> Live:
    with site.database.reading() as session:
        context = teachers_context(site, session, viewer, course_id)
        latest = select(func.max(PublicationRow.published_at)).filter_by(
            course_id=context.course.id
        )
        return Live(context, session.scalars(latest).one())


def live_sources(site: Site, viewer: Account, course_id: str) -> Zip:
    """They hold the keys, so assistants do not get them."""
    with site.database.reading() as session:
        course_id = teachers_context(site, session, viewer, course_id).course.id
        files = live_files(session, course_id)
    if not files:
        raise NotFound
    return Zip(f"{course_id}.zip", zipped(files))


def upload_update(site: Site, viewer: Account, course_id: str, given: Zip) -> str:
    """For this course, whatever id the files give. Raises `Declined` or `BrokenFiles`.

    Returns the upload's key.
    """
    course_id = open_live(site, viewer, course_id).context.course.id
    with unpacked(given.content, given.name) as folder:
        compiled = compile_update(site, folder, course_id)
        sources = zipped(read_sources(folder, compiled))
    return _keep(site, viewer, compiled, sources, is_new_course=False)


def upload_new(site: Site, viewer: Account, typed_id: str, given: Zip, first_day: str = "") -> str:
    """As `upload_update`, for a course that does not exist. With no id typed, the files give it.

    With a `first_day`, all the dates shift so that the earliest falls on it.
    """
    with site.database.reading() as session:
        if not starts_courses(session, viewer):
            raise Forbidden
    with unpacked(given.content, given.name) as folder:
        course_id = _chosen_id(typed_id) or id_of_folder(folder)
        with site.database.reading() as session:
            require_free(session, course_id)
        if first_day:
            shift_folder(folder, first_day)
        compiled = compile_course(folder, site.sandbox, course_id=course_id)
        sources = zipped(read_sources(folder, compiled))
    return _keep(site, viewer, compiled, sources, is_new_course=True)


def require_free(session: Session, course_id: str) -> None:
    if session.get(CourseRow, course_id):
        cause = say(
            "A course already has the id '{id}'. Choose another, or update it in its Publish tab.",
            id=course_id,
        )
        raise Declined(cause)


def compiled_in(row: CourseUploadRow) -> CompiledCourse:
    # An upload made before an upgrade has no origins.
    outline, stored, warnings, *origins = msgpack.unpackb(row.compiled)
    return CompiledCourse(
        Outline.model_validate_json(outline),
        {version.item_id: version for version in map(Version.from_bytes, stored)},
        tuple(Problem(*fields) for fields in warnings),
        {item_id: Origin(*fields) for item_id, *fields in origins},
    )


def _chosen_id(typed: str) -> str | None:
    try:
        return valid_id(text) if (text := normal_text(typed)) else None
    except ValueError:
        cause = say(
            "An id takes at most {limit} characters, with no slash and no leading dot.",
            limit=ID_LENGTH,
        )
        raise Declined(cause) from None


def _keep(
    site: Site, viewer: Account, compiled: CompiledCourse, sources: bytes, *, is_new_course: bool
) -> str:
    """It replaces the viewer's earlier upload, so that they cannot fill the disk with them."""
    with site.database.reading() as session:
        weigh(site, session, compiled)
    versions = [version.to_bytes() for version in compiled.versions.values()]
    fields = [compiled.outline.model_dump_json(), versions, list(map(astuple, compiled.warnings))]
    fields += [(item_id, *astuple(origin)) for item_id, origin in compiled.origins.items()]
    key, now = secrets.token_hex(16), site.clock()
    row = CourseUploadRow(
        key=key,
        account_id=viewer.id,
        course_id=compiled.outline.id,
        is_new_course=is_new_course,
        compiled=msgpack.packb(fields),
        archive=sources,
        expires_at=now + UPLOAD_LIFETIME,
    )
    stale = or_(CourseUploadRow.account_id == viewer.id, CourseUploadRow.expires_at <= now)
    with site.database.writing() as session:
        session.execute(delete(CourseUploadRow).where(stale))
        session.add(row)
    return key
