"""A course by its id, for commands."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.base.errors import CannotProceed
from ardoise.runtime.course import Course
from ardoise.runtime.site import Site
from ardoise.storage.models import CourseRow
from ardoise_graders.base.names import composed


def published_course(site: Site, session: Session, course_id: str) -> Course:
    if course := site.course_cache.course(session, composed(course_id)):
        return course
    known = ", ".join(sorted(session.scalars(select(CourseRow.id)))) or "none"
    raise CannotProceed(
        f"No course {course_id!r} is published in this data folder (it has: {known}). "
        "Check --data, or run `ardoise publish` first."
    )
