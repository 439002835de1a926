"""What a child calls on each source."""

import sys
from collections import Counter

import numpy as np
import tree_sitter_c
import tree_sitter_python
import tree_sitter_sql
from tree_sitter import Language, Node, Parser

from ardoise_graders.similar import limits
from ardoise_graders.similar.fragments import FRAGMENT, Aspect
from ardoise_graders.similar.syntax import control_flow, dead_code, inlining, names
from ardoise_graders.similar.syntax.c import CReader
from ardoise_graders.similar.syntax.expressions import simplify
from ardoise_graders.similar.syntax.python import PythonReader
from ardoise_graders.similar.syntax.sql import SqlReader
from ardoise_graders.similar.syntax.structure import Fragment, Structure
from ardoise_graders.similar.syntax.surface import Surface
from ardoise_graders.similar.syntax.tree import Tree, variables

_PARSERS = {
    "c": Parser(Language(tree_sitter_c.language())),
    "python": Parser(Language(tree_sitter_python.language())),
    "sql": Parser(Language(tree_sitter_sql.language())),
}
_REPEATS = 4
"""A fragment counts this many times at most, so that a table or a pasted line does not rule."""
_DEPTH = 5000

Function = tuple[str, int, int, bool]


def read(
    text: str, language: str, is_starter: bool
) -> tuple[bytes, int, list[tuple[int, str]], list[Function]]:
    """The fields of a `Parsed`."""
    sys.setrecursionlimit(max(_DEPTH, sys.getrecursionlimit()))
    # A space for a CR, and a line feed for a lone one, keep every offset.
    source = text.encode().replace(b"\r\n", b" \n").replace(b"\r", b"\n")
    source = source.replace(b"\\ \n", b" \\\n")
    root = _PARSERS[language].parse(source).root_node
    surface = Surface(root)
    tree = _tree(root, language, prunes=True)
    rows = _numbered(Structure(tree).fragments, Aspect.STRUCTURE, language)
    if is_starter:
        # What is unused in a starter is there for the answer to use.
        whole = _tree(root, language, prunes=False)
        rows += _numbered(Structure(whole).fragments, Aspect.STRUCTURE, language)
    rows += _numbered(surface.spelling, Aspect.SPELLING, language)
    rows += [(*word, Aspect.WORDS) for word in {word[0]: word for word in surface.words}.values()]
    fragments = np.array(rows[: limits.FRAGMENTS], FRAGMENT).tobytes()
    return fragments, surface.tokens, list(surface.comments.items()), _functions(tree)


def _tree(root: Node, language: str, *, prunes: bool) -> Tree:
    if language == "sql":
        return SqlReader().block(root, root)
    is_c = language == "c"
    tree = (CReader(_PARSERS["c"]) if is_c else PythonReader()).block(root, root)
    names.resolve(tree, declares=is_c)
    for _ in range(2):  # Each step can make work for another.
        simplify(tree)
        inlining.inline_constants(tree)
        simplify(tree)
        dead_code.remove_unreachable(tree)
        if prunes:
            dead_code.remove_unused(tree, is_script=not is_c)
        control_flow.unify_loops(tree)
        inlining.inline_temporaries(tree)
    simplify(tree)
    control_flow.unify_branches(tree)
    return tree


def _numbered(
    fragments: list[Fragment], aspect: Aspect, language: str
) -> list[tuple[int, int, int, int]]:
    """The second of two equal fragments gets a key of its own."""
    seen: dict[int, int] = {}
    rows = []
    for key, start, end in fragments:
        count = seen[key] = seen.get(key, 0) + 1
        if count <= _REPEATS:
            rows.append((hash((key, count, language)), start, end, aspect.value))
    return rows


def _functions(tree: Tree) -> list[Function]:
    mentions = Counter(variables(tree.walk()))
    found = []
    for each in tree.children:
        if each.kind in ("def", "class"):
            name = each.children[0].text
            is_used = name == "main" or mentions[name] > variables(each.walk()).count(name)
            found.append((name[:100], each.start_byte, each.end_byte, is_used))
    return found
