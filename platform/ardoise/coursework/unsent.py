"""Finds the drafts that hold other work than was submitted."""

from sqlalchemy import select

from ardoise.coursework.exams.saved_answers import holds_an_answer
from ardoise.coursework.repeats import latest_readable
from ardoise.policy.access import CourseContext
from ardoise.runtime.grading.answers import same_answer, unpack
from ardoise.runtime.site import Site
from ardoise.storage.models import WorkRow
from ardoise_graders.items.course import Assignment


def unsent_items(site: Site, context: CourseContext, assignment: Assignment) -> set[str]:
    """The ids of the items whose draft is not the person's latest readable submission."""
    query = select(WorkRow.item_id, WorkRow.draft, latest_readable(WorkRow.id)).where(
        WorkRow.course_id == context.course.id,
        WorkRow.account_id == context.member.account.id,
        WorkRow.assignment_id == assignment.id,
        WorkRow.item_id.in_(assignment.items),
    )
    with site.database.reading() as session:
        rows = session.execute(query).all()
    return {
        item_id
        for item_id, draft, sent in rows
        if draft
        and not (sent and same_answer(unpack(draft), unpack(sent)))
        and holds_an_answer(
            site.course_cache.version(context.course.items[item_id].version_id), unpack(draft)
        )
    }
