"""The fragments of a source as it is written: its tokens, names, messages and comments."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise

from tree_sitter import Node

from ardoise_graders.similar import limits
from ardoise_graders.similar.syntax.nodes import COMMENTS, field, parts, text_of
from ardoise_graders.similar.syntax.structure import Fragment

_RUN = 4
_COMMENT_LETTERS = 8
"""A shorter comment, such as `# loop`, says nothing of who wrote it."""
_STRINGS = ("string", "string_literal", "char_literal")
_SPELT = (*_STRINGS, "number_literal", "integer", "float", "primitive_type", "system_lib_string")
_ASSIGNMENTS = ("assignment", "assignment_expression", "augmented_assignment")
_BODIES = ("if_statement", "else_clause", "for_statement", "while_statement")
_OPERATIONS = ("binary_expression", "binary_operator", "boolean_operator", "comparison_operator")
_LAYOUT = frozenset("{}();\n")
_WORD = re.compile(r"[^\W_]+")


class Surface:
    def __init__(self, root: Node, dead: list[tuple[int, int]]) -> None:
        self.comments: dict[int, str] = {}
        nodes = self._live(root, dead)
        tokens = [node for node in nodes if node.type in _STRINGS or not node.child_count]
        self.tokens = len(tokens)
        self.runs = _runs(nodes)
        names = (node for node in tokens if node.type.endswith("identifier"))
        self.names = _distinct((text_of(node), node) for node in names)
        self.spacing = _distinct((_gap(*pair), pair[1]) for pair in pairwise(tokens))
        spelt = (node for node in tokens if node.type in _SPELT)
        self.habits = [_at(text_of(node).strip("\"'"), node) for node in spelt]
        self.habits += _distinct(_needless_brackets(nodes))

    def _live(self, root: Node, dead: list[tuple[int, int]]) -> list[Node]:
        """In the order of the text. It sets the comments aside."""
        is_dead = bytearray(root.end_byte + 1)
        for start, end in dead:
            is_dead[start:end] = b"\1" * (end - start)
        nodes, waiting = [], [root]
        while waiting:
            node = waiting.pop()
            if node.type in COMMENTS or _is_docstring(node):
                self._comment(node)
                continue
            if node.type not in _STRINGS:
                waiting += reversed(node.children)
            if node.end_byte > node.start_byte and not is_dead[node.start_byte]:
                nodes.append(node)
        return nodes

    def _comment(self, node: Node) -> None:
        """Line by line, and whatever its marks, case and spacing."""
        for line in text_of(node).splitlines():
            letters = "".join(_WORD.findall(unicodedata.normalize("NFC", line).casefold()))
            if len(letters) >= _COMMENT_LETTERS and len(self.comments) < limits.COMMENTS:
                shown = line.strip(" \t#/*-\"'")[: limits.COMMENT_CHARACTERS]
                self.comments.setdefault(hash(letters), shown)


def _runs(nodes: list[Node]) -> list[Fragment]:
    """`x++`, `x += y` and `x = x + y` are each one token, and the same."""
    kinds, kept, end = [], [], 0
    for node in nodes:
        is_token = node.type in _STRINGS or not (node.child_count or node.type in _LAYOUT)
        if node.start_byte >= end and (is_token or _is_update(node)):
            kinds.append(node.type if is_token else "update")
            kept.append(node)
            end = node.end_byte
    return [
        (hash(tuple(kinds[i : i + _RUN])), kept[i].start_byte, kept[i + _RUN - 1].end_byte)
        for i in range(len(kept) - _RUN + 1)
    ]


def _is_update(node: Node) -> bool:
    if node.type not in _ASSIGNMENTS:
        return node.type == "update_expression"
    right = field(node, "right")
    return len(text_of(field(node, "operator"))) > 1 or (
        right is not None and text_of(field(right, "left")) == text_of(field(node, "left"))
    )


def _needless_brackets(nodes: list[Node]) -> Iterator[tuple[object, Node]]:
    """Braces round one statement, or none, and parentheses round an operation within another."""
    live = {node.id for node in nodes}
    for node in nodes:
        for part in parts(node) if node.type in (*_BODIES, *_OPERATIONS) else ():
            inner = [each for each in parts(part) if _holds(each, live)]
            if node.type in _BODIES and part.type.endswith("_statement") and len(inner) == 1:
                yield (node.type, part.type == "compound_statement"), part
            elif node.type in _OPERATIONS and part.type == "parenthesized_expression":
                yield from (((node.type, e.type), e) for e in inner if e.type in _OPERATIONS)


def _holds(node: Node, live: set[int]) -> bool:
    if node.type == "compound_statement":
        return any(_holds(each, live) for each in parts(node))
    return node.id in live


def _gap(before: Node, after: Node) -> tuple[str, int, str]:
    is_new_line = after.start_point.row > before.end_point.row
    return before.type, -1 if is_new_line else after.start_byte - before.end_byte, after.type


def _at(fact: object, node: Node) -> Fragment:
    return hash(fact), node.start_byte, node.end_byte


def _distinct(facts: Iterable[tuple[object, Node]]) -> list[Fragment]:
    return [_at(fact, node) for fact, node in dict(facts).items()]


def _is_docstring(node: Node) -> bool:
    return node.type == "expression_statement" and [c.type for c in node.children] == ["string"]
