"""Steps to put in any order that their precedence constraints allow."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from graphlib import CycleError
from itertools import chain, permutations, product
from typing import Self

from ardoise_graders.base.behaviours import Cause, behaviour
from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.base.messages import Message, Prose, say
from ardoise_graders.base.results import Result
from ardoise_graders.kinds.entries import (
    Entry,
    compile_entries,
    feedback,
    quoted,
    read_ids,
)
from ardoise_graders.kinds.ordering_keys import OrderingKeys, check_twins, checked_constraints
from ardoise_graders.kinds.precedence import Constraint, an_order, ancestors_of, edit_distance
from ardoise_graders.kinds.scoring import Scoring
from ardoise_graders.question import Answer, Compiling, FormData, KnownMistake, Question, Unreadable
from ardoise_graders.sandbox.pool import Sandbox

Order = Sequence[str]


class Distractor(Entry):
    say: Prose | None = None


class OrderRule(Frozen):
    name: str
    constraints: tuple[Constraint, ...]
    say: Prose | None = None
    fatal: bool = False

    def breach(self, order: Order) -> Constraint | None:
        """Omitting a required earlier step also breaks the rule."""
        for first, then in self.constraints:
            if then in order and first not in order[: order.index(then)]:
                return first, then
        return None


@dataclass(frozen=True)
class OrderingRow:
    """A step as a page shows it."""

    token: str
    text: Prose
    rank: int | None
    """None for a step that is left out."""


class OrderingQuestion(Question):
    kind = "ordering"
    Schema = OrderingKeys

    steps: tuple[Entry, ...]
    constraints: tuple[Constraint, ...]
    scoring: Scoring
    rules: tuple[OrderRule, ...] = ()
    """The fatal ones first."""
    distractors: tuple[Distractor, ...] = ()

    @classmethod
    def compile(cls, keys: OrderingKeys, context: Compiling) -> Self:
        steps, distractors = _compile_entries(keys, context)
        check_twins([*steps, *distractors], context)
        return cls(
            steps=steps,
            scoring=Scoring.compile(keys, context),
            distractors=distractors,
            rules=_compile_rules(keys, context),
            constraints=checked_constraints(keys, steps, context),
        )

    def rows(self, answer: Answer, id_mask: IdMask) -> list[OrderingRow]:
        """The steps as the answer has them, or else in the student's starting order."""
        start = self._starting_order(id_mask)
        ranks = _ranks(answer if isinstance(answer, list) else list(start), start)
        entries = self._entries
        return [
            OrderingRow(id_mask.token(step), entries[step].text, ranks.get(step))
            for step in dict.fromkeys([*ranks, *start])
        ]

    def from_form(self, form: FormData, field: str, id_mask: IdMask) -> Answer:
        """Steps given the same rank share a nested list, which `read` refuses."""
        start = self._starting_order(id_mask)
        by_rank: dict[str, list[Answer]] = {str(rank + 1): [] for rank in range(len(start))}
        for step in start:
            by_rank.get(form.get(f"{field}-{id_mask.token(step)}", ""), []).append(step)
        return [tied if len(tied) > 1 else tied[0] for tied in by_rank.values() if tied]

    def read(self, answer: Answer) -> Order:
        if isinstance(answer, list) and any(isinstance(step, list) for step in answer):
            raise Unreadable("Two steps have the same position. Give each its own.")
        order = read_ids(answer, self._entries)
        if not order:
            raise Unreadable("Put at least one step in your answer.")
        return order

    def grade(self, reading: Order, sandbox: Sandbox) -> Result:
        score, order = self._best_reading(reading)
        if score == 1:
            return self.scoring.result(score)
        message, mistake, traits = self._first_fault(order)
        alike = behaviour(Cause.DECLARED if mistake else Cause.ALIKE, traits)
        return self.scoring.result(score, message, mistake=mistake, behaviour=alike)

    def right_answer(self) -> Answer:
        return list(self._right_order())

    def known_mistakes(self) -> Iterator[KnownMistake]:
        for index, rule in enumerate(self.rules):
            yield KnownMistake(rule.name, list(self._order_breaking(rule, self.rules[:index])))
        looks = {step.look for step in self.steps}
        for distractor in self.distractors:
            if distractor.say and distractor.look not in looks:
                yield KnownMistake(distractor.text.text, [*self._right_order(), distractor.id])

    @property
    def _entries(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in (*self.steps, *self.distractors)}

    @property
    def _step_ids(self) -> list[str]:
        return [step.id for step in self.steps]

    def _right_order(self) -> Order:
        return an_order(self._step_ids, self.constraints)

    def _starting_order(self, id_mask: IdMask) -> Order:
        """Never a right one, even once the distractors are taken out."""
        order, needed, shuffler = sorted(self._entries), set(self._step_ids), id_mask.shuffler()
        while True:  # Compiling has shown that a wrong order exists.
            shuffler.shuffle(order)
            readings = self._readings([step for step in order if step in needed])
            if not any(self._is_right(reading) for reading in readings):
                return order

    def _is_right(self, order: Order) -> bool:
        places = {step: place for place, step in enumerate(order)}
        return places.keys() == set(self._step_ids) and all(
            places[first] < places[then] for first, then in self.constraints
        )

    def _readings(self, order: Order) -> Iterator[Order]:
        """Every order that looks the same, sorted regardless of identical steps' ids."""
        entries = self._entries
        twins, places = defaultdict(list), defaultdict(list)
        for entry in entries.values():
            twins[entry.look].append(entry.id)
        for place, step in enumerate(order):
            places[entries[step].look].append(place)
        for picks in product(*(permutations(twins[look], len(at)) for look, at in places.items())):
            placed = zip(chain(*places.values()), chain(*picks), strict=True)
            yield [step for _, step in sorted(placed)]

    def _best_reading(self, order: Order) -> tuple[float, Order]:
        ancestors, size = ancestors_of(self._step_ids, self.constraints), len(self.steps)

        def merit(reading: Order) -> tuple[bool, int]:
            is_fatal = any(rule.fatal and rule.breach(reading) for rule in self.rules)
            return not is_fatal, size - edit_distance(reading, ancestors)

        best = max(self._readings(order), key=merit)
        may_earn, credit = merit(best)
        return (max(0, credit) / size if may_earn else 0.0), best

    def _first_fault(self, order: Order) -> tuple[Message, str | None, object]:
        """What matters most in a wrong order, its name if foreseen, and the steps at fault."""
        for rule in self.rules:
            if breach := rule.breach(order):
                message = quoted(rule.say) or self._must_precede(breach)
                if rule.fatal:
                    message = say("{reason} This error costs all the points.", reason=message)
                return message, rule.name, sorted(rule.constraints)
        for distractor in self.distractors:
            if distractor.id in order and distractor.say:
                return Message.by_author(distractor.say), distractor.text.text, distractor.id
        message, steps = self._unforeseen_fault(order)
        return message, None, steps

    def _unforeseen_fault(self, order: Order) -> tuple[Message, Sequence[str]]:
        for distractor in self.distractors:
            if distractor.id in order:
                message = say("“{step}” does not belong here.", step=quoted(distractor.text))
                return message, [distractor.id]
        if len(order) < len(self.steps):
            return say("At least one step is missing."), []
        late = [pair for pair in self.constraints if order.index(pair[0]) > order.index(pair[1])]
        first = min(late, key=lambda pair: order.index(pair[1]))
        return self._must_precede(first), first

    def _must_precede(self, constraint: Constraint) -> Message:
        first, then = (quoted(self._entries[step].text) for step in constraint)
        return say("“{first}” must come before “{then}”.", first=first, then=then)

    def _order_breaking(self, rule: OrderRule, earlier: Iterable[OrderRule]) -> Order:
        """Keeps the earlier rules if it can, since only the first broken rule is reported."""
        kept = [pair for other in earlier for pair in other.constraints]
        for first, then in rule.constraints:
            with suppress(CycleError):
                return an_order(self._right_order(), [*kept, (then, first)])
        return self._right_order()[::-1]


