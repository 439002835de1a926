"""One answer: laid out for its marker, then marked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, Member
from ardoise.base.errors import NotFound
from ardoise.base.ids import LARGEST_ID
from ardoise.coursework.files.reading import StoredFile, stored_files
from ardoise.coursework.listing import Listing, listing_of
from ardoise.coursework.work import place_of
from ardoise.policy import access
from ardoise.policy.teams.authors import find_author, people_behind
from ardoise.runtime.course import Item
from ardoise.runtime.course_cache import CourseCache
from ardoise.runtime.grading.answers import unpack
from ardoise.runtime.grading.results import latest_result, pack_result, read_result, unpack_result
from ardoise.runtime.site import Site
from ardoise.storage.models import ResultRow, SubmissionRow
from ardoise.storage.models.regrades import MarkingRow
from ardoise.teaching.marking.anonymity import (
    answer_code,
    is_sealed,
    neutral_name,
    sealed,
    without_names,
)
from ardoise.teaching.marking.queue import ItemQueue, pile_at
from ardoise.teaching.marking.records import PastMarking, markings_of, precedent_for
from ardoise.teaching.marking.rubrics import Marking, WrittenPart, written_parts
from ardoise.teaching.marking.scoring import marked_result
from ardoise_graders.base.messages import Prose
from ardoise_graders.base.results import Result, Status
from ardoise_graders.items.version import Variant, Version
from ardoise_graders.kinds.parts import PartsQuestion
from ardoise_graders.question import Answer


@dataclass(frozen=True)
class Guide:
    answered: Version
    context: Variant
    """As the student read it, less the parts to mark."""
    version_id: str
    """Of the solution and the rubric."""
    solution: Prose | None
    parts: tuple[WrittenPart, ...]
    """Those that the student wrote in."""


class MarkedMeanwhile(Exception):
    """Someone has saved a marking that this marker has not seen."""


@dataclass(frozen=True)
class WrittenAnswer:
    submission_id: int
    key: str
    """Stands for it in addresses: its id, sealed if names are hidden."""
    pile: ItemQueue
    author: Member
    received_at: datetime
    answer: Answer
    guide: Guide
    markings: tuple[PastMarking, ...]
    """Newest first."""
    precedent: Marking
    """What the same texts got in this student's other attempts."""
    result: Result | None
    listing: Listing | None
    """Of code, which takes comments even if it has no part to mark."""
    files: tuple[StoredFile, ...]

    @property
    def is_anonymous(self) -> bool:
        return is_sealed(self.key)

    def anonymous(self, site: Site) -> "WrittenAnswer":
        people, listing = people_behind(self.author, self.submission_id), self.listing
        key = sealed(site, self.submission_id)
        if listing:
            listing = replace(listing, source=str(without_names(listing.source, people)))
        return replace(
            self,
            key=key,
            pile=self.pile.anonymous(site),
            answer=without_names(self.answer, people),
            listing=listing,
            files=tuple(
                replace(
                    file, name=neutral_name(f"{answer_code(key)}-{number}", file.ending, people)
                )
                for number, file in enumerate(self.files, start=1)
            ),
        )

    def masked(self, text: str) -> str:
        """For what its files hold."""
        if not self.is_anonymous:
            return text
        return str(without_names(text, people_behind(self.author, self.submission_id)))

    @property
    def parts(self) -> tuple[WrittenPart, ...]:
        return self.guide.parts


def open_answer(site: Site, viewer: Account, course_id: str, submission_id: int) -> WrittenAnswer:
    with site.database.reading() as session:
        return _lay_out(site, session, viewer, course_id, submission_id)[0]


