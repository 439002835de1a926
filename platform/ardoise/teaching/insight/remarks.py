"""A teacher's message to everyone who makes one mistake."""

from collections.abc import Mapping

from pydantic import JsonValue
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account
from ardoise.base.errors import NotFound
from ardoise.policy import access
from ardoise.runtime.course import ItemRef
from ardoise.runtime.site import Site
from ardoise.storage.models import WorkRow
from ardoise.storage.models.insight import BehaviourRow, RemarkReadingRow, RemarkRow
from ardoise_graders.base.messages import storable
from ardoise_graders.base.results import Result

MAX_REMARK_CHARACTERS = 2000


class BadRemark(ValueError):
    """Blank, or beyond `MAX_REMARK_CHARACTERS`. Nothing was stored."""


def remarks_on(site: Site, place: ItemRef, result: Result | None) -> Mapping[str, str]:
    """By behaviour. `result` is as `access.disclose` gave it: what is withheld has no remark."""
    names = [part.behaviour for part in result.parts if part.behaviour] if result else []
    if not names:
        return {}
    query = select(RemarkRow).filter_by(course_id=place.course_id, item_id=place.item_id)
    with site.database.reading() as session:
        rows = session.scalars(query.where(RemarkRow.behaviour.in_(names)))
        return {row.behaviour: row.text for row in rows}


def remarks_json(site: Site, place: ItemRef, result: Result) -> dict[str, JsonValue]:
    """What the API adds to a verdict."""
    texts = remarks_on(site, place, result)
    listed: list[JsonValue] = [
        {"part": part.name, "text": texts[part.behaviour]}
        for part in result.parts
        if part.behaviour and part.behaviour in texts
    ]
    return {"remarks": listed} if listed else {}


def remarks_of_course(session: Session, course_id: str) -> dict[tuple[str, str], str]:
    """By item id and behaviour, oldest first."""
    rows = session.scalars(select(RemarkRow).filter_by(course_id=course_id).order_by(RemarkRow.id))
    return {(row.item_id, row.behaviour): row.text for row in rows}


def write_remark(site: Site, viewer: Account, place: ItemRef, behaviour: str, typed: str) -> None:
    """For teachers only, since it reaches every group. A changed text is news again."""
    text = storable(typed).replace("\r\n", "\n").strip()
    with site.database.writing() as session:
        row = _find(site, session, viewer, place, behaviour)
        if row is None and not _was_seen(session, place, behaviour):
            raise NotFound
        if not 0 < len(text) <= MAX_REMARK_CHARACTERS:
            raise BadRemark
        if row is None:
            row = RemarkRow(course_id=place.course_id, item_id=place.item_id, behaviour=behaviour)
        elif row.text == text:
            return
        else:
            session.execute(delete(RemarkReadingRow).filter_by(remark_id=row.id))
        row.text, row.written_at = text, site.clock()
        session.add(row)


def remove_remark(site: Site, viewer: Account, place: ItemRef, behaviour: str) -> None:
    with site.database.writing() as session:
        if row := _find(site, session, viewer, place, behaviour):
            session.execute(delete(RemarkReadingRow).filter_by(remark_id=row.id))
            session.delete(row)


def _find(
    site: Site, session: Session, viewer: Account, place: ItemRef, behaviour: str
) -> RemarkRow | None:
    access.require_teacher(access.enter_item(site, session, viewer, place).member)
    query = select(RemarkRow).filter_by(course_id=place.course_id, item_id=place.item_id)
    return session.scalar(query.filter_by(behaviour=storable(behaviour)))


def _was_seen(session: Session, place: ItemRef, behaviour: str) -> bool:
    seen = (
        select(BehaviourRow)
        .filter_by(behaviour=storable(behaviour))
        .join(WorkRow)
        .filter_by(course_id=place.course_id, item_id=place.item_id)
    )
    return bool(session.scalar(select(seen.exists())))
