"""Finds the drafts that hold other work than was submitted."""

from sqlalchemy import select

from ardoise.access import Seat
from ardoise.exams.drafts import holds_an_answer
from ardoise.models import WorkRow
from ardoise.site import Site
from ardoise.submissions.answers import same_answer, unpack
from ardoise.submissions.repeats import latest_readable
from ardoise_graders.items.course import Assignment


def unsent_items(site: Site, seat: Seat, assignment: Assignment) -> set[str]:
    """The ids of the items whose draft is not the person's latest readable submission."""
    query = select(WorkRow.item_id, WorkRow.draft, latest_readable(WorkRow.id)).where(
        WorkRow.course_id == seat.course.id,
        WorkRow.account_id == seat.member.account.id,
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
            site.library.version(seat.course.items[item_id].version_id), unpack(draft)
        )
    }
