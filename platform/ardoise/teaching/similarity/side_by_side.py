"""The two answers of a pair, line by line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from ardoise.accounts.people import Account
from ardoise.runtime.course import Item, ItemRef
from ardoise.runtime.site import Site
from ardoise.storage.models import SubmissionRow
from ardoise.teaching.similarity.code import code_of
from ardoise.teaching.similarity.findings import Side
from ardoise.teaching.similarity.pairs import Author, SimilarPair, pair_named, visible_pairs
from ardoise.teaching.similarity.scope import SimilarityScope, open_scope
from ardoise_graders.items.course import Assignment


@dataclass(frozen=True)
class ShownLine:
    text: str
    is_shared: bool
    starts: Sequence[int]
    """The numbers of the shared passages that start here. They are the same in both answers."""
    has_rare_comment: bool


@dataclass(frozen=True)
class ShownCode:
    author: Author
    side: Side
    lines: Sequence[ShownLine]
    file_names: Mapping[int, str]
    """By the number of their first line."""


@dataclass(frozen=True)
class SideBySide:
    assignment: Assignment
    item: Item
    pair: SimilarPair
    listings: tuple[ShownCode, ShownCode]


def side_by_side(
    site: Site, viewer: Account, place: ItemRef, work_ids: tuple[int, int]
) -> tuple[SimilarityScope, SideBySide]:
    with site.database.reading() as session:
        scope = open_scope(site, session, viewer, place.course_id)
        assignment, item = scope.find(place)
        pair = pair_named(visible_pairs(session, scope, place), work_ids)
        told = pair.evidence
        listings = (
            _listing(site, session, pair.first, told.first, told.comments),
            _listing(site, session, pair.second, told.second, told.comments),
        )
    return scope, SideBySide(assignment, item, pair, listings)


def _listing(
    site: Site, session: Session, author: Author, side: Side, comments: Sequence[str]
) -> ShownCode:
    sent = session.get_one(SubmissionRow, author.submission_id)
    code = code_of(session, site.course_cache, sent)
    texts = code.text.rstrip().split("\n") if code else []
    shared = {number for first, last in side.shared_lines for number in range(first, last + 1)}
    starts: dict[int, list[int]] = {}
    for rank, (first, _) in enumerate(side.shared_lines, start=1):
        starts.setdefault(first, []).append(rank)
    lines = [
        ShownLine(
            text, number in shared, starts.get(number, ()), any(each in text for each in comments)
        )
        for number, text in enumerate(texts, start=1)
    ]
    return ShownCode(author, side, lines, code.file_names if code else {})