def _ranks(answer: list[Answer], known: Order) -> dict[str, int]:
    groups = [entry if isinstance(entry, list) else [entry] for entry in answer]
    kept = filter(None, ([str(step) for step in group if step in known] for group in groups))
    return {step: min(rank, len(known)) for rank, group in enumerate(kept, 1) for step in group}


def _compile_entries(
    keys: OrderingKeys, context: Compiling
) -> tuple[tuple[Entry, ...], tuple[Distractor, ...]]:
    entries = tuple(compile_entries(context, steps=keys.steps, distractors=keys.distractors))
    pairs = zip(entries[len(keys.steps) :], keys.distractors, strict=True)
    return entries[: len(keys.steps)], tuple(
        Distractor(**dict(entry), say=feedback(one.say, context, "distractors", index, "say"))
        for index, (entry, one) in enumerate(pairs)
    )


def _compile_rules(keys: OrderingKeys, context: Compiling) -> tuple[OrderRule, ...]:
    rules = (
        OrderRule(
            name=f"rule_{index + 1}",
            constraints=tuple(product(rule.first, rule.then)),
            say=feedback(rule.say, context, "rules", index, "say"),
            fatal=rule.fatal,
        )
        for index, rule in enumerate(keys.rules)
    )
    return tuple(sorted(rules, key=lambda rule: not rule.fatal))
