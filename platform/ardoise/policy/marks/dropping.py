"""Which marks `best` and `drop` leave out. Among equals, the latest goes first."""

from collections.abc import Sequence
from dataclasses import replace

from ardoise.policy.marks.values import AssignmentMark, ItemMark
from ardoise_graders.items.course import DropRule


def keep_best(items: tuple[ItemMark, ...], best: int | None) -> tuple[ItemMark, ...]:
    if best is None:
        return items
    ranked = sorted(
        (each for each in items if each.out_of),
        key=lambda each: (-(each.exact or 0), each.exact is None, not each.sent),
    )
    dropped = {each.item.id for each in ranked[best:]}
    return tuple(replace(one, is_dropped=True) if one.item.id in dropped else one for one in items)


def drop_lowest(
    marks: tuple[AssignmentMark, ...], rules: Sequence[DropRule]
) -> tuple[AssignmentMark, ...]:
    """A withheld mark takes no part, since what is dropped beside it would give it away."""
    if not rules:
        return marks
    dropped: set[str] = set()
    for rule in rules:
        ranked = sorted(
            (one for one in marks if one.assignment.id in rule.of and _competes(one)),
            key=lambda each: (-(each.share or 0), each.exact is None),
        )
        dropped.update(each.assignment.id for each in ranked[1:][-rule.lowest :])
    return tuple(
        replace(one, is_dropped=True) if one.assignment.id in dropped else one for one in marks
    )


def _competes(mark: AssignmentMark) -> bool:
    return bool(mark.out_of) and not mark.is_withheld
