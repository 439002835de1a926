"""An ordering as its author writes it, and what can be wrong with that."""

from collections import Counter
from collections.abc import Iterator, Sequence
from graphlib import CycleError
from itertools import pairwise, product
from math import factorial, prod

from pydantic import Field

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.names import suggestion
from ardoise_graders.kinds.entries import MAX_ENTRIES, Entry, EntryKeys, Ids, Words
from ardoise_graders.kinds.precedence import Constraint, an_order
from ardoise_graders.kinds.scoring import ScoringKeys
from ardoise_graders.question import Compiling, Key, Uncompilable

MAX_TWIN_ARRANGEMENTS = 720
"""Grading tries every way of telling apart the steps that share a text."""


class StepKeys(EntryKeys):
    after: Ids = ()


class DistractorKeys(EntryKeys):
    say: Words | None = None


class OrderRuleKeys(Frozen):
    first: Ids = Field(min_length=1)
    then: Ids = Field(min_length=1)
    say: Words | None = None
    fatal: bool = False


class OrderingKeys(ScoringKeys):
    steps: tuple[StepKeys, ...] = Field(min_length=2, max_length=MAX_ENTRIES)
    in_order: bool = False
    rules: tuple[OrderRuleKeys, ...] = Field((), max_length=MAX_ENTRIES)
    distractors: tuple[DistractorKeys, ...] = Field((), max_length=MAX_ENTRIES)


def checked_constraints(
    keys: OrderingKeys, steps: Sequence[Entry], context: Compiling
) -> tuple[Constraint, ...]:
    """Those of `after`, `in_order` and `rules` together."""
    ids = [step.id for step in steps]
    _require_known_steps(keys, context)
    constraints = [
        *(pairwise(ids) if keys.in_order else ()),
        *((first, id_) for id_, step in zip(ids, keys.steps, strict=True) for first in step.after),
        *(pair for rule in keys.rules for pair in product(rule.first, rule.then)),
    ]
    _require_no_cycle(keys, ids, constraints, context)
    _require_a_wrong_order(steps, constraints, context)
    return tuple(dict.fromkeys(constraints))


def check_twins(entries: Sequence[Entry], context: Compiling) -> None:
    copies = Counter(entry.look for entry in entries).values()
    if prod(map(factorial, copies)) > MAX_TWIN_ARRANGEMENTS:
        context.report(
            f"Steps with the same text can trade places in more than {MAX_TWIN_ARRANGEMENTS} "
            "ways (that is six copies of one text). Merge some of them with their neighbours.",
            "steps",
        )


def _references(keys: OrderingKeys) -> Iterator[tuple[str, tuple[Key, ...]]]:
    for index, step in enumerate(keys.steps):
        yield from ((name, ("steps", index, "after")) for name in step.after)
    for index, rule in enumerate(keys.rules):
        yield from ((name, ("rules", index, "first")) for name in rule.first)
        yield from ((name, ("rules", index, "then")) for name in rule.then)


def _require_known_steps(keys: OrderingKeys, context: Compiling) -> None:
    named = [step.id for step in keys.steps if step.id]
    unknown = [(name, at) for name, at in _references(keys) if name not in named]
    for name, at in unknown:
        remedy = suggestion(name, named) if named else 'Give that step an "id".'
        context.report(f'No step has the id "{name}". {remedy}', *at)
    if unknown:
        raise Uncompilable


def _require_no_cycle(
    keys: OrderingKeys, ids: Sequence[str], constraints: Sequence[Constraint], context: Compiling
) -> None:
    try:
        an_order(ids, constraints)
    except CycleError as error:
        places = [ids.index(step) for step in error.args[1]]
        cycle = " before ".join(f'"{keys.steps[at].id or keys.steps[at].text}"' for at in places)
        remedy = "Remove one of these constraints."
        raise context.stop(
            f"No order is right: the steps ask for {cycle}. {remedy}", "steps", places[0]
        ) from None


def _require_a_wrong_order(
    steps: Sequence[Entry], constraints: Sequence[Constraint], context: Compiling
) -> None:
    looks = {step.id: step.look for step in steps}
    if all(looks[first] == looks[then] for first, then in constraints):
        raise context.stop(
            'Every order of these steps is right. Say what each comes "after", '
            'or add "in_order: true" if the order written is the only right one.',
            "steps",
        )
