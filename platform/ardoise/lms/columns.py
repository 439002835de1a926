"""The columns of an LMS's gradebook that take our marks."""

import logging
from contextlib import closing
from datetime import timedelta

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from ardoise.lms.errors import LmsFailure
from ardoise.lms.links import Link
from ardoise.lms.messages import COLUMN_TAG
from ardoise.lms.services import Services
from ardoise.models.lms import LmsColumnRow, LmsLinkRow
from ardoise.site import Site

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


def look_for_columns(site: Site, link: Link) -> None:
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
        row = session.get(LmsLinkRow, link.id)
        served = set(session.scalars(select(LmsColumnRow.assignment_id).filter_by(link_id=link.id)))
        urls = set(session.scalars(select(LmsColumnRow.url).filter_by(link_id=link.id)))
        for item in items:
            is_ours = item.tag == COLUMN_TAG and item.assignment_id and item.id
            if row and is_ours and item.assignment_id not in served and item.id not in urls:
                note_column(session, row, item.id, item.assignment_id, item.label)
