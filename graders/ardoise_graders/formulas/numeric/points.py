"""The points at which formulas are compared. The same formulas always meet the same points."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, product

from ardoise_graders.formulas.domains import Domain
from ardoise_graders.formulas.numeric.branches import critical, has_branches
from ardoise_graders.formulas.numeric.evaluation import Point, Space, Value
from ardoise_graders.formulas.numeric.kinks import Line
from ardoise_graders.formulas.numeric.roots import log2
from ardoise_graders.formulas.tree import Node

_ORDINARY = [
    Fraction(int((0.3 + 0.4 * (math.sqrt(2 * n + 0.7) * 97 % 1)) * 2**44) | 1, 2**44)
    for n in range(61)
]
"""Between 0.3 and 0.7, and near no number that anyone writes."""
_SCALES = (1, -3, 5, -1, 11, -23, 2, 170, -350)
_WHOLE = (3, -2, 8, 5, -7, 0, 1, 2, -1, 4, 6, 7, 12, -3, -4, 13, 30, -21)
_COMBINATIONS = 48
_KINK_BITS = 100


def names_in(*trees: Node) -> tuple[str, ...]:
    return tuple(sorted(frozenset().union(*(tree.variables for tree in trees))))


def ordinary(space: Space, names: Sequence[str], turn: int) -> dict[str, Value]:
    """All positive on turn 0, all negative on turn 1, then mixed and further out."""
    return {name: _ordinary(space.domain(name), index, turn) for index, name in enumerate(names)}


@lru_cache(maxsize=1024)
def _ordinary(domain: Domain, index: int, turn: int) -> Value:
    share = _ORDINARY[(7 * turn + index) % len(_ORDINARY)]
    mixed = turn + index * (turn > 1) * (turn - 1)
    if domain.is_integer:
        whole = Fraction(_WHOLE[(mixed + 2 * index * (turn < 2)) % len(_WHOLE)])
        return whole if domain.holds(whole) else -whole
    value = share * _SCALES[mixed % len(_SCALES)]
    if domain.is_complex:
        height = _ORDINARY[(11 * turn + index + 30) % len(_ORDINARY)] * abs(value) * 2
        return value, height * (-1) ** (turn // 2 + index)
    if domain.low is not None and domain.high is not None:
        return domain.low + (domain.high - domain.low) * ((share + Fraction(3 * turn, 8)) % 1)
    if domain.low is not None:
        return domain.low + abs(value)
    return value if domain.high is None else domain.high - abs(value)


def points(space: Space, trees: Sequence[Node]) -> Iterator[Point]:
    """Ordinary points first: most wrong answers are settled before any kink is looked for."""
    names = names_in(*trees)
    yield ordinary(space, names, 0)
    if not names:
        return
    yield ordinary(space, names, 1)
    domains = [space.domain(name) for name in names]
    is_discrete = any(domain.is_integer for domain in domains)
    if not is_discrete and not has_branches(*trees, is_complex=space.is_complex):
        if any(domain.is_complex for domain in domains) or len(names) > 2:
            yield ordinary(space, names, 2)
        return
    for turn in range(2, len(_WHOLE) if is_discrete else len(_SCALES)):
        yield ordinary(space, names, turn)
    yield from _around_kinks(space, names, list(critical(*trees)))


def _around_kinks(space: Space, names: Sequence[str], watched: list[Node]) -> Iterator[Point]:
    pools: dict[str, list[Value]] = {}
    for turn in range(min(2 * len(names) - 1, 3)):
        base = ordinary(space, names, turn)
        flat = {name: one[0] if isinstance(one, tuple) else one for name, one in base.items()}
        for name in names:
            domain = space.domain(name)
            line = Line(space, flat, name, _KINK_BITS, is_spare=turn > 0)
            places = line.search(watched)
            reals = between(places, domain) if places else []
            values: list[Value] = [*reals, *(beside(x) for x in sorted(line.turns))]
            values = [x for x in values if isinstance(x, Fraction) and domain.holds(x)]
            if domain.is_complex:
                values = [(x, y * _ORDINARY[0]) for x in values for y in (1, -1)]  # type: ignore[misc]
            pools.setdefault(name, [*values, base[name]])
            yield from ({**base, name: value} for value in values)
    if len(names) > 1:
        yield from combinations(pools, _COMBINATIONS)


def combinations(pools: Mapping[str, Sequence[Value]], most: int) -> Iterator[Point]:
    """Some regions are reached only by moving several variables at once."""
    if math.prod(map(len, pools.values())) <= most:
        chosen = list(product(*pools.values()))
    else:
        chance = random.Random(0)
        chosen = [
            tuple(pool[end] for pool in pools.values())
            for end in (0, -2 % min(map(len, pools.values())))
        ]
        chosen += [
            tuple(pool[int(chance.random() * len(pool))] for pool in pools.values())
            for _ in range(most - 2)
        ]
    for values in chosen:
        # Nudged apart, or two variables with the same kinks would be equal.
        yield {
            name: value + _ORDINARY[index] / 2**40
            if isinstance(value, Fraction) and value.denominator > 1
            else value
            for index, (name, value) in enumerate(zip(pools, values, strict=True))
        }


def beside(value: Fraction) -> Fraction:
    return value + _ORDINARY[1] / 2**12


def distinct(places: Sequence[Fraction], bits: int) -> list[Fraction]:
    """In order, less those that are one root found twice."""
    kept: list[Fraction] = []
    for place in sorted(set(places)):
        scale = max(log2(abs(place)), -bits // 2) if place else -bits // 2
        if not kept or log2(place - kept[-1]) > scale - bits:
            kept.append(place)
    return kept


def between(places: Sequence[Fraction], domain: Domain) -> list[Fraction]:
    """Ordinary values of the domain, on both sides of each place."""
    cuts = distinct([*places, *domain.bounds], _KINK_BITS - 20) or [Fraction(0)]
    if domain.is_integer:
        values = sorted({Fraction(math.floor(x) + step) for x in cuts for step in (-1, 0, 1, 2)})
    else:
        values = [cuts[0] - _ORDINARY[2]]
        for low, high in pairwise(cuts):
            values += inside(low, high)
        values.append(cuts[-1] + _ORDINARY[3])
    return [value for value in values if domain.holds(value)]


def inside(low: Fraction, high: Fraction) -> list[Fraction]:
    """Near each end of a wide stretch, where the values are still of a size to compute."""
    width = min(high - low, Fraction(1))
    scale = Fraction(2) ** (46 - log2(width))
    values = [low + width * _ORDINARY[4], *([high - _ORDINARY[5]] if high - low > 2 else [])]
    return [(math.floor(value * scale) | 1) / scale for value in values]


def simplest(low: Fraction, high: Fraction) -> Fraction:
    """The shortest decimal strictly between the two, and of those the nearest to zero."""
    if low < 0 < high:
        return Fraction(0)
    if high <= 0:
        return -simplest(-high, -low)
    scale = 1
    while (value := Fraction(math.floor(low * scale) + 1, scale)) >= high:
        scale *= 10
    return value
