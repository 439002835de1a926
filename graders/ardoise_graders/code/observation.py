"""What one call gave, set against its case."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from ardoise_graders.code.function import Case, Function
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.authors_python import AuthorsPython, value_of
from ardoise_graders.sandbox.program import Record
from ardoise_graders.sandbox.wire import Ending
from ardoise_graders.values.codec import Malformed, Opaque, decode, decode_trusted, encode
from ardoise_graders.values.comparison import Rule, matches
from ardoise_graders.values.plain import leaves, plain

_EXACT = Rule(kind="exact", absolute=0, relative=0)


@dataclass(frozen=True, slots=True)
class Observation:
    case: Case
    record: Record
    value: Any = None
    is_right: bool = False
    """The value is, whatever became of the arguments."""
    changed_arguments: bool = False

    @property
    def passed(self) -> bool:
        return self.is_right and not self.changed_arguments

    @property
    def returned(self) -> bool:
        return self.record.ending is Ending.RETURNED


class Observer:
    """Opens the author's Python only if a checking function has to be asked."""

    def __init__(self, open_author: Callable[[], AbstractContextManager[AuthorsPython]]) -> None:
        self._open_author = open_author
        self._author: AuthorsPython | None = None
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    def observe(
        self, function: Function, cases: Sequence[Case], records: Sequence[Record]
    ) -> list[Observation]:
        return [self._observe(function, *pair) for pair in zip(cases, records, strict=False)]

    def _observe(self, function: Function, case: Case, record: Record) -> Observation:
        if record.ending is not Ending.RETURNED:
            return Observation(case, record)
        changed = function.keeps_arguments and changed_arguments(case, record)
        if record.value == case.expected:
            return Observation(case, record, case.expected_value, True, changed)
        try:
            got = decode(record.value)
        except Malformed:
            return Observation(case, Record(Ending.TOO_LARGE, printed=record.printed))
        value = plain(got)
        check = partial(self._check, function, case, got)
        is_right = matches(function.rule, value, case.expected_value, check)
        return Observation(case, record, value, is_right, changed)

    def _check(self, function: Function, case: Case, got: Any, path: tuple[int, ...]) -> bool:
        if any(isinstance(leaf, Opaque) for leaf in leaves(plain(got))):
            return False
        self._author = self._author or self._stack.enter_context(self._open_author())
        record = ask_check(self._author, function, case, got, path)
        # It accepted the reference's result when compiled, so it is this result that trips it.
        return record.ending is not Ending.RAISED and value_of(record, "The check") is True


def ask_check(
    author: AuthorsPython, function: Function, case: Case, got: Any, path: tuple[int, ...]
) -> Record:
    expected = decode_trusted(case.expected)
    for index in path:
        got, expected = got[index], expected[index]
    call = encode((decode_trusted(case.arguments), got, expected))
    return author.records(("check", function.name, *path), [call], limits.AUTHORS_SECONDS)[0]


def changed_arguments(case: Case, record: Record) -> bool:
    """By value: a set, or a dict that lost and regained a key, may encode in another order."""
    if not record.changed_arguments:
        return False
    try:
        after = plain(decode(record.changed_arguments))
    except Malformed:
        return True
    return not matches(_EXACT, after, plain(decode_trusted(case.arguments)))
