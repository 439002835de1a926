"""Writes one variant's constants into an author's files, so that every runner has variants."""

import ast
import keyword
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ardoise_graders.base.python_ast import parse_python
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.values.plain import plain
from ardoise_graders.values.python_text import python_text

_PLACEHOLDER = re.compile(r"<<(\w+)>>")
"""With no spaces, so that `a << n >> 1` stays code."""
_MODULES = {"np": "numpy", "pd": "pandas", "datetime": "datetime"}


@dataclass(frozen=True)
class Constants:
    values: Mapping[str, Any]

    @classmethod
    def of(cls, drawn: object) -> "Constants":
        """`drawn` is None in an item with no variants."""
        if drawn is None:
            return cls({})
        if not isinstance(drawn, dict) or not all(map(_is_name, drawn)):
            raise AuthorsError('draw must return a dict by variable name, such as {"rate": 5}.')
        return cls(drawn)

    def in_text(self, text: str) -> str:
        """Fills each `<<name>>`: a string as it is, and any other value as Python writes it."""

        def filled(found: re.Match[str]) -> str:
            if found[1] not in self.values:
                return found[0]
            value = plain(self.values[found[1]])
            return value if type(value) is str else _written(value)

        return _PLACEHOLDER.sub(filled, text)

    def in_python(self, source: str) -> str:
        """As globals. Every line keeps its number."""
        if not self.values:
            return source
        source, assigned = self._reassigned(source)
        added = [self._assignment(name) for name in self.values if name not in assigned]
        return "\n".join([source, *added, ""])

    def in_file(self, path: str, content: bytes) -> bytes:
        """For a reference that is a file of its own."""
        if not self.values:
            return content
        text = self.in_text(content.decode(errors="surrogateescape"))
        if path.lower().endswith(".py"):
            with suppress(SyntaxError, ValueError):  # Its runner reports it.
                text, _ = self._reassigned(text.removeprefix("\ufeff"))
        return text.encode(errors="surrogateescape")

    def _reassigned(self, source: str) -> tuple[str, set[str]]:
        """In place, so that what the top level computes from a constant follows it."""
        lines = source.encode().splitlines(keepends=True)
        assigned: set[str] = set()
        for node in reversed(parse_python(source).body):
            if not isinstance(node, ast.Assign | ast.AnnAssign):
                continue
            stored = [
                each.id
                for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
                for each in ast.walk(target)
                if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
            ]
            if not (names := [name for name in stored if name in self.values]):
                continue
            assigned.update(names)
            kept = [ast.unparse(node)] if len(names) < len(stored) else []
            written = "; ".join([*kept, *map(self._assignment, names)]).encode()
            first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
            line = lines[first][: node.col_offset] + written + lines[last][node.end_col_offset :]
            lines[first : last + 1] = [line, *[b"\n"] * (last - first)]
        return b"".join(lines).decode(), assigned

    def _assignment(self, name: str) -> str:
        value = parse_python(_written(self.values[name])).body[0]
        imports = set()
        for node in ast.walk(value):
            if isinstance(node, ast.Name) and node.id in _MODULES:
                # Under another name: the author's `datetime` may be the class.
                imports.add(f"import {_MODULES[node.id]} as _{node.id}; ")
                node.id = f"_{node.id}"
        return f"{''.join(sorted(imports))}{name} = {ast.unparse(value)}"


def _written(value: Any) -> str:
    text = python_text(value, limits.SOURCE_CHARACTERS)
    if len(text) > limits.SOURCE_CHARACTERS:
        raise AuthorsError(f"draw gives a value of over {limits.SOURCE_CHARACTERS:,} characters.")
    return text


def _is_name(key: object) -> bool:
    return isinstance(key, str) and key.isidentifier() and not keyword.iskeyword(key)
