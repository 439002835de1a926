"""The columns of an LMS's gradebook that take our marks."""

import logging
import re
from contextlib import closing
from datetime import datetime, timedelta

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from ardoise.lms.errors import LmsFailure
from ardoise.lms.links import CourseLink
from ardoise.lms.messages import COLUMN_TAG, LineItem
from ardoise.lms.services import Services
from ardoise.runtime.site import Site
from ardoise.storage.models.lms import LmsColumnRow, LmsLinkRow, LmsScoreRow

logger = logging.getLogger(__name__)

LISTING_PAUSE = timedelta(minutes=10)


def note_column(
    session: Session, link: LmsLinkRow, url: str, assignment_id: str, title: str
) -> None:
    known = session.scalar(select(LmsColumnRow).filter_by(link_id=link.id, url=url))
    column = known or LmsColumnRow(link_id=link.id, url=url, title="")
    if column.assignment_id != assignment_id:
        link.revision += 1
    column.assignment_id, column.title = assignment_id, title or column.title
    session.add(column)


def expect_new_columns(link: LmsLinkRow, now: datetime) -> None:
    """A teacher is choosing content. The next listing waits, so that they have time to save it."""
    link.revision += 1
    link.columns_listed_at = now


def look_for_columns(site: Site, link: CourseLink) -> None:
    """A launch tells of its own column. This finds those of activities that nobody has opened,
    since students can reach any assignment from within Ardoise."""
    with site.database.writing() as session:
        session.execute(
            update(LmsLinkRow).filter_by(id=link.id).values(columns_listed_at=site.clock())
        )
    try:
        with closing(Services(site, link.platform)) as services:
            items = services.line_items(link.columns_url)
    except LmsFailure as failure:
        logger.warning(
            "%s did not list its columns: %s %s", link.platform.id, failure, failure.detail
        )
        return
    with site.database.writing() as session:
        if row := session.get(LmsLinkRow, link.id):
            _follow_listing(session, row, items)


def delete_column(session: Session, column_id: int) -> None:
    session.execute(delete(LmsScoreRow).filter_by(column_id=column_id))
    session.execute(delete(LmsColumnRow).filter_by(id=column_id))


def _follow_listing(session: Session, link: LmsLinkRow, items: list[LineItem]) -> None:
    """A column is dropped only once another replaces it, as a listing may be incomplete."""
    columns = session.scalars(select(LmsColumnRow).filter_by(link_id=link.id)).all()
    known = {_without_host(column.url) for column in columns}
    listed = {_without_host(item.id) for item in items}
    ours = [item for item in items if item.tag == COLUMN_TAG and item.assignment_id and item.id]
    new = [item for item in ours if _without_host(item.id) not in known]
    replaced = {item.assignment_id for item in new}
    for item in new:
        note_column(session, link, item.id, item.assignment_id, item.label)
    # Last, or SQLite would give a new column the id of the old one, whose scores may be on the way.
    session.flush()
    for column in columns:
        if column.assignment_id in replaced and _without_host(column.url) not in listed:
            delete_column(session, column.id)


def _without_host(url: str) -> str:
    """Canvas may name one column under several of its hosts."""
    return re.sub("^[^/]*//[^/]*", "", url)
