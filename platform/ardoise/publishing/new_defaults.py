"""What a publication changes though the files may not say so, since a default now applies."""

from collections.abc import Callable, Iterator, Mapping

from ardoise.base.wording import Wording, say
from ardoise.runtime.course import Course
from ardoise_graders.items.course import Mode
from ardoise_graders.items.version import Version
from ardoise_graders.kinds.parts import PartsQuestion
from ardoise_graders.kinds.written import WrittenQuestion
from ardoise_graders.question import Question


def new_defaults(
    old: Course,
    new: Course,
    versions: Mapping[str, Version],
    stored: Callable[[str], Version],
    *,
    has_students: bool,
) -> Iterator[Wording]:
    """`versions` are the new ones by item id, and `stored` loads an old one by its own id."""
    changed = [
        (stored(old.items[name].version_id), version)
        for name, version in sorted(versions.items())
        if name in old.items and old.items[name].version_id != version.id
    ]
    if has_students and (names := _practice_left_out(old, new)):
        yield say(
            "{assignments}: practice no longer counts in the total. To keep it in, add "
            '"in_total: true".',
            assignments=names,
        )
    if names := tuple(after.item_id for before, after in changed if _is_stricter(before, after)):
        yield say(
            "{items}: each number of an answer is now checked at its own scale, so an answer "
            "that passed may fail. Results already given stand.",
            items=names,
        )
    if names := tuple(after.item_id for before, after in changed if _is_collected(before, after)):
        yield say(
            "{items}: written answers are now collected in the exam, for staff to mark, and are "
            'worth points. If the exam is over, add "marked_by: self" to keep its marks.',
            items=names,
        )


def _practice_left_out(old: Course, new: Course) -> tuple[str, ...]:
    counted = {each.id for each in old.outline.assignments if each.counts_in_total}
    return tuple(
        each.id
        for each in new.outline.assignments
        if each.id in counted and each.rules.mode is Mode.PRACTICE and not each.in_total
    )


def _is_stricter(before: Version, after: Version) -> bool:
    return before.format < after.format and _tolerances(after) - _tolerances(before) != set()


def _tolerances(version: Version) -> set[str]:
    """Those of its floats, as text."""
    from ardoise_graders.typed.question import TypedQuestion  # Slow to import, and seldom needed.

    found = set()
    for question in _questions(version):
        found |= {rule.model_dump_json() for rule in question.comparison_rules}
        if isinstance(question, TypedQuestion):
            found.add(str(question.marking.key.precision.zero_margin))
    return found


def _is_collected(before: Version, after: Version) -> bool:
    return after.is_in_exam and _self_checked(after) < _self_checked(before)


def _self_checked(version: Version) -> int:
    written = (one for one in _questions(version) if isinstance(one, WrittenQuestion))
    return sum(not one.is_marked_by_staff for one in written) // len(version.variants)


def _questions(version: Version) -> Iterator[Question]:
    for variant in version.variants:
        if isinstance(variant.question, PartsQuestion):
            yield from (part.question for part in variant.question.parts)
        else:
            yield variant.question
