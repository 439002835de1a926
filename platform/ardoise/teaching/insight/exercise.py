"""All that a class got wrong on one exercise."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ardoise.accounts.people import Account
from ardoise.base.errors import NotFound
from ardoise.runtime.course import Item, Place
from ardoise.runtime.site import Site
from ardoise.teaching.insight.findings import GroupFinding, survey
from ardoise.teaching.insight.groups import GroupStudent, makers_of
from ardoise.teaching.insight.reach import Reach, reach_of
from ardoise.teaching.insight.scope import Scope, open_scope
from ardoise.teaching.insight.scores import Success, tries_by_item
from ardoise_graders.items.course import Assignment

GROUPS_A_PAGE = 20


@dataclass(frozen=True)
class ExerciseReport:
    scope: Scope
    place: Place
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
    site: Site, viewer: Account, place: Place, group: str = "", *, page: int = 1, only: str = ""
) -> ExerciseReport:
    """One page of its groups, largest first, or `only` the group of that behaviour."""
    with site.database.reading() as session:
        scope = open_scope(site, session, viewer, place.course_id, group)
        assignment = scope.assignment(place.assignment_id)
        if place.item_id not in assignment.items:
            raise NotFound
        found = survey(session, scope, assignment.id, place.item_id)
        groups = [each for each in found.groups if only in ("", each.behaviour)]
        pages = max(1, math.ceil(len(groups) / GROUPS_A_PAGE))
        page = min(max(page, 1), pages)
        shown = groups[(page - 1) * GROUPS_A_PAGE : page * GROUPS_A_PAGE]
        findings = found.findings(site, session, shown)
        makers = makers_of(session, scope, place, [each.behaviour for each in shown])
        tries = tries_by_item(session, scope, assignment.id, place.item_id).get(place.item_id, {})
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
        success=Success.of(tries.values(), len(scope.students)),
        findings=findings,
        doubts=[finding for finding in findings if finding.group in doubts],
        makers=makers,
        other_remarks=others,
        reach=reach,
        page=page,
        pages=pages,
    )
