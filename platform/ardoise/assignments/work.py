"""The row that holds a person's variant, draft and hints for one item."""

import hmac
import json
from collections.abc import Mapping, Sequence

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from ardoise.access import Entry, Seat
from ardoise.catalog.course import Place
from ardoise.drafts.keeping import keep_current_draft, set_draft
from ardoise.exams.attendance import attend, is_sitting
from ardoise.models import WorkRow
from ardoise.site import Site
from ardoise.submissions import attempts
from ardoise_graders.items.course import Mode
from ardoise_graders.items.version import Variant
from ardoise_graders.kinds.disguise import Disguise

_WORK = select(WorkRow).filter_by(
    course_id=bindparam("course_id"),
    account_id=bindparam("account_id"),
    assignment_id=bindparam("assignment_id"),
    item_id=bindparam("item_id"),
)


def find_work(session: Session, account_id: int, place: Place) -> WorkRow | None:
    return session.scalar(_WORK, {"account_id": account_id, **vars(place)})


def place_of(work: WorkRow) -> Place:
    return Place(work.course_id, work.assignment_id, work.item_id)


def variant_index(work: WorkRow, variants: Sequence[Variant]) -> int | None:
    """Where the student's numbers are in a version, if its pool has them."""
    matches = (index for index, each in enumerate(variants) if each.parameters == work.parameters)
    return next(matches, None)


def live_variant(site: Site, entry: Entry, work: WorkRow | None) -> tuple[int, Variant]:
    """A student gets other numbers only when the author's `draw` no longer gives theirs."""
    variants = site.library.version(entry.item.version_id).variants
    index = variant_index(work, variants) if work else None
    if index is None:
        disguise = disguise_for(site, entry.member.account.id, entry.place, None)
        index = disguise.within("variant").shuffler().randrange(len(variants))
    return index, variants[index]


def begin_work(site: Site, session: Session, entry: Entry) -> tuple[WorkRow, int]:
    """The row, made if need be, and its variant in the live version. It may write.

    A draft never stays under numbers that it does not answer: it is kept aside.
    """
    account_id, place = entry.member.account.id, entry.place
    work = find_work(session, account_id, place) or WorkRow(
        course_id=place.course_id,
        account_id=account_id,
        assignment_id=place.assignment_id,
        item_id=place.item_id,
    )
    index, variant = live_variant(site, entry, work)
    if work.draft is not None and work.parameters != variant.parameters:
        if _awaits_the_bell(entry):
            return work, index
        keep_current_draft(session, work)
        set_draft(work, None, None)
    work.parameters = variant.parameters
    session.add(work)
    if is_sitting(entry, entry.assignment):
        attend(session, entry, entry.assignment)
    session.flush()
    return work, index


def _awaits_the_bell(entry: Entry) -> bool:
    """A finished exam's draft keeps its numbers, on which it is graded."""
    return entry.rules.mode is Mode.EXAM and not is_sitting(entry, entry.assignment)


def attempts_by_item(site: Site, seat: Seat) -> Mapping[tuple[str, str], int]:
    """How many the person has spent, by assignment id and item id, where any are limited."""
    if not any(each.rules.attempts for each in seat.course.outline.assignments):
        return {}
    with site.database.reading() as session:
        return attempts.spent_by_item(session, seat.course.id, seat.member.account.id)


def disguise_for(site: Site, account_id: int, place: Place, variant: Variant | None) -> Disguise:
    scope = ["disguise", account_id, place.course_id, place.assignment_id, place.item_id]
    secret = hmac.digest(site.secret_key, json.dumps(scope).encode(), "sha256")
    return Disguise(secret, (variant and variant.parameters) or b"")


def variant_stamp(disguise: Disguise) -> str:
    return disguise.within("stamp").token("")
