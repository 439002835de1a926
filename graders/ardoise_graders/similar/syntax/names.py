"""Tells the names that a student chose from those of the language, and one scope from another."""

from ardoise_graders.similar.syntax.tree import Tree

_BINDS_FIRST = frozenset(
    "= each declare parameter def class for_in_clause named_expression as_pattern_target "
    "preproc_function_def".split()
)
_BINDS_ALL = ("lambda_parameters", "preproc_params", "type_definition", "struct_specifier")
_PATTERNS = ("tuple", "list_splat_pattern", "dictionary_splat_pattern")


def resolve(root: Tree, *, declares: bool) -> None:
    """A local's name gains its function's place. What nothing binds becomes a `word`."""
    _resolve(root, {}, "", declares)
    trees = root.walk()
    chosen = {
        each.children[0].children[1].text
        for each in trees
        if each.kind == "=" and each.children[0].kind == "attribute"
    }
    chosen |= {each.children[0].text.partition("@")[0] for each in trees if each.kind == "def"}
    for each in trees:
        if each.kind == "member" and (declares or each.text in chosen):
            each.text = ""


def _resolve(scope: Tree, outer: dict[str, str], suffix: str, declares: bool) -> None:
    own = scope.children[1:] if suffix else scope.children[:]
    for each in own:
        own += each.children[:1] if each.kind in ("def", "class") else each.children
    shared = {c.text for each in own if each.kind == "global_statement" for c in each.children}
    names = dict(outer)
    for each in own:
        for name in _bound(each):
            is_outer = name in shared or (declares and each.kind == "=" and name in outer)
            if not is_outer:
                names[name] = name + suffix
    for each in own:
        if each.kind == "variable":
            if each.text in names or each.text in shared:
                each.text = names.get(each.text, each.text)
            else:
                each.kind = "word"
        elif each.kind in ("def", "class"):
            _resolve(each, names, f"@{each.start_byte}", declares)


def _bound(tree: Tree) -> list[str]:
    if tree.kind in _BINDS_FIRST:
        targets = tree.children[:1]
    elif tree.kind in _BINDS_ALL:
        targets = tree.children[:]
    else:
        return []
    for each in targets:
        if each.kind in _PATTERNS:
            targets += each.children
    return [each.text for each in targets if each.kind == "variable"]
