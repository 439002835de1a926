"""Puts constants and temporaries back where they are used."""

from collections import Counter, defaultdict

from ardoise_graders.similar.syntax.tree import LITERALS, Tree, assigned, variables

_LOOKAHEAD = 8
"""Statements between a temporary and its use."""


def inline_constants(root: Tree) -> None:
    trees = root.walk()
    writes: Counter[str] = Counter()
    for each in trees:
        if each.kind in ("=", "each", "parameter", "pointer_expression&", "for_in_clause"):
            target = each.children[0] if each.children else each
            writes.update(variables(target.walk() if target.kind == "tuple" else [target]))
    constants = {
        name: each
        for each in trees
        if (name := assigned(each)) and writes[name] == 1 and each.children[1].kind in LITERALS
    }
    _drop(trees, set(constants))
    for each in root.walk():
        if each.kind == "variable" and each.text in constants:
            each.become(constants[each.text].children[1])


def inline_temporaries(root: Tree) -> None:
    """A temporary is a variable whose every value is read once, soon after."""
    trees = root.walk()
    mentions = Counter(variables(trees))
    mentions.subtract(each.children[0].text for each in trees if each.kind == "declare")
    uses: defaultdict[str, list[tuple[Tree, Tree]]] = defaultdict(list)
    for block in (each for each in trees if each.kind == "block"):
        pending: dict[str, tuple[int, Tree]] = {}
        for index, statement in enumerate(block.children):
            name = assigned(statement)
            if statement.kind == "declare":
                continue
            for each in (statement.children[1] if name else statement).header():
                if each.kind == "variable" and each.text in pending:
                    place, setter = pending.pop(each.text)
                    if index - place <= _LOOKAHEAD and each.text != name:
                        uses[each.text].append((setter, each))
            if name:
                pending[name] = index, statement
    temporaries = {name for name, found in uses.items() if 2 * len(found) == mentions[name]}
    _drop(trees, temporaries)
    inlined = [use for name in uses if name in temporaries for use in uses[name]]
    for setter, use in sorted(inlined, key=lambda pair: pair[0].start_byte):
        use.become(setter.children[1])
        use.start_byte, use.end_byte = setter.start_byte, setter.end_byte


def _drop(trees: list[Tree], names: set[str]) -> None:
    for block in trees:
        if block.kind == "block":
            block.children = [
                each
                for each in block.children
                if not (each.kind in ("=", "declare") and each.children[0].text in names)
            ]
