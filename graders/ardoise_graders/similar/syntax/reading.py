"""What a child calls on each source."""

import re
import sys

import numpy as np
import tree_sitter_c
import tree_sitter_python
import tree_sitter_sql
from tree_sitter import Language, Node, Parser

from ardoise_graders.similar import limits
from ardoise_graders.similar.fragments import FRAGMENT, CodeAspect
from ardoise_graders.similar.syntax import control_flow, dead_code, inlining, names
from ardoise_graders.similar.syntax.c import CReader
from ardoise_graders.similar.syntax.expressions import simplify
from ardoise_graders.similar.syntax.python import PythonReader
from ardoise_graders.similar.syntax.sql import SqlReader
from ardoise_graders.similar.syntax.structure import Fragment, Structure, declarations, form
from ardoise_graders.similar.syntax.surface import Surface
from ardoise_graders.similar.syntax.tree import Tree

_PARSERS = {
    "c": Parser(Language(tree_sitter_c.language())),
    "python": Parser(Language(tree_sitter_python.language())),
    "sql": Parser(Language(tree_sitter_sql.language())),
}
_REPEATS = 4
"""A fragment counts this many times at most, so that a table or a pasted line does not rule."""
_DEPTH = 5000
_TRAILING_BLANKS = re.compile(rb"(?<![ \t])([ \t]+)\n")

Row = tuple[int, int, int, int]


def read(
    text: str, language: str, is_starter: bool
) -> tuple[bytes, int, list[tuple[int, str]], bool]:
    """The fields of a `Parsed`."""
    sys.setrecursionlimit(max(_DEPTH, sys.getrecursionlimit()))
    root = _PARSERS[language].parse(_encoded(text, language)).root_node
    tree = _tree(root, language)
    # What is unused in a starter is there for the answer to use.
    found = _aspects(root, _tree(root, language), language, prunes=False)[0] if is_starter else []
    rows, surface = _aspects(root, tree, language, prunes=True)
    fragments = np.array((rows + found)[: limits.FRAGMENTS], FRAGMENT).tobytes()
    comments = list(surface.comments.items())
    return fragments, surface.tokens, comments, root.has_error


def _encoded(text: str, language: str) -> bytes:
    """With one kind of line end, and every token at its own offset."""
    source = text.encode().replace(b"\r\n", b" \n").replace(b"\r", b"\n")
    source = source.replace(b"\\ \n", b" \\\n")
    # The grammar of C misreads a directive that ends in a blank.
    return _TRAILING_BLANKS.sub(rb"\n\1", source) if language == "c" else source


def _tree(root: Node, language: str) -> Tree:
    if language == "sql":
        return SqlReader().block(root, root)
    tree = (CReader(_PARSERS["c"]) if language == "c" else PythonReader()).block(root, root)
    names.resolve(tree, declares=language == "c")
    return tree


def _aspects(root: Node, tree: Tree, language: str, *, prunes: bool) -> tuple[list[Row], Surface]:
    """It rewrites the tree."""
    is_code = language != "sql"
    written = tree.walk()
    if is_code and prunes:
        _prune(tree, language)
    surface = Surface(root, [] if root.has_error else dead_code.removed(written, tree))
    as_written, declared = form(tree), declarations(tree)
    for _ in range(2 * is_code):  # Each step can make work for another.
        inlining.inline_constants(tree)
        if prunes:
            _prune(tree, language)
        control_flow.unify_loops(tree)
        inlining.inline_temporaries(tree)
    simplify(tree)
    control_flow.unify_branches(tree)
    aspects = {
        CodeAspect.STRUCTURE: Structure(tree).fragments,
        CodeAspect.FORM: as_written,
        CodeAspect.SPELLING: surface.runs,
        CodeAspect.NAMES: surface.names,
        CodeAspect.DECLARATIONS: declared,
        CodeAspect.SPACING: surface.spacing,
        CodeAspect.HABITS: surface.habits,
    }
    rows = [row for each, found in aspects.items() for row in _numbered(found, each, language)]
    return rows + [(key, 0, 0, CodeAspect.COMMENTS.value) for key in surface.comments], surface


def _prune(tree: Tree, language: str) -> None:
    simplify(tree)
    dead_code.remove_unreachable(tree)
    dead_code.remove_unused(tree, is_script=language == "python")


def _numbered(fragments: list[Fragment], aspect: CodeAspect, language: str) -> list[Row]:
    """The second of two equal fragments gets a key of its own."""
    seen: dict[int, int] = {}
    rows = []
    for key, start, end in fragments:
        count = seen[key] = seen.get(key, 0) + 1
        if count <= _REPEATS:
            rows.append((hash((key, count, aspect.value, language)), start, end, aspect.value))
    return rows
