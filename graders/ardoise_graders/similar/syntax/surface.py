"""The fragments of a source as it is written: its tokens, names, messages and comments."""

import re
import unicodedata

from tree_sitter import Node

from ardoise_graders.similar import limits
from ardoise_graders.similar.syntax.nodes import COMMENTS, text_of
from ardoise_graders.similar.syntax.structure import Fragment

_RUN = 4
_COMMENT_LETTERS = 8
"""A shorter comment, such as `# loop`, says nothing of who wrote it."""
_STRINGS = ("string", "string_literal", "char_literal")
_SPELT = (*_STRINGS, "number_literal", "integer", "float", "primitive_type", "system_lib_string")
_LAYOUT = frozenset("{}();\n")
_WORD = re.compile(r"[^\W_]+")


class Surface:
    def __init__(self, root: Node, dead: list[tuple[int, int]]) -> None:
        is_dead = bytearray(root.end_byte + 1)
        for start, end in dead:
            is_dead[start:end] = b"\1" * (end - start)
        self.spelling: list[Fragment] = []
        self.comments: dict[int, str] = {}
        self.tokens = 0
        kept: list[tuple[str, Node]] = []
        names: dict[str, Node] = {}
        gaps: dict[tuple[str, int, str], Node] = {}
        last = root
        waiting = [root]
        while waiting:
            node = waiting.pop()
            kind = node.type
            if kind in COMMENTS or _is_docstring(node):
                self._comment(node)
            elif node.child_count and kind not in _STRINGS:
                waiting += reversed(node.children)
            elif node.end_byte > node.start_byte and not is_dead[node.start_byte]:
                self.tokens += 1
                is_new_line = node.start_point.row > last.end_point.row
                gap = -1 if is_new_line else node.start_byte - last.end_byte
                gaps.setdefault((last.type, gap, kind), node)
                last = node
                if kind in _SPELT:
                    text = text_of(node).strip("\"'")
                    self.spelling.append((hash(text), node.start_byte, node.end_byte))
                elif kind.endswith("identifier"):
                    names.setdefault(text_of(node), node)
                if kind not in _LAYOUT:
                    kept.append((kind, node))
        self.names = [(hash(name), at.start_byte, at.end_byte) for name, at in names.items()]
        self.spacing = [(hash(gap), at.start_byte, at.end_byte) for gap, at in gaps.items()]
        kinds = [kind for kind, _ in kept]
        self.spelling += [
            (
                hash(tuple(kinds[i : i + _RUN])),
                kept[i][1].start_byte,
                kept[i + _RUN - 1][1].end_byte,
            )
            for i in range(len(kept) - _RUN + 1)
        ]

    def _comment(self, node: Node) -> None:
        """Line by line, and whatever its marks, case and spacing."""
        for line in text_of(node).splitlines():
            letters = "".join(_WORD.findall(unicodedata.normalize("NFC", line).casefold()))
            if len(letters) >= _COMMENT_LETTERS and len(self.comments) < limits.COMMENTS:
                shown = line.strip(" \t#/*-\"'")[: limits.COMMENT_CHARACTERS]
                self.comments.setdefault(hash(letters), shown)


def _is_docstring(node: Node) -> bool:
    return node.type == "expression_statement" and [c.type for c in node.children] == ["string"]
