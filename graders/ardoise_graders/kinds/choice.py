"""One option to pick, or several to tick."""

from collections.abc import Iterator, Sequence
from math import fsum
from typing import Self

from pydantic import Field

from ardoise_graders.base.behaviours import Cause, behaviour
from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.base.messages import Message, Prose, say
from ardoise_graders.base.results import Result
from ardoise_graders.kinds.entries import (
    MAX_ENTRIES,
    Entry,
    EntryKeys,
    Words,
    compile_entries,
    feedback,
    quoted,
    read_ids,
    shuffled,
)
from ardoise_graders.kinds.scoring import Scoring, ScoringKeys
from ardoise_graders.question import (
    Answer,
    Compiling,
    FormData,
    KnownMistake,
    Question,
    Unreadable,
)
from ardoise_graders.sandbox.pool import Sandbox

_ROUNDING = 0.015
"""Three weights of 0.33 make a whole."""


class OptionKeys(EntryKeys):
    correct: bool | None = None
    weight: float | None = Field(None, ge=-1, le=1)
    say: Words | None = None

    @property
    def earns(self) -> bool:
        return bool(self.correct) if self.weight is None else self.weight > 0


class ChoiceKeys(ScoringKeys):
    options: tuple[OptionKeys, ...] = Field(min_length=2, max_length=MAX_ENTRIES)
    multiple: bool | None = None
    shuffle: bool = True


class Option(Entry):
    weight: float
    say: Prose | None = None


class ChoiceQuestion(Question):
    kind = "choice"
    Schema = ChoiceKeys

    options: tuple[Option, ...]
    multiple: bool
    shuffle: bool
    scoring: Scoring

    @classmethod
    def compile(cls, keys: ChoiceKeys, context: Compiling) -> Self:
        _require_a_key(keys.options, context)
        multiple = _looks_multiple(keys.options) if keys.multiple is None else keys.multiple
        weights = (_shared_weights if multiple else _single_weights)(keys.options, context)
        options = tuple(_compile_options(keys.options, weights, context))
        _check_twins(options, context)
        return cls(
            options=options,
            multiple=multiple,
            shuffle=keys.shuffle,
            scoring=Scoring.compile(keys, context),
        )

    def shown_options(self, id_mask: IdMask) -> Sequence[Entry]:
        return shuffled(self.options, id_mask) if self.shuffle else self.options

    @property
    def is_instant(self) -> bool:
        return True

    def from_form(self, form: FormData, field: str, id_mask: IdMask) -> Answer:
        return list(id_mask.reveal(form.getlist(field), (option.id for option in self.options)))

    def read(self, answer: Answer) -> tuple[str, ...]:
        ids = read_ids(answer, [option.id for option in self.options])
        if not self.multiple and len(ids) != 1:
            raise Unreadable("Choose one answer.")
        if not ids:
            raise Unreadable("Tick at least one answer.")
        return ids

    def grade(self, reading: tuple[str, ...], sandbox: Sandbox) -> Result:
        # By text, so that the feedback says nothing of the author's order.
        ticked = sorted((one for one in self.options if one.id in reading), key=lambda o: o.look)
        if len(ticked) == len(self.options) and any(option.weight <= 0 for option in ticked):
            message = say("Ticking everything earns nothing.")
            return self.scoring.result(0, message, behaviour=behaviour(Cause.PATTERN, "everything"))
        score = max(0.0, round(fsum(option.weight for option in ticked), 12))
        mistakes = (option.text.text for option in ticked if self._is_known_mistake(option))
        lines = self._feedback(ticked, score)
        return self.scoring.result(
            score, *lines, mistake=next(mistakes, None), behaviour=self._behaviour(ticked)
        )

    def right_answer(self) -> Answer:
        if self.multiple:
            return [option.id for option in self.options if option.weight > 0]
        return [max(self.options, key=lambda option: option.weight).id]

    def known_mistakes(self) -> Iterator[KnownMistake]:
        for option in filter(self._is_known_mistake, self.options):
            yield KnownMistake(option.text.text, [option.id])

    def _behaviour(self, ticked: Sequence[Option]) -> str:
        """By ids, which no variant's numbers enter. Options that look the same count as one."""
        ids = {option.look: option.id for option in self.options}
        known = list(filter(self._is_known_mistake, ticked))
        # Where `solve` picks the right option, one tick is a different slip for each key.
        right = sorted(ids[option.look] for option in self.options if option.weight > 0)
        telling = sorted(ids[option.look] for option in known or ticked)
        return behaviour(Cause.DECLARED if known else Cause.ALIKE, telling, right)

    def _is_known_mistake(self, option: Option) -> bool:
        is_wrong = option.weight <= 0 if self.multiple else option.weight < 1
        return is_wrong and option.say is not None

    def _feedback(self, ticked: Sequence[Option], score: float) -> Iterator[Message]:
        """Only about ticked options: feedback on the others would reveal the key."""
        for option in ticked:
            if option.say:
                words = Message.by_author(option.say)
                named = say("“{option}”: {feedback}", option=quoted(option.text), feedback=words)
                yield named if self.multiple else words
        if self.multiple and score < 1 and all(option.weight > 0 for option in ticked):
            yield say("At least one right answer is not ticked.")


