"""What a run left on a terminal, as plain data: a text, or a list of [role, text] in order."""

from enum import StrEnum
from typing import Any, NamedTuple


class Role(StrEnum):
    """Versions and results store these names."""

    OUTPUT = "output"
    PROMPT = "prompt"
    TYPED = "typed"
    END = "end"
    """A read that found no input left. It has no text."""


class Piece(NamedTuple):
    role: str
    text: str


_ROLES = frozenset(role.value for role in Role)


def is_terminal(value: Any) -> bool:
    """A child may send any value at all."""
    return type(value) is str or (type(value) is list and all(map(_is_piece, value)))


def pieces(value: Any) -> list[Piece]:
    if type(value) is str:
        return [Piece(Role.OUTPUT, value)]
    return [Piece(*each) for each in value] if is_terminal(value) else []


def printed(value: Any, *, with_prompts: bool = False) -> str:
    roles = printed_roles(with_prompts)
    return "".join(text for role, text in pieces(value) if role in roles)


def printed_roles(with_prompts: bool) -> tuple[str, ...]:
    return (Role.OUTPUT, Role.PROMPT) if with_prompts else (Role.OUTPUT,)


def _is_piece(each: Any) -> bool:
    is_pair = type(each) is list and len(each) == 2
    return is_pair and type(each[0]) is str and type(each[1]) is str and each[0] in _ROLES
