"""Draws and solves the variants of a randomised item, in the sandbox."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ardoise_graders.items.solve_results import SolveResult, read_solution
from ardoise_graders.items.source import Source
from ardoise_graders.sandbox.authors_python import AuthorsPython
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.values.codec import decode, encode
from ardoise_graders.values.plain import plain
from ardoise_graders.values.python_text import python_text

DEFAULT_SIZE = 30
_ROUNDS = 4
"""The most rounds of drawing, to make up for duplicates."""


@dataclass(frozen=True)
class DrawnVariant:
    """One variant, before it is compiled. `encoded` is None in an item that is not randomised."""

    encoded: bytes | None = None
    parameters: Any = None
    solution: SolveResult = field(default_factory=SolveResult)

    @property
    def values(self) -> Mapping[str, object]:
        drawn = plain(self.parameters) if isinstance(self.parameters, dict) else {}
        return {str(name): value for name, value in {**drawn, **self.solution.values}.items()}


def describe(parameters: object) -> str:
    return python_text(plain(parameters), 300)


def draw_variants(
    source: Source,
    sandbox: Sandbox,
    packages: tuple[str, ...],
    size: int,
    kept: Sequence[bytes],
) -> list[DrawnVariant] | None:
    """None if the item is not randomised. `kept` stands in for drawing. Raises `AuthorsError`."""
    if source.python is None or not re.search(r"\bdraw\b", source.python):
        return None
    with AuthorsPython(sandbox, source.python, packages) as python:
        if "draw" not in python.functions:
            return None
        drawn = [decode(one) for one in kept] or _distinct(python, source, size)
        # In a code exercise, the reference gives the key, and may itself be named `solve`.
        if "solve" not in python.functions or source.front_matter.data.get("type") == "code":
            return [DrawnVariant(encode(parameters), parameters) for parameters in drawn]
        returned = python.call("solve", [(parameters,) for parameters in drawn])
    return [_solved(*pair, source) for pair in zip(drawn, returned, strict=True)]


def _distinct(python: AuthorsPython, source: Source, size: int) -> list[Any]:
    drawn: dict[bytes, Any] = {}
    for round_number in range(_ROUNDS):
        for parameters in python.draw("draw", f"{source.item_id}/{round_number}", size):
            drawn.setdefault(encode(plain(parameters)), parameters)
        if len(drawn) >= size:
            break
    if len(drawn) == 1:
        raise AuthorsError(
            f"draw always returns {describe(*drawn.values())}. Make it depend on rng.",
            source.function_line("draw"),
        )
    return list(drawn.values())[:size]


def _solved(parameters: Any, returned: Any, source: Source) -> DrawnVariant:
    try:
        solution = read_solution(plain(returned), source.front_matter.data)
    except ValueError as error:
        text = f"solve({describe(parameters)}) {error}"
        raise AuthorsError(text, source.function_line("solve")) from None
    return DrawnVariant(encode(parameters), parameters, solution)
