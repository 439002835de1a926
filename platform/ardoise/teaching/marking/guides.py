"""What a marker reads beside an answer, from the several versions that its item may have."""

from collections.abc import Sequence
from dataclasses import dataclass

from ardoise.runtime.course import Item
from ardoise.runtime.course_cache import CourseCache
from ardoise.runtime.grading.answers import unpack
from ardoise.storage.models import SubmissionRow
from ardoise.teaching.marking.rubrics import WrittenPart, written_parts
from ardoise_graders.base.messages import Prose
from ardoise_graders.items.version import Variant, Version
from ardoise_graders.kinds.parts import PartsQuestion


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
