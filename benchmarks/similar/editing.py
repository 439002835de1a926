"""A program that a disguise edits as text. It shares no code with what it measures."""

import random
from collections.abc import Callable

import tree_sitter_c
import tree_sitter_python
from tree_sitter import Language, Node, Parser

_PARSERS = {
    "c": Parser(Language(tree_sitter_c.language())),
    "python": Parser(Language(tree_sitter_python.language())),
}
_WORDS = "val res acc cur idx tot num aux item data count elem pos size step left temp".split()


def text(node: Node) -> str:
    return node.text.decode()


def field(node: Node, name: str) -> str:
    child = node.child_by_field_name(name)
    return text(child) if child else ""


def below(node: Node, *kinds: str) -> list[Node]:
    found = [node] if node.type in kinds else []
    return found + [each for child in node.children for each in below(child, *kinds)]


class Program:
    def __init__(self, source: str, language: str, generator: random.Random) -> None:
        self.source = source.replace("\r\n", "\n")
        self.language = language
        self.is_c = language == "c"
        self.random = generator

    @property
    def root(self) -> Node:
        return _PARSERS[self.language].parse(self.source.encode()).root_node

    def name(self) -> str:
        while (name := f"{self.random.choice(_WORDS)}{self.random.randrange(99)}") in self.source:
            pass
        return name

    def indent(self, node: Node) -> str:
        before = self.source.encode()[: node.start_byte].rpartition(b"\n")[2].decode()
        return before[: len(before) - len(before.lstrip())]

    def edit(self, kinds: str, change: Callable[[Node], str | None], share: float = 0.8) -> None:
        """Replaces that share of the nodes of these kinds, but none inside a replaced one."""
        source, done, pieces = self.source.encode(), 0, []
        for node in below(self.root, *kinds.split()):
            if node.start_byte >= done and self.random.random() < share and (new := change(node)):
                pieces += [source[done : node.start_byte], new.encode()]
                done = node.end_byte
        self.source = b"".join([*pieces, source[done:]]).decode()

    def edit_statements(self, change: Callable[[Node], list[str] | None], share: float) -> None:
        """`change` gives the lines that replace a simple statement of a block."""

        def lines(node: Node) -> str | None:
            if node.parent.type in ("compound_statement", "block", "module"):
                return f"\n{self.indent(node)}".join(change(node) or [])
            return None

        self.edit("expression_statement return_statement", lines, share)