def mark_answer(
    site: Site,
    viewer: Account,
    course_id: str,
    submission_id: int,
    marking: Marking,
    *,
    markings_seen: int = 0,
) -> None:
    """Raises `MarkedMeanwhile`."""
    with site.database.writing() as session:
        written, latest = _lay_out(site, session, viewer, course_id, submission_id)
        if latest is None or not written.parts:
            raise NotFound
        past = written.markings
        if past and past[0].marking == marking:
            return
        if markings_seen != len(past):
            raise MarkedMeanwhile
        session.add(
            MarkingRow(
                submission_id=submission_id,
                number=len(past) + 1,
                marker_id=viewer.id,
                marked_at=site.clock(),
                content=marking.model_dump_json(),
            )
        )
        session.add(_result_after(site, latest, marking))


def _result_after(site: Site, latest: ResultRow, marking: Marking) -> ResultRow:
    # Parts have the same labels and weights in every variant.
    question = site.course_cache.version(latest.version_id).variants[0].question
    result = marked_result(question, read_result(latest.content), marking)
    return ResultRow(
        submission_id=latest.submission_id,
        number=latest.number + 1,
        version_id=latest.version_id,
        status=result.status,
        score=result.score,
        graded_at=site.clock(),
        content=pack_result(result),
        rubric_share=result.rubric_share,
        rubric_score=result.rubric_score,
    )


def _lay_out(
    site: Site, session: Session, viewer: Account, course_id: str, submission_id: int
) -> tuple[WrittenAnswer, ResultRow | None]:
    row = session.get(SubmissionRow, submission_id) if 0 < submission_id <= LARGEST_ID else None
    if row is None or row.work.course_id != course_id:
        raise NotFound
    pile = pile_at(site, session, viewer, place_of(row.work))
    author = find_author(session, course_id, row.account_id)
    if author is None or not access.sees_work_of(pile.entry.member, author, row.id):
        raise NotFound
    latest = latest_result(session, row.id)
    graded_on = (latest or row).version_id
    guide = guide_for(site.course_cache, pile.entry.item, row, graded_on)
    if latest is None or latest.status not in (Status.PENDING, Status.GRADED):
        guide = replace(guide, parts=())
    answer = unpack(row.answer)
    listing = listing_of(session, row.id, guide.context.question, answer)
    if not (guide.parts or listing):
        raise NotFound
    written = WrittenAnswer(
        submission_id=row.id,
        key=str(row.id),
        pile=pile,
        author=author,
        received_at=row.received_at,
        answer=answer,
        guide=guide,
        markings=markings_of(session, row.id),
        precedent=precedent_for(session, row, guide.parts),
        result=unpack_result(latest),
        listing=listing,
        files=tuple(stored_files(row.work_id, answer)),
    )
    return written, latest


def guide_for(course_cache: CourseCache, item: Item, sent: SubmissionRow, graded_on: str) -> Guide:
    """The live rubric applies where it can, since one is often written after the answers."""
    answered, graded = course_cache.version(sent.version_id), course_cache.version(graded_on)
    shown, answer = answered.variants[sent.variant_index], unpack(sent.answer)
    to_mark = written_parts(graded.variants[0].question).values()
    part_ids = [part.id for part in to_mark if part.answer_in(answer)]
    on_own_numbers = (
        (version, variant, variant.solution)
        for version in (course_cache.version(item.version_id), graded, answered)
        for variant in version.variants
        if variant.parameters == shown.parameters
        and written_parts(variant.question).keys() >= set(part_ids)
    )
    # Another variant has the same rubric, but its solution would mislead.
    version, variant, solution = next(on_own_numbers, (graded, graded.variants[0], None))
    known = written_parts(variant.question, item.points)
    parts = tuple(known[part_id] for part_id in part_ids)
    return Guide(answered, _without(shown, part_ids), version.id, solution, parts)


def _without(variant: Variant, part_ids: Sequence[str]) -> Variant:
    if not isinstance(variant.question, PartsQuestion):
        return variant
    others = tuple(part for part in variant.question.parts if part.id not in part_ids)
    return variant.model_copy(update={"question": PartsQuestion(parts=others)})