def _require_a_key(options: Sequence[OptionKeys], context: Compiling) -> None:
    for index, option in enumerate(options):
        if option.correct is not None and option.correct != option.earns:
            text = '"correct" and "weight" disagree. Keep only one of them.'
            context.report(text, "options", index, "weight")
    if not any(option.earns for option in options):
        raise context.stop('No option is right. Add "correct: true" to at least one.', "options")
    if all(option.earns and option.weight is None for option in options):
        text = "Every option is right, so this question tests little. Add a wrong one."
        context.report(text, "options", is_warning=True)


def _looks_multiple(options: Sequence[OptionKeys]) -> bool:
    """Several options are marked correct, or none earns full marks alone."""
    marked = sum(bool(option.correct) for option in options)
    return marked > 1 or (marked == 0 and all(option.weight != 1 for option in options))


def _single_weights(options: Sequence[OptionKeys], context: Compiling) -> list[float]:
    weights = [float(one.earns) if one.weight is None else one.weight for one in options]
    if max(weights) < 1:
        context.report('No option earns full marks. Give one of them "weight: 1".', "options")
    return weights


def _shared_weights(options: Sequence[OptionKeys], context: Compiling) -> list[float]:
    """By default, the share of right options ticked less the share of wrong ones ticked."""
    right = sum(option.earns for option in options)
    weights = [
        (1 / right if one.earns else -1 / (len(options) - right))
        if one.weight is None
        else one.weight
        for one in options
    ]
    total = fsum(weight for weight in weights if weight > 0)
    if abs(total - 1) > _ROUNDING:
        text = f"The weights of the right options add up to {total:g}. Make them add up to 1."
        context.report(text, "options")
    if 0 in weights:
        text = 'Ticking this wrong option costs nothing. Remove its "weight", or make it negative.'
        context.report(text, "options", weights.index(0), "weight", is_warning=True)
    return [weight / total for weight in weights]


def _compile_options(
    options: Sequence[OptionKeys], weights: Sequence[float], context: Compiling
) -> Iterator[Option]:
    for index, entry in enumerate(compile_entries(context, options=options)):
        words = feedback(options[index].say, context, "options", index, "say")
        yield Option(**dict(entry), weight=weights[index], say=words)


def _check_twins(options: Sequence[Option], context: Compiling) -> None:
    first: dict[str, Option] = {}
    for index, option in enumerate(options):
        twin = first.setdefault(option.look, option)
        if twin is not option:
            text = f'Two options read "{option.text.text}". Reword or remove one.'
            is_fair = (twin.weight, twin.say) == (option.weight, option.say)
            context.report(text, "options", index, is_warning=is_fair)
