"""Checks `requires` and `drop`, and that what replaces one another is worth the same."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from graphlib import CycleError, TopologicalSorter

from ardoise_graders.base.names import suggestion
from ardoise_graders.items.course import Assignment, Outline
from ardoise_graders.items.document import Place

Fault = tuple[str, Place]
"""What to tell the author, and where in `course.yaml`."""


def reference_faults(outline: Outline) -> Iterator[Fault]:
    yield from _requirement_faults(outline)
    by_id, seen = {each.id: each for each in outline.assignments}, set()
    for index, rule in enumerate(outline.drop):
        for position, name in enumerate(rule.of):
            at = ("drop", index, "of", position)
            if name not in by_id:
                yield _unknown(name, outline), at
            elif name in seen:
                yield f'"{name}" is listed twice under "drop". Keep one.', at
            elif not by_id[name].counts_in_total:
                yield f'"{name}" is not in the total, so it cannot be dropped. Remove it.', at
            seen.add(name)
        if rule.lowest >= len(rule.of):
            text = f'Dropping {rule.lowest} of {len(rule.of)} leaves no mark. Lower "lowest".'
            yield text, ("drop", index, "lowest")


def _requirement_faults(outline: Outline) -> Iterator[Fault]:
    required = {each.id: each.requires for each in outline.assignments}
    for index, assignment in enumerate(outline.assignments):
        for name in (each for each in assignment.requires if each not in required):
            yield _unknown(name, outline), ("assignments", index, "requires")
    try:
        TopologicalSorter(required).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        text = f'None of these could ever open: {" requires ".join(circle)}. Remove one "requires".'
        yield text, ("assignments", list(required).index(circle[0]), "requires")


def _unknown(name: str, outline: Outline) -> str:
    ids = [each.id for each in outline.assignments]
    return f'No assignment has the id "{name}". {suggestion(name, ids)}'


def worth_faults(outline: Outline, points: Mapping[str, Decimal]) -> Iterator[Fault]:
    """`points` is what each item's own file says. An assignment that lacks one is passed over."""
    totals = {}
    for index, assignment in enumerate(outline.assignments):
        if all(item in points for item in assignment.items):
            own = {item: points[item] for item in assignment.items} | dict(assignment.item_points)
            one_draw = [own[item] for item in assignment.items_for(()) if own[item]]
            for text, key in _unequal_items(assignment, own, len(one_draw)):
                yield text, ("assignments", index, key)
            total = sum(one_draw[: assignment.best], Decimal(0))
            totals[assignment.id] = (assignment.points or total) if total else total
    weights = {each.id: each.weight for each in outline.assignments if each.weight is not None}
    for index, rule in enumerate(outline.drop):
        worths = weights or totals
        if unequal := _unequal({name: worths[name] for name in rule.of if name in worths}):
            key = "weight" if weights else "points"
            cause = f"Marks that may be dropped must count the same, but {unequal}."
            yield f'{cause} Give these assignments the same "{key}".', ("drop", index)
    for index, assignment in enumerate(outline.assignments):
        for name in (each for each in assignment.requires if totals.get(each) == 0):
            text = f'"{name}" is worth no points, so nobody could pass it. Require another.'
            yield text, ("assignments", index, "requires")


def _unequal_items(
    assignment: Assignment, points: Mapping[str, Decimal], exercises: int
) -> Iterator[tuple[str, str]]:
    for pool in assignment.pools:
        worths = {" + ".join(c): sum((points[i] for i in c), Decimal(0)) for c in pool.choices}
        if unequal := _unequal(worths):
            cause = f"The items of a pool must be worth the same, but {unequal}."
            yield f'{cause} Give the pool its "points", or use "item_points".', "items"
    if assignment.best is None:
        return
    if unequal := _unequal({item: points[item] for item in assignment.items if points[item]}):
        cause = f'With "best", exercises must be worth the same, but {unequal}.'
        yield f'{cause} Use "item_points".', "best"
    elif assignment.best > exercises:
        cause = f'"best" is {assignment.best}, but a student has only {exercises} to answer.'
        yield f"{cause} Lower it.", "best"


def _unequal(worths: Mapping[str, Decimal]) -> str | None:
    """Names two that differ."""
    examples = {worth.normalize(): name for name, worth in reversed(list(worths.items()))}
    named = [f'"{name}" is worth {worth:f}' for worth, name in sorted(examples.items())]
    return f"{named[0]} and {named[-1]}" if len(named) > 1 else None
