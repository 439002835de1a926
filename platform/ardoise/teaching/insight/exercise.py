"""All that a class got wrong on one exercise."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account
from ardoise.base.errors import NotFound
from ardoise.base.paging import nearest_page
from ardoise.runtime.course import Item, ItemRef
from ardoise.runtime.grading.answers import unpack
from ardoise.runtime.grading.results import read_result
from ardoise.runtime.site import Site
from ardoise.storage.models import ResultRow, SubmissionRow, WorkRow
from ardoise.teaching.insight.findings import GroupFinding, survey
from ardoise.teaching.insight.groups import GroupStudent, makers_of
from ardoise.teaching.insight.scope import Scope, open_scope
from ardoise.teaching.insight.scores import Success, tries_by_item
from ardoise_graders.base.behaviours import Cause, cause_of
from ardoise_graders.grading import grade
from ardoise_graders.items.course import Assignment
from ardoise_graders.items.version import Version
from ardoise_graders.question import Answer, Question

GROUPS_A_PAGE = 20
VARIANTS_TRIED = 5
"""One variant may lack a known mistake, whose value is then the key's."""


class Reach(StrEnum):
    """Whether someone who makes the mistake from now on gets its message."""

    YES = "yes"
    NO = "no"
    UNSURE = "unsure"


@dataclass(frozen=True)
class ExerciseReport:
    scope: Scope
    place: ItemRef
    assignment: Assignment
    item: Item
    success: Success
    findings: Sequence[GroupFinding]
    doubts: Sequence[GroupFinding]
    makers: Mapping[str, Sequence[GroupStudent]]
    """By behaviour."""
    other_remarks: Mapping[str, str]
    """By behaviour: those on mistakes that nobody in the scope has made here."""
    reach: Mapping[str, Reach]
    """By behaviour, of the findings and the other remarks."""
    page: int
    pages: int


def exercise_report(
    site: Site, viewer: Account, place: ItemRef, group: str = "", *, page: int = 1, only: str = ""
) -> ExerciseReport:
    """One page of its groups, largest first, or `only` the group of that behaviour."""
    with site.database.reading() as session:
        scope = open_scope(site, session, viewer, place.course_id, group)
        assignment = scope.context.published(place.assignment_id)
        if place.item_id not in assignment.items:
            raise NotFound
        found = survey(session, scope, assignment.id, place.item_id)
        groups = [each for each in found.groups if only in ("", each.behaviour)]
        page, pages = nearest_page(page, len(groups), GROUPS_A_PAGE)
        shown = groups[(page - 1) * GROUPS_A_PAGE : page * GROUPS_A_PAGE]
        findings = found.findings(site, session, shown)
        makers = makers_of(session, scope, place, [each.behaviour for each in shown])
        tries = tries_by_item(session, scope, assignment.id, place.item_id).get(place.item_id, {})
        takers = scope.takers(session, assignment)[place.item_id]
        made, doubts = {each.behaviour for each in found.groups}, found.doubts
        others = {
            behaviour: text
            for (item_id, behaviour), text in found.remarks.items()
            if item_id == place.item_id and behaviour not in made and only in ("", behaviour)
        }
        item = scope.context.course.items[place.item_id]
        reach = {each.behaviour: Reach.YES for each in shown}
        for name in (*others, *(each.group.behaviour for each in findings if each.is_outdated)):
            reach[name] = reach_of(site, session, place.course_id, item, name)
    return ExerciseReport(
        scope=scope,
        place=place,
        assignment=assignment,
        item=item,
        success=Success.of(tries.values(), takers),
        findings=findings,
        doubts=[finding for finding in findings if finding.group in doubts],
        makers=makers,
        other_remarks=others,
        reach=reach,
        page=page,
        pages=pages,
    )


def reach_of(site: Site, session: Session, course_id: str, item: Item, name: str) -> Reach:
    """`name` is the behaviour's. It is judged on its last result, and no code is run."""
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
