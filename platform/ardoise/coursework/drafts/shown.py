"""Which numbers a page showed, and so which ones its text answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account
from ardoise.base.errors import Refusal, Refused
from ardoise.coursework.work import (
    id_mask_for,
    live_variant,
    read_work_copy,
    variant_index,
    variant_stamp,
)
from ardoise.policy import access
from ardoise.policy.access import ItemContext
from ardoise.runtime.course import ItemRef
from ardoise.runtime.site import Site
from ardoise.storage.models import PublicationRow, PublishedItemRow, WorkRow
from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.items.version import Variant, Version


@dataclass(frozen=True)
class ShownVariant:
    entry: ItemContext
    version: Version
    variant: Variant
    id_mask: IdMask
    is_live: bool
    """False if the person has been given other numbers since."""


def find_shown(
    site: Site, viewer: Account, place: ItemRef, stamp: str | None, received_at: datetime | None
) -> ShownVariant:
    """`stamp` is the page's `ItemState.stamp`. Raises like `open_item`, and writes nothing."""
    with site.database.reading() as session:
        entry = access.enter_item(site, session, viewer, place, received_at)
        _, variant = live_variant(site, entry, read_work_copy(session, entry))
        id_mask = id_mask_for(site, viewer.id, place, variant)
        if stamp in (None, variant_stamp(id_mask)):
            version = site.course_cache.version(entry.item.version_id)
            return ShownVariant(entry, version, variant, id_mask, is_live=True)
        for version in _published(site, session, place.course_id, place.item_id):
            for variant in version.variants:
                id_mask = id_mask_for(site, viewer.id, place, variant)
                if stamp == variant_stamp(id_mask):
                    return ShownVariant(entry, version, variant, id_mask, is_live=False)
    raise Refused(Refusal.VARIANT_CHANGED)


def version_with(
    site: Site, session: Session, work: WorkRow, parameters: bytes | None
) -> tuple[Version, int]:
    """The newest version of the item that has these numbers, and their place in it."""
    numbers = WorkRow(parameters=parameters)
    return next(
        (version, index)
        for version in _published(site, session, work.course_id, work.item_id)
        if (index := variant_index(numbers, version.variants)) is not None
    )


def _published(site: Site, session: Session, course_id: str, item_id: str) -> Iterator[Version]:
    """Newest first."""
    published = (
        select(PublishedItemRow.version_id)
        .filter_by(item_id=item_id)
        .join(PublicationRow)
        .filter_by(course_id=course_id)
        .order_by(PublicationRow.id.desc())
    )
    return map(site.course_cache.version, dict.fromkeys(session.scalars(published)))
