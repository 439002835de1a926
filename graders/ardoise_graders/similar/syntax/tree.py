"""One small tree for every language, in which two ways to write a thing become one.

Statements: `=` (target, value), `if` (condition, block, block), `loop` (condition, block), `each`
(target, values, block), `def` (name, parameters, block), `declare` (variable, type), `return`,
`break` and `continue`. Any other kind is kept as the parser names it.
"""

from collections.abc import Iterator
from typing import Protocol

JUMPS = frozenset({"return", "break", "continue", "raise_statement", "goto_statement"})
LITERALS = frozenset({"number", "text"})
COMMUTATIVE = frozenset({"+", "*", "==", "!=", "and", "or", "&", "|", "^", "unordered"})


class Placed(Protocol):
    @property
    def start_byte(self) -> int: ...

    @property
    def end_byte(self) -> int: ...


class Tree:
    """A `variable` has a name of the student's choosing. The text of any other leaf counts."""

    __slots__ = ("children", "end_byte", "kind", "start_byte", "text")

    def __init__(self, kind: str, at: Placed, *children: "Tree", text: str = "") -> None:
        self.kind = kind
        self.text = text
        self.children = list(children)
        self.start_byte: int = at.start_byte
        self.end_byte: int = at.end_byte

    def walk(self) -> list["Tree"]:
        """Parents come before their children."""
        found = [self]
        for each in found:
            found += each.children
        return found

    def header(self) -> list["Tree"]:
        """As `walk`, but it stays out of blocks."""
        found = [self]
        for each in found:
            if each.kind != "block":
                found += each.children
        return found

    def blocks(self) -> Iterator["Tree"]:
        return (each for each in self.header() if each.kind == "block")

    def copy(self, at: Placed | None = None) -> "Tree":
        children = (child.copy(at) for child in self.children)
        return Tree(self.kind, at or self, *children, text=self.text)

    def become(self, other: "Tree") -> None:
        self.kind, self.text, self.children = other.kind, other.text, other.children

    def is_number(self, value: int) -> bool:
        return self.kind == "number" and self.text == str(value)


def number(value: float, at: Placed) -> Tree:
    is_whole = abs(value) < 1e15 and value == int(value)
    return Tree("number", at, text=str(int(value)) if is_whole else repr(value))


def variables(trees: list[Tree]) -> list[str]:
    return [each.text for each in trees if each.kind == "variable"]


def assigned(statement: Tree) -> str | None:
    """The variable, if the statement does nothing but give one a value."""
    if statement.kind == "=" and statement.children[0].kind == "variable":
        return statement.children[0].text
    return None
