"""Groups of wrong answers, with all that a page says of them."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from ardoise.policy.marks.cancellations import cancellations
from ardoise.runtime.course import Item, ItemRef
from ardoise.runtime.site import Site
from ardoise.teaching.insight.groups import Group, answered_by_place, groups_in
from ardoise.teaching.insight.remarks import remarks_of_course
from ardoise.teaching.insight.samples import SampleAnswer, samples_of
from ardoise.teaching.insight.scope import Scope
from ardoise_graders.base.behaviours import Cause
from ardoise_graders.base.results import Part

FEWEST_AGREEING = 5


@dataclass(frozen=True)
class GroupFinding:
    group: Group
    item: Item
    answered: int
    """How many students have a graded answer to the item."""
    sample: SampleAnswer
    remark: str | None

    @property
    def part(self) -> Part:
        return self.sample.part(self.group.behaviour)

    @property
    def is_outdated(self) -> bool:
        """Even the latest of these answers was graded on a version that is no longer live."""
        return self.sample.version.id != self.item.version_id


@dataclass(frozen=True)
class Survey:
    """The groups of a course, an assignment or an item, before any answer is unpacked."""

    scope: Scope
    groups: Sequence[Group]
    answered: Mapping[ItemRef, int]
    remarks: Mapping[tuple[str, str], str]
    """By item id and behaviour."""
    cancelled: Container[tuple[str, str]]

    def remark(self, group: Group) -> str | None:
        return self.remarks.get((group.place.item_id, group.behaviour))

    @property
    def doubts(self) -> list[Group]:
        """A teacher who has written to a group, or cancelled the question, has looked into it."""
        return [
            group
            for group in self.groups
            if casts_doubt(group, self.answered.get(group.place, 0))
            and self.remark(group) is None
            and (group.place.assignment_id, group.place.item_id) not in self.cancelled
        ]

    def findings(self, site: Site, session: Session, groups: Iterable[Group]) -> list[GroupFinding]:
        chosen, items = list(groups), self.scope.context.course.items
        samples = samples_of(site, session, self.scope, {group.sample_id for group in chosen})
        return [
            GroupFinding(
                group=group,
                item=items[group.place.item_id],
                # An answer whose other part awaits a marker has no score yet.
                answered=max(self.answered.get(group.place, 0), group.students),
                sample=samples[group.sample_id],
                remark=self.remark(group),
            )
            for group in chosen
        ]


def survey(session: Session, scope: Scope, assignment_id: str = "", item_id: str = "") -> Survey:
    """Above one item, only what several students share is of interest."""
    course = scope.context.course
    live = {(each.id, item) for each in course.outline.assignments for item in each.items}
    groups = groups_in(session, scope, assignment_id, item_id, fewest=1 if item_id else 2)
    return Survey(
        scope=scope,
        groups=[each for each in groups if (each.place.assignment_id, each.place.item_id) in live],
        answered=answered_by_place(session, scope, assignment_id, item_id),
        remarks=remarks_of_course(session, course.id),
        cancelled=cancellations(session, course.id),
    )


def casts_doubt(group: Group, answered: int) -> bool:
    """When most of the `answered` students give one "wrong" answer, the key may be wrong."""
    match group.cause:
        case Cause.ALIKE | Cause.MULTIPLE:
            # Even if they moved on: with attempts to spare, students end up finding a wrong key.
            agreeing = group.students
        case Cause.DECLARED | Cause.PATTERN:
            # A known trap that most students then correct is no sign of a wrong key.
            agreeing = group.still
        case _:
            return False
    return agreeing >= FEWEST_AGREEING and 2 * agreeing > answered
