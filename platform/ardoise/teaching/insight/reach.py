"""Whether the live version of an exercise still recognises a mistake, so that a message follows.

No student's code is run for it.
"""

from collections.abc import Iterator
from enum import StrEnum

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.runtime.course import Item
from ardoise.runtime.grading.answers import unpack
from ardoise.runtime.grading.results import read_result
from ardoise.runtime.site import Site
from ardoise.storage.models import ResultRow, SubmissionRow, WorkRow
from ardoise_graders.base.behaviours import Cause, cause_of
from ardoise_graders.grading import grade
from ardoise_graders.items.version import Version
from ardoise_graders.question import Answer, Question

VARIANTS_TRIED = 5
"""One variant may lack a known mistake, whose value is then the key's."""


class Reach(StrEnum):
    """Whether someone who makes the mistake from now on gets its message."""

    YES = "yes"
    NO = "no"
    UNSURE = "unsure"


def reach_of(site: Site, session: Session, course_id: str, item: Item, name: str) -> Reach:
    """`name` is the behaviour's. It is judged on the last result that showed it."""
    last = session.execute(
        select(SubmissionRow, ResultRow)
        .join_from(WorkRow, SubmissionRow)
        .join(ResultRow, ResultRow.submission_id == SubmissionRow.id)
        .where(WorkRow.course_id == course_id, WorkRow.item_id == item.id)
        .where(ResultRow.content.contains(name, autoescape=True))
        .order_by(ResultRow.graded_at.desc(), SubmissionRow.id.desc())
        .limit(1)
    ).first()
    return _after(site, item, name, *last) if last else Reach.UNSURE


def _after(site: Site, item: Item, name: str, sent: SubmissionRow, result: ResultRow) -> Reach:
    if result.version_id == item.version_id:
        return Reach.YES
    live = site.course_cache.version(item.version_id)
    if (question := live.variants[0].question).can_run:
        earlier = site.course_cache.version(result.version_id).variants[0].question
        parts = read_result(result.content).parts
        kept = question.keeps_behaviour(
            earlier, name, {p.name for p in parts if p.behaviour == name}
        )
        return {True: Reach.YES, False: Reach.NO, None: Reach.UNSURE}[kept]
    shown = site.course_cache.version(sent.version_id).variants[sent.variant_index]
    again = [
        (each.question, unpack(sent.answer))
        for each in live.variants
        if each.parameters == shown.parameters
    ][:1]
    is_declared = cause_of(name) is Cause.DECLARED
    for asked, answer in (*again, *(_known_mistakes(live) if is_declared else ())):
        if any(part.behaviour == name for part in grade(asked, answer, site.sandbox).parts):
            return Reach.YES
    return Reach.NO if again or is_declared else Reach.UNSURE


def _known_mistakes(version: Version) -> Iterator[tuple[Question, Answer]]:
    for variant in version.variants[:VARIANTS_TRIED]:
        yield from ((variant.question, each.answer) for each in variant.question.known_mistakes())
