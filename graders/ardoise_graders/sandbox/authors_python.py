"""An author's Python file, run under the same confinement as a student's."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import Any, Self

from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.errors import AuthorsError, UnknownPackage
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.program import Program, Record, SyntaxFault, Target
from ardoise_graders.sandbox.wire import Ending
from ardoise_graders.values.codec import MAX_DEPTH, Malformed, Opaque, decode, encode
from ardoise_graders.values.plain import leaves, plain
from ardoise_graders.values.python_text import python_text

_FAULTS = {
    Ending.TOO_LARGE: "returns a value that is cyclic or too large",
    Ending.GARBLED: "returns too much data over all its calls, or writes to a file descriptor",
    Ending.MISSING: "is not defined",
    Ending.TIMEOUT: "does not end in time",
    Ending.ASLEEP: "does not end in time",
    Ending.MEMORY: "runs out of memory",
}


class AuthorsPython:
    """A context manager that holds one child. Faults raise `AuthorsError`."""

    def __init__(self, sandbox: Sandbox, source: str, packages: tuple[str, ...] = ()) -> None:
        self._sandbox = sandbox
        self._source = source
        self._packages = packages

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            try:
                child = stack.enter_context(self._sandbox.child(self._packages))
            except UnknownPackage as error:
                raise AuthorsError(str(error)) from None
            self.program = Program(child, self._source)
            if isinstance(fault := self.program.compile({}), SyntaxFault):
                raise AuthorsError(f"{fault.error_type}: {fault.text}", fault.line)
            value_of(self.program.load(limits.AUTHORS_SECONDS), "The file")
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    @cached_property
    def functions(self) -> frozenset[str]:
        return frozenset(self.ask(("functions",), [()], "The file")[0])

    def call(self, name: str, calls: Sequence[tuple[Any, ...]]) -> list[Any]:
        return self.ask(("function", name), calls, name)

    def draw(self, name: str, seed_text: str, count: int) -> list[Any]:
        """What `name(rng)` returns, each time from a generator of its own."""
        seeds = [(f"{seed_text}/{index}",) for index in range(count)]
        return [decode_authors(v, name) for v in self.ask(("draw", name), seeds, name, False)]

    def ask(
        self, target: Target, calls: Sequence[tuple[Any, ...]], name: str, shows_input: bool = True
    ) -> list[Any]:
        records = self.records(target, [encode(call) for call in calls], limits.AUTHORS_SECONDS)
        return [
            value_of(record, name, call if shows_input else ())
            for record, call in zip(records, calls, strict=False)
        ]

    def records(
        self, target: Target, calls: Sequence[bytes], seconds: float, *, watch: bool = False
    ) -> list[Record]:
        sizes = [limits.AUTHORS_VALUE_BYTES] * len(calls)
        return self.program.call(target, calls, sizes, seconds, watch_arguments=watch)


def value_of(record: Record, name: str, arguments: tuple[Any, ...] = ()) -> Any:
    """What an author's function returned. Anything else is an error that shows the input."""
    if record.ending is Ending.RETURNED:
        return decode_authors(record.value, name)
    if arguments:
        name += f"({python_text(list(arguments), 300).removeprefix('[').removesuffix(']')})"
    if record.ending is Ending.RAISED:
        raise AuthorsError(f"{name} raises {record.error_type}: {record.error_text}", record.line)
    fault = _FAULTS.get(record.ending, "crashes the interpreter")
    raise AuthorsError(f"{name} {fault}.", record.line)


def decode_authors(encoded: bytes, name: str) -> Any:
    try:
        value = decode(encoded)
    except Malformed:
        raise AuthorsError(f"{name} gives a value nested more than {MAX_DEPTH} deep.") from None
    for leaf in leaves(plain(value)):
        if isinstance(leaf, Opaque):
            raise AuthorsError(
                f"{name} gives a {leaf.type_name}, which is not plain data. Use numbers, "
                "strings, lists, tuples, sets, dicts or numpy arrays."
            )
    return value
