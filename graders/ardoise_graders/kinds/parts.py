"""Several questions under one statement, answered together and scored apart."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from math import fsum
from string import ascii_lowercase
from typing import Any, Self

from ardoise_graders.base.behaviours import Cause, behaviour, within
from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.base.invisible import without_invisible
from ardoise_graders.base.messages import Prose, say
from ardoise_graders.base.results import Outcome, Part, Result, Status
from ardoise_graders.kinds.entries import require_known
from ardoise_graders.kinds.parts_keys import PartKeys, PartsKeys
from ardoise_graders.kinds.registry import AnyQuestion, question_class
from ardoise_graders.question import (
    Answer,
    Compiling,
    FormData,
    KnownMistake,
    Question,
    Uncompilable,
    Unreadable,
)
from ardoise_graders.sandbox.pool import Sandbox


class Subquestion(Frozen):
    id: str
    label: str
    """What students see in place of the id, on the form and in a result."""
    text: Prose
    weight: float
    question: AnyQuestion

    def field(self, prefix: str, id_mask: IdMask) -> str:
        return f"{prefix}-{id_mask.token(self.id)}"

    def id_mask(self, id_mask: IdMask) -> IdMask:
        return id_mask.within(self.id)

    def relabelled(self, part: Part) -> Part:
        alike = part.behaviour and within(self.id, part.behaviour)
        return part.but(name=self.label, behaviour=alike)

    @contextmanager
    def named_if_unreadable(self) -> Iterator[None]:
        try:
            yield
        except Unreadable as error:
            message = say("Part {label}: {reason}", label=self.label, reason=error.message)
            raise Unreadable(message) from None


class PartsQuestion(Question):
    kind = "parts"
    Schema = PartsKeys

    parts: tuple[Subquestion, ...]

    @property
    def earns_points(self) -> bool:
        return bool(self._marked)

    @property
    def graded_parts(self) -> set[str]:
        return {part.id for part in self.parts if part.question.earns_points}

    @classmethod
    def compile(cls, keys: PartsKeys, context: Compiling) -> Self:
        labels = _labels(keys.parts)
        _report_repeats("id", [part.id for part in keys.parts], context)
        _report_repeats("label", labels, context)
        parts = []
        for index, part in enumerate(keys.parts):
            with suppress(Uncompilable):  # The next parts' problems are wanted too.
                parts.append(_compile_part(part, labels[index], context.within("parts", index)))
        if len(parts) < len(keys.parts):
            raise Uncompilable
        return cls(parts=tuple(parts))

    def from_form(self, form: FormData, field: str, id_mask: IdMask) -> Answer:
        return {
            one.id: one.question.from_form(form, one.field(field, id_mask), one.id_mask(id_mask))
            for one in self.parts
        }

    def read(self, answer: Answer) -> Mapping[str, Any]:
        """A blank part earns nothing. An unreadable one makes the whole answer unreadable."""
        if not isinstance(answer, dict):
            raise Unreadable("The answer must be an object, with an entry for each part.")
        require_known(answer, [part.id for part in self.parts])
        if not self.earns_points:
            raise Unreadable("This question is not marked. Check it against the solution.")
        readings = {}
        for part in self._marked:
            if not _is_blank(answer.get(part.id)):
                with part.named_if_unreadable():
                    readings[part.id] = part.question.read(answer[part.id])
        if not readings:
            raise Unreadable("Answer at least one part.")
        return readings

    def grade(self, reading: Mapping[str, Any], sandbox: Sandbox) -> Result:
        results = [(part, _grade_part(part, reading, sandbox)) for part in self._marked]
        parts = tuple(
            part.relabelled(graded) for part, result in results for graded in result.parts
        )
        read_as = {part.label: one.reading for part, one in results if one.reading is not None}
        whole = Result(status=Status.GRADED, parts=parts, reading=read_as or None)
        for _, result in results:
            if result.status is not Status.GRADED:
                return whole.but(status=result.status, message=result.message)
        earned = fsum(part.weight * (result.score or 0) for part, result in results)
        return whole.but(score=earned / fsum(p.weight for p in self._marked))

    def right_answer(self) -> Answer:
        """None if staff mark a part, since no answer then earns full marks by itself."""
        answers = self._right_answers()
        return answers if answers and None not in answers.values() else None

    def known_mistakes(self) -> Iterator[KnownMistake]:
        right = self._right_answers()
        for part in self._marked:
            for mistake in part.question.known_mistakes():
                yield KnownMistake(mistake.name, right | {part.id: mistake.answer})

    @property
    def _marked(self) -> list[Subquestion]:
        return [part for part in self.parts if part.question.earns_points]

    def _right_answers(self) -> dict[str, Answer]:
        return {part.id: part.question.right_answer() for part in self._marked}


def _is_blank(answer: Answer) -> bool:
    if isinstance(answer, str):
        return not without_invisible(answer).strip()
    return answer in (None, [], {})


def _grade_part(part: Subquestion, readings: Mapping[str, Any], sandbox: Sandbox) -> Result:
    if part.id not in readings:
        blank = Part(
            name=part.label,
            score=0,
            outcome=Outcome.MISSING,
            message=say("Left blank."),
            behaviour=behaviour(Cause.BLANK),
        )
        return Result.graded([blank])
    with part.named_if_unreadable():
        return part.question.grade(readings[part.id], sandbox)


def _labels(parts: Sequence[PartKeys]) -> list[str]:
    fits = len(parts) <= len(ascii_lowercase)
    defaults = ascii_lowercase if fits else [str(index + 1) for index in range(len(parts))]
    return [part.label or default for part, default in zip(parts, defaults, strict=False)]


def _report_repeats(key: str, values: Sequence[str], context: Compiling) -> None:
    for index, value in enumerate(values):
        if value in values[:index]:
            text = f'The {key} "{value}" is used twice. Give each part its own.'
            context.report(text, "parts", index, key)


def _compile_part(keys: PartKeys, label: str, context: Compiling) -> Subquestion:
    return Subquestion(
        id=keys.id,
        label=label,
        text=context.prose(keys.text, "text"),
        weight=keys.weight,
        question=question_class(keys.type).compile(keys.kind_keys, context),
    )
