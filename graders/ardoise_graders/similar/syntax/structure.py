"""The fragments of a tree. None depends on a name."""

from collections import defaultdict
from itertools import pairwise

from ardoise_graders.similar.syntax.tree import COMMUTATIVE, Tree, assigned, variables

Fragment = tuple[int, int, int]
"""A key, a start and an end."""


class Structure:
    """Nor do these depend on the order of independent statements."""

    def __init__(self, root: Tree) -> None:
        self.fragments: list[Fragment] = []
        self._roles: defaultdict[str, list[tuple[int, Tree]]] = defaultdict(list)
        self._setters: dict[str, int] = {}
        self._block(root, 0, 0)
        for roles in self._roles.values():
            self._variable(roles)

    def _add(self, at: Tree, *facts: object) -> None:
        self.fragments.append((hash(facts), at.start_byte, at.end_byte))

    def _block(self, block: Tree, parent: int, grandparent: int) -> None:
        keys = [self._statement(each, parent, grandparent) for each in block.children]
        if len(keys) > 1 and parent:
            first = _head(block.children[0])
            self._add(first, "block", parent, *sorted(key for key in keys if key))

    def _statement(self, statement: Tree, parent: int, grandparent: int) -> int:
        shape = self._shape(statement)
        paths: defaultdict[str, list[int]] = defaultdict(list)
        _collect_paths(statement, 0, paths)
        roles = {name: hash(tuple(sorted(found))) for name, found in paths.items()}
        key = hash((shape, *sorted(roles.values())))
        head = _head(statement)
        self._add(head, "statement", key)
        if statement.kind == "declare":
            return 0
        self._add(head, "under", key, parent)
        if grandparent:
            self._add(head, "under two", key, parent, grandparent)
        for name, role in roles.items():
            self._roles[name].append((hash((key, role)), head))
            if name in self._setters:
                self._add(head, "flow", self._setters[name], key, role)
        if name := assigned(statement) or "":
            self._setters[name] = key
        before = self._setters
        for index, block in enumerate(statement.blocks()):
            # Each branch starts from the same values, whichever is written first.
            self._setters = dict(before) if statement.kind in ("if", "def") else before
            if statement.kind == "def":
                self._block(block, 0, 0)
            else:
                self._block(block, hash((key, index)), parent)
        self._setters = before
        return key

    def _shape(self, tree: Tree, is_whole: bool = True) -> int:
        if tree.kind in ("variable", "block"):
            return hash(tree.kind)
        if not tree.children:
            return hash((tree.kind, tree.text))
        shapes = [self._shape(child, is_whole=False) for child in _operands(tree)]
        shape = hash((tree.kind, *(sorted(shapes) if tree.kind in COMMUTATIVE else shapes)))
        if not is_whole:
            self._add(_head(tree), "expression", shape)
        return shape

    def _variable(self, roles: list[tuple[int, Tree]]) -> None:
        """That one variable plays two roles. Sorting pairs them whatever their order."""
        roles = sorted(roles, key=lambda role: role[0])
        for index, (role, at) in enumerate(roles):
            for other, _ in roles[index + 1 : index + 3]:
                self._add(at, "roles", role, other)


def form(root: Tree) -> list[Fragment]:
    """Each statement as it stands, and which comes after which."""
    fragments: list[Fragment] = []

    def shape(tree: Tree, seen: list[str]) -> int:
        if tree.kind == "variable":
            seen.append(tree.text)
            return seen.index(tree.text)
        children = () if tree.kind == "block" else tree.children
        return hash((tree.kind, tree.text, *[shape(child, seen) for child in children]))

    def visit(block: Tree) -> None:
        keys: list[int] = []
        for statement in block.children:
            key, head = shape(statement, []), _head(statement)
            facts = [(key,), *((earlier, key) for earlier in keys[-2:])]
            fragments.extend((hash(each), head.start_byte, head.end_byte) for each in facts)
            keys.append(key)
            for inner in statement.blocks():
                visit(inner)

    visit(root)
    return fragments


def declarations(root: Tree) -> list[Fragment]:
    """A variable is known by when its function first uses it."""
    fragments: list[Fragment] = []
    for function in (each for each in root.walk() if each.kind == "def"):
        trees = sorted(function.walk(), key=lambda each: each.start_byte)
        declared = [each for each in trees if each.kind in ("declare", "parameter")]
        places = {each.children[0].start_byte for each in declared}
        names = {each.children[0].text for each in declared}
        used = variables([t for t in trees if t.start_byte not in places and t.text in names])
        ranks = {name: rank for rank, name in enumerate(dict.fromkeys(used))}
        for before, each in pairwise(declared):
            pair = tuple(ranks.get(t.children[0].text, -1) for t in (before, each))
            facts = pair, (pair, before.start_byte == each.start_byte)
            fragments.extend((hash(fact), each.start_byte, each.end_byte) for fact in facts)
    return fragments


def _operands(tree: Tree) -> list[Tree]:
    """`a + (b + c)` and `(a + b) + c` have the same three."""
    if tree.kind not in COMMUTATIVE or tree.kind in ("==", "!="):
        return tree.children
    return [o for c in tree.children for o in (_operands(c) if c.kind == tree.kind else [c])]


def _collect_paths(tree: Tree, path: int, paths: defaultdict[str, list[int]]) -> None:
    is_ordered = tree.kind not in COMMUTATIVE
    for index, child in enumerate(_operands(tree)):
        step = hash((path, tree.kind, index * is_ordered))
        if child.kind == "variable":
            paths[child.text].append(step)
        elif child.children and child.kind != "block":
            _collect_paths(child, step, paths)


def _head(tree: Tree) -> Tree:
    """Where it stands, without its blocks."""
    head = Tree("", tree)
    if tree.children and tree.children[-1].kind == "block":
        own = [child for child in tree.children if child.kind != "block"]
        head.start_byte = min((child.start_byte for child in own), default=tree.start_byte)
        head.end_byte = max((child.end_byte for child in own), default=tree.start_byte)
    return head
