"""Whether an answer agrees with a key wherever the key is defined, isolated points aside."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction

from ardoise_graders.formulas import limits
from ardoise_graders.formulas.numeric.balls import (
    ZERO,
    Ball,
    OutOfReach,
    Undefined,
    holds_zero,
    negated,
    size,
)
from ardoise_graders.formulas.numeric.evaluation import PRECISION, Evaluator, Point, Space, Value
from ardoise_graders.formulas.numeric.points import names_in, ordinary, points
from ardoise_graders.formulas.tree import I, Node, number, substitute, terms

_STEP_BITS = 64
_MARGIN_BITS = 128
_SURE_BITS = 60


class Seen(Enum):
    EQUAL = auto()
    DIFFERENT = auto()
    UNDEFINED = auto()
    """The answer is, and the key is not."""
    NOTHING = auto()
    """The key is undefined there, or cannot be computed."""
    UNKNOWN = auto()
    """The answer cannot be computed well enough."""


@dataclass(frozen=True)
class NumericDifference:
    point: Point
    is_undefined: bool = False


class TreePair:
    """Two trees in primitives. With `along`, they may differ by a constant in that variable."""

    def __init__(self, key: Node, answer: Node, space: Space, along: str | None = None) -> None:
        self.key = key
        self.answer = answer
        self.space = space
        self._along = along
        # Shared terms are left out, so that a huge one cannot drown the rest.
        counts: Counter[Node] = Counter()
        for sign, term in (*terms(answer), *terms(key, -1)):
            counts[term] += sign
        self._terms = [(count, term) for term, count in counts.items() if count]

    def difference(self) -> NumericDifference | None:
        """Raises `TooComplex` if no point can tell."""
        if self.key == self.answer:
            return None
        seen: set[Seen] = set()
        for point in self._points(seen):
            found = self.at(point)
            if found is Seen.DIFFERENT or (
                found is Seen.UNDEFINED and not self._is_isolated(point)
            ):
                return NumericDifference(point, found is Seen.UNDEFINED)
            # Far out, an innocent answer may overflow. Near the origin, it could hide anything.
            if found is Seen.UNKNOWN and all(_is_small(value) for value in point.values()):
                raise limits.TooComplex
            seen.add(found)
        if Seen.EQUAL not in seen:
            raise limits.TooComplex
        return None

    def _points(self, seen: set[Seen]) -> Iterator[Point]:
        yield from points(self.space, (self.key, self.answer))
        names = names_in(self.key, self.answer)
        for turn in range(2, 9):
            if names and Seen.EQUAL not in seen:
                yield ordinary(self.space, names, turn)

    def _is_isolated(self, point: Point) -> bool:
        """For an integer variable: `n(n-1)!` is `n!`, though not at 0."""
        for name, value in point.items():
            if self.space.domain(name).is_integer and isinstance(value, Fraction):
                near = (value + step for step in (-3, -2, -1, 1, 2, 3))
                beside = [x for x in near if self.space.domain(name).holds(x)]
                seen = [self.at({**point, name: x}) for x in beside]
                if Seen.UNDEFINED not in seen and Seen.EQUAL in seen:
                    return True
        return False

    def at(self, point: Point) -> Seen:
        extra = _STEP_BITS if self._along else 0
        precision = PRECISION + extra
        while True:
            evaluator = Evaluator(self.space, point, precision)
            seen, key_spread = self._look(evaluator, point)
            if seen is Seen.DIFFERENT and not evaluator.has_guessed:
                return seen
            # Enough to see the smallest value met beside the largest.
            needed = _MARGIN_BITS + extra + 2 * evaluator.spread
            if needed <= precision:
                return seen
            if precision < limits.PRECISION and evaluator.spread < limits.PRECISION:
                precision = int(min(max(needed + 32, 1.5 * precision), limits.PRECISION))
                continue
            is_key_extreme = _MARGIN_BITS + 2 * key_spread > limits.PRECISION
            if seen is Seen.EQUAL:
                return seen if is_key_extreme or not self._terms else Seen.UNKNOWN
            if evaluator.has_guessed or seen is Seen.UNKNOWN:
                return Seen.NOTHING if is_key_extreme or seen is Seen.NOTHING else Seen.UNKNOWN
            return seen

    def _look(self, evaluator: Evaluator, point: Point) -> tuple[Seen, float]:
        try:
            wanted = evaluator.value(self.key)
        except Undefined:
            return Seen.NOTHING, evaluator.spread
        except OutOfReach:
            return self._look_at_rest(evaluator), evaluator.spread
        spread = evaluator.spread
        try:
            evaluator.value(self.answer)
            gap = self._gap(evaluator)
        except Undefined:
            return Seen.UNDEFINED, spread
        except OutOfReach:
            return Seen.UNKNOWN, spread
        sure = _SURE_BITS
        if self._along:
            # An antiderivative may take another constant past a pole, so only slopes are compared.
            further = Evaluator(self.space, _stepped(point, self._along), evaluator.precision)
            try:
                gap = evaluator.total([gap, negated(self._gap(further))])
            except (Undefined, OutOfReach):
                return Seen.NOTHING, spread
            sure += _STEP_BITS
        if not holds_zero(gap):
            return Seen.DIFFERENT, spread
        is_sure = gap[2] < max(0 if holds_zero(wanted) else size(wanted), 0) - sure
        return Seen.EQUAL if is_sure else Seen.UNKNOWN, spread

    def _look_at_rest(self, evaluator: Evaluator) -> Seen:
        """A term that both share may be too large to compute, while the others still differ."""
        with suppress(Undefined, OutOfReach):
            for _, term in terms(self.key):
                with suppress(OutOfReach):
                    evaluator.value(term)
            if not self._along and not holds_zero(self._gap(evaluator)):
                return Seen.DIFFERENT
        return Seen.NOTHING

    def _gap(self, evaluator: Evaluator) -> Ball:
        balls = []
        for count, term in self._terms:
            ball = evaluator.value(term)
            balls += [ball if count > 0 else negated(ball)] * abs(count)
        return evaluator.total(balls) if balls else ZERO


def _is_small(value: Value) -> bool:
    return all(abs(part) < 3 for part in (value if isinstance(value, tuple) else (value,)))


def _stepped(point: Point, name: str) -> Point:
    value, step = point.get(name, Fraction(0)), Fraction(1, 2**_STEP_BITS)
    moved = (value[0] + step, value[1]) if isinstance(value, tuple) else value + step
    return {**point, name: moved}


def fixed_at(node: Node, point: Point) -> Node:
    values = {
        name: number(one[0]) + number(one[1]) * I if isinstance(one, tuple) else number(one)
        for name, one in point.items()
    }
    return substitute(node, values)


def defined_point(trees: Sequence[Node], space: Space, *, nonzero: bool = False) -> Point | None:
    """Where all are defined, and with `nonzero` the first is not zero."""
    for point in points(space, trees):
        with suppress(Undefined, OutOfReach):
            evaluator = Evaluator(space, point)
            balls = [evaluator.value(tree) for tree in trees]
            if not (nonzero and holds_zero(balls[0])):
                return point
    return None


def common_factor(keys: Sequence[Node], answers: Sequence[Node], space: Space) -> Node | None:
    """What the keys must be multiplied by, if the answers are a multiple of them other than 0."""
    for key, answer in zip(keys, answers, strict=True):
        if (point := defined_point((key, answer), space, nonzero=True)) is not None:
            above = fixed_at(answer, point)
            if holds_zero(Evaluator(space, {}).value(above)):
                return None
            return above / fixed_at(key, point)
    return None


def offset(key: Node, answer: Node, space: Space) -> Node | None:
    """What must be added to the key, if the answer is the key plus a constant."""
    point = defined_point((key, answer), space)
    return None if point is None else fixed_at(answer - key, point)
