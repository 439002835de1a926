"""Turns an author's keys into a `AnswerKey`."""

import math
from collections.abc import Sequence

from ardoise_graders.base.messages import Message
from ardoise_graders.base.names import as_keyword
from ardoise_graders.question import Compiling, Key, Uncompilable, Unreadable
from ardoise_graders.typed import limits
from ardoise_graders.typed.arithmetic import Number
from ardoise_graders.typed.checker import checker_for
from ardoise_graders.typed.comparison import Compare, normalised
from ardoise_graders.typed.key import AnswerKey, Target
from ardoise_graders.typed.notation import Notation, Values
from ardoise_graders.typed.precision import Precision, PrecisionKind
from ardoise_graders.typed.schema import (
    AlternativeKeys,
    ArrayKeys,
    MistakeKeys,
    NumberKeys,
    TypedKeys,
    Written,
)
from ardoise_graders.typed.units import read_unit, respell_with_unit


class KeyCompiler:
    def __init__(
        self, keys: TypedKeys, context: Compiling, rank: int, comparisons: Sequence[Compare]
    ) -> None:
        self._keys = keys
        self._context, self._stop = context, context.stop
        self._compare = self._read_compare(comparisons)
        unit = keys.unit.strip() or ("°" if self._compare is Compare.AXIS else "")
        self._notation = Notation(
            language=context.language,
            shape=self._shape(rank),
            unit=unit,
            trigonometry=isinstance(keys, NumberKeys) and keys.trigonometry,
        )
        self._precision = self._read_precision()

    def compile(self) -> AnswerKey:
        keys = self._keys
        alternatives = [self._alternative(*pair) for pair in enumerate(keys.alternatives)]
        mistakes = [self._mistake(*pair) for pair in enumerate(keys.mistakes)]
        values = self._read(keys.answer, self._notation, "answer")
        if values is None or None in alternatives or None in mistakes:
            raise Uncompilable
        key, message = self._as_key(values), self._message(keys.say_right, "say_right")
        notation, unit = self._notation, ""
        if isinstance(keys, NumberKeys) and keys.convert:
            unit = self._convertible_unit()
            notation = notation.but(unit="", asks_unit=True)
        return AnswerKey(
            notation=notation,
            unit=unit,
            compare=self._compare,
            key=Target(values=key, precision=self._precision.around(key), message=message),
            alternatives=tuple(filter(None, alternatives)),
            mistakes=tuple(filter(None, mistakes)),
            checker=checker_for(keys.check, self._context),
            partial_credit=isinstance(keys, ArrayKeys) and keys.partial_credit,
            wrong_message=self._message(keys.say_wrong, "say_wrong"),
        )

    def _convertible_unit(self) -> str:
        unit = self._notation.unit
        if not unit:
            raise self._stop('"convert" needs the "unit" that the answer is in.', "convert")
        try:
            read_unit(respell_with_unit(unit))
        except Unreadable as unreadable:
            raise self._stop(f'"unit" cannot be converted. {unreadable}', "unit") from None
        if self._compare is Compare.AXIS and unit != "°":
            raise self._stop('With "compare: axis", the answer is in °.', "unit")
        return unit

    def _read_compare(self, comparisons: Sequence[Compare]) -> Compare:
        if (name := as_keyword(self._keys.compare)) not in comparisons:
            raise self._stop(
                f'"{self._keys.compare}" is not a comparison of this kind. '
                f"Use one of: {', '.join(comparisons)}.",
                "compare",
            )
        return Compare(name)

    def _shape(self, rank: int) -> tuple[int, ...]:
        shape, level = [], self._keys.answer
        for _ in range(rank):
            if not isinstance(level, list | tuple) or not level:
                example = "a list, such as [3, 2]" if rank == 1 else "rows: [[1, 0], [0, 1]]"
                raise self._stop(f'"answer" must be {example}.', "answer")
            shape.append(len(level))
            level = level[0]
        if (size := math.prod(shape)) > limits.ENTRIES:
            raise self._stop(f"{size} boxes are too many: the limit is {limits.ENTRIES}.", "answer")
        return tuple(shape)

    def _read_precision(self) -> Precision:
        keys = self._keys
        names = ("tolerance", "relative_tolerance", "decimals", "significant", "integer")
        given = [n for n in names if getattr(keys, n) is not None and getattr(keys, n) is not False]
        if len(given) > 1:
            raise self._stop(f'Keep only one of "{given[0]}" and "{given[1]}".', given[1])
        if keys.integer:
            return Precision(rule=PrecisionKind.INTEGER, amount=0)
        if keys.decimals is not None:
            return Precision(rule=PrecisionKind.DECIMALS, amount=keys.decimals)
        if keys.significant is not None:
            return Precision(rule=PrecisionKind.SIGNIFICANT, amount=keys.significant)
        if keys.relative_tolerance is not None:
            share = self._amount(keys.relative_tolerance, "relative_tolerance")
            if share >= 1:
                raise self._stop("This is a share: write 0.01 or '1 %'.", "relative_tolerance")
            return Precision(rule=PrecisionKind.RELATIVE, amount=share)
        return Precision() if keys.tolerance is None else self._absolute(keys.tolerance)

    def _absolute(self, written: Written, *at: Key) -> Precision:
        if isinstance(written, str) and "%" in written:
            raise self._stop(
                '"tolerance" is absolute: drop the %, or use "relative_tolerance".',
                *at,
                "tolerance",
            )
        return Precision(
            rule=PrecisionKind.ABSOLUTE, amount=self._amount(written, *at, "tolerance")
        )

    def _amount(self, written: Written, *at: Key) -> Number:
        values = self._read(written, Notation(language=self._context.language), *at)
        if values is None:
            raise Uncompilable
        if values[0] < 0:
            raise self._stop("A tolerance cannot be negative. Drop the sign.", *at)
        return values[0]

    def _read(self, written: Written, notation: Notation, *at: Key) -> Values | None:
        written = _as_lists(written)
        if not _is_numeric(written, len(notation.shape) + 1 if notation.shape else 0):
            wanted = "a list of numbers" if notation.shape else "a number"
            self._context.report(f'"{at[-1]}" must be {wanted}, not {written!r:.40}.', *at)
            return None
        try:
            return notation.read(written)
        except Unreadable as unreadable:
            self._context.report(f'"{at[-1]}" cannot be read. {unreadable}', *at)
            return None

    def _as_key(self, values: Values) -> Values:
        return normalised(values) if self._compare is Compare.UNIT_VECTOR else values

    def _alternative(self, index: int, keys: AlternativeKeys) -> Target | None:
        target = self._target(keys, "alternatives", index)
        return target and target.but(values=self._as_key(target.values))

    def _mistake(self, index: int, keys: MistakeKeys) -> Target | None:
        target = self._target(keys, "mistakes", index)
        name = keys.id or f"mistake_{index + 1}"
        return target and target.but(name=name, score=keys.score)

    def _target(self, keys: AlternativeKeys, *at: Key) -> Target | None:
        values = self._read(keys.answer, self._notation, *at, "answer")
        if values is None:
            return None
        shared = self._precision.around(values)
        return Target(
            values=values,
            precision=shared if keys.tolerance is None else self._absolute(keys.tolerance, *at),
            message=self._message(keys.say, *at, "say"),
        )

    def _message(self, markdown: str | None, *at: Key) -> Message | None:
        return Message.by_author(self._context.inline(markdown, *at)) if markdown else None


def _as_lists(written: Written) -> Written:
    """Plain types, where YAML's reader or `solve` gave tuples or subclasses."""
    if isinstance(written, list | tuple):
        return [_as_lists(entry) for entry in written]
    return float(written) if isinstance(written, float) else written


def _is_numeric(written: Written, depth: int) -> bool:
    if isinstance(written, list):
        return depth > 0 and all(_is_numeric(entry, depth - 1) for entry in written)
    return isinstance(written, int | float | str) and not isinstance(written, bool)
