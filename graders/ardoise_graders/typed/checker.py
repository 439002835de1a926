"""An author's checking function, which runs confined."""

from collections.abc import Sequence

from pydantic import JsonValue

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.question import Compiling
from ardoise_graders.sandbox.authors_python import AuthorsPython
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.values.codec import decode, encode
from ardoise_graders.values.plain import plain


class BadVerdict(Exception):
    """The function is missing, or returned something that is not a score."""


class CheckFunction(Frozen):
    source: str
    function: str
    packages: tuple[str, ...]
    parameters: str
    """The variant's, encoded and in hexadecimal: JSON would lose tuples and arrays."""

    def scores(
        self,
        readings: Sequence[JsonValue],
        expected: JsonValue,
        sandbox: Sandbox,
        adapter: tuple[str, str] | None = None,
    ) -> list[float]:
        """`adapter` is Python to append, and its function to call in place of the author's."""
        source, called = self.source, self.function
        if adapter:
            source, called = f"{source}\n\n{adapter[0]}", adapter[1]
        arguments = decode(bytes.fromhex(self.parameters))
        with AuthorsPython(sandbox, source, self.packages) as python:
            if self.function not in python.functions:
                raise BadVerdict(f'The .py file has no function "{self.function}". Define it.')
            verdicts = python.call(called, [(arguments, got, expected) for got in readings])
        return [self._score(plain(verdict)) for verdict in verdicts]

    def _score(self, verdict: object) -> float:
        if isinstance(verdict, int | float) and 0 <= verdict <= 1:
            return float(verdict)
        raise BadVerdict(
            f'"{self.function}" returned {verdict!r:.40}. '
            "Return True, False, or a score from 0 to 1."
        )


def checker_for(function: str | None, context: Compiling) -> CheckFunction | None:
    if function is None:
        return None
    if context.python is None:
        raise context.stop(f'Define "{function}" in a .py file of the same name.', "check")
    return CheckFunction(
        source=context.python,
        function=function,
        packages=context.packages,
        parameters=encode(context.parameters).hex(),
    )
