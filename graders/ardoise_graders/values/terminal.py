"""What a run left on a terminal, as plain data: a text, or [role, text, role, text, …].

The list is flat because a nested one takes much longer to check.
"""

from enum import StrEnum
from itertools import compress
from typing import Any


class TextRole(StrEnum):
    """Versions and results store these names."""

    OUTPUT = "output"
    PROMPT = "prompt"
    TYPED = "typed"
    END = "end"
    """A read that found no input left. It has no text."""


_ROLES = frozenset(role.value for role in TextRole)
_OUTPUT = frozenset({TextRole.OUTPUT.value})
_OUTPUT_AND_PROMPTS = _OUTPUT | {TextRole.PROMPT.value}


def is_terminal(value: Any) -> bool:
    """A child may send any value at all."""
    if type(value) is not list:
        return type(value) is str
    return len(value) % 2 == 0 and set(map(type, value)) <= {str} and set(value[::2]) <= _ROLES


def pieces(value: Any) -> list[tuple[str, str]]:
    """Each role with its text."""
    flat = _flat(value)
    return list(zip(flat[::2], flat[1::2], strict=True))


def printed(value: Any, *, with_prompts: bool = False) -> str:
    flat = _flat(value)
    return "".join(compress(flat[1::2], map(printed_roles(with_prompts).__contains__, flat[::2])))


def printed_roles(with_prompts: bool) -> frozenset[str]:
    return _OUTPUT_AND_PROMPTS if with_prompts else _OUTPUT


def _flat(value: Any) -> list[str]:
    if type(value) is str:
        return [TextRole.OUTPUT.value, value]
    return value if is_terminal(value) else []
