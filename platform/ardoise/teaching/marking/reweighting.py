"""Carries a marking over to a rubric that has changed since."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from ardoise.policy.marks.values import rounded
from ardoise.teaching.marking.rubrics import WHOLE, Award, Marking, PartMarking, WrittenPart
from ardoise_graders.question import Criterion


def reweighted(marking: Marking, parts: Mapping[str, WrittenPart]) -> Marking:
    """Each line keeps its share of its new worth. A part that needs a marker stays as it was."""
    return Marking(
        parts={
            key: (_carried(given, parts[key].criteria) if key in parts else None) or given
            for key, given in marking.parts.items()
        }
    )


def needs_marking_again(marking: Marking, parts: Mapping[str, WrittenPart]) -> bool:
    """Whether the rubric has a line that its marker never saw."""
    return any(
        key in parts and _carried(given, parts[key].criteria) is None
        for key, given in marking.parts.items()
    )


def _carried(given: PartMarking, criteria: Sequence[Criterion]) -> PartMarking | None:
    if criteria[0].id == WHOLE:
        return given
    awards = {award.criterion.id: award for award in given.awards}
    if len(given.awards) == len(criteria):
        # A line's id follows its words, so a reworded one is known by its place and its worth.
        ids = {each.id for each in criteria}
        for award, line in zip(given.awards, criteria, strict=True):
            if award.criterion.id not in ids | {WHOLE} and award.criterion.points == line.points:
                awards.setdefault(line.id, award)
    if any(each.id not in awards for each in criteria):
        return None
    carried = tuple(_out_of(awards[each.id], each) for each in criteria)
    return PartMarking(awards=carried, comment=given.comment)


def _out_of(award: Award, line: Criterion) -> Award:
    """It keeps its words, which may hold the student's own numbers."""
    points = rounded(
        Fraction(award.points) / Fraction(award.criterion.points) * Fraction(line.points)
    )
    criterion = Criterion(id=line.id, text=award.criterion.text, points=line.points)
    return Award(criterion=criterion, points=points)
