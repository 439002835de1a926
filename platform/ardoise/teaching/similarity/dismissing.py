"""Staff set a pair aside, or bring it back."""

from ardoise.accounts.people import Account
from ardoise.runtime.course import ItemRef
from ardoise.runtime.site import Site
from ardoise.storage.models.similarity import DismissedPairRow
from ardoise.teaching.similarity.pairs import pair_named, visible_pairs
from ardoise.teaching.similarity.scope import open_scope


def set_dismissed(
    site: Site, viewer: Account, place: ItemRef, work_ids: tuple[int, int], *, is_dismissed: bool
) -> None:
    with site.database.reading() as session:
        scope = open_scope(site, session, viewer, place.course_id)
        lower, higher = pair_named(visible_pairs(session, scope, place), work_ids).work_ids
    with site.database.writing() as session:
        row = session.get(DismissedPairRow, (lower, higher))
        if row and not is_dismissed:
            session.delete(row)
        elif is_dismissed and not row:
            session.add(
                DismissedPairRow(
                    lower_work_id=lower,
                    higher_work_id=higher,
                    author_id=viewer.id,
                    dismissed_at=site.clock(),
                )
            )
