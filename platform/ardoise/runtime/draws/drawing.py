"""Draws for a class. It is pure, so a publication's review can tell what will be stored.

A holder is whoever has one draw: it is only a key here.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from ardoise_graders.items.course import Assignment, Pool

Choice = tuple[str, ...]


@dataclass(frozen=True)
class Draw:
    items: tuple[str, ...] = ()
    """Pooled or not, in a random order."""
    former: tuple[str, ...] = ()
    """Drawn once, and taken away since. They come back before anything new."""


@dataclass(frozen=True)
class Holder:
    seed: str
    draw: Draw
    opened: frozenset[str] = frozenset()
    answered: frozenset[str] = frozenset()


def draw_for(
    assignment: Assignment, holders: Mapping[int, Holder], others: Iterable[Draw] = ()
) -> dict[int, Draw]:
    """Each keeps what still fits, and takes the rest among what the class has least of."""
    randoms = {key: Random(holder.seed) for key, holder in holders.items()}
    pooled = {item for pool in assignment.pools for item in pool.items}
    fixed: list[Choice] = [(item,) for item in assignment.items if item not in pooled]
    chosen = {key: list(fixed) for key in holders}
    uses = Counter(item for draw in others for item in draw.items)
    for pool in assignment.pools:
        for key, choices in _from_pool(pool, holders, randoms, uses).items():
            chosen[key] += choices
    return {key: _ordered(chosen[key], holders[key].draw, randoms[key]) for key in holders}


def _from_pool(
    pool: Pool, holders: Mapping[int, Holder], randoms: Mapping[int, Random], others: Counter[str]
) -> dict[int, list[Choice]]:
    choice_of = {item: choice for choice in pool.choices for item in choice}
    held = {
        key: list(dict.fromkeys(choice_of[item] for item in one.draw.items if item in choice_of))
        for key, one in holders.items()
    }
    uses = Counter({choice: max(others[item] for item in choice) for choice in pool.choices})
    uses.update(choice for own in held.values() if len(own) <= pool.draw for choice in own)
    for key, own in held.items():
        if len(own) != pool.draw:
            kept = own if len(own) < pool.draw else []
            candidates = [each for each in pool.choices if each not in own] if kept else own
            ranked = _ranked(candidates or pool.choices, holders[key], uses, randoms[key])
            taken = ranked[: pool.draw - len(kept)]
            uses.update(taken)
            held[key] = kept + taken
    return held


def _ranked(
    choices: Sequence[Choice], holder: Holder, uses: Counter[Choice], random: Random
) -> list[Choice]:
    preferred = (holder.answered, holder.opened, frozenset(holder.draw.former))
    return sorted(
        choices,
        key=lambda one: ([each.isdisjoint(one) for each in preferred], uses[one], random.random()),
    )


def _ordered(choices: Sequence[Choice], old: Draw, random: Random) -> Draw:
    """What was there keeps its order, and what is new goes anywhere among it."""
    choice_of = {item: choice for choice in choices for item in choice}
    kept = dict.fromkeys(choice_of[item] for item in old.items if item in choice_of)
    order = list(kept)
    for choice in (each for each in choices if each not in kept):
        order.insert(random.randint(0, len(order)), choice)
    former = tuple(item for item in (*old.former, *old.items) if item not in choice_of)
    return Draw(tuple(item for choice in order for item in choice), former)
