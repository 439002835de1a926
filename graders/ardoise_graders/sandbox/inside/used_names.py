"""Reads, without running it, what each graded function of a file relies on."""

import ast
import symtable
from collections.abc import Iterable, Iterator

from ardoise_graders.sandbox.inside.constructs import broken_rules
from ardoise_graders.sandbox.protocol import WHOLE_FILE
from ardoise_graders.source_rules import CONSTRUCTS, REQUIRED

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# Each reaches a name that the source does not spell, so forbidding any name forbids them.
_INDIRECT_NAMES = frozenset(
    "eval exec getattr globals vars __import__ __builtins__ importlib inspect pkgutil".split()
)
_INDIRECT_ATTRIBUTES = frozenset(
    "attrgetter methodcaller f_builtins __dict__ __getattribute__ __globals__ __builtins__".split()
)

Use = tuple[str, int]


def usages(tree: ast.Module, forbid: dict[str, list[str]]) -> dict[str, object]:
    """For each function, the others that it reaches and the first rule that it breaks."""
    statements = [_Statement(node) for node in tree.body]
    found: dict[str, object] = {}
    for function, names in forbid.items():
        owner = function.partition(".")[0]  # A rule on a method holds for its class.
        reached, involved = _reach(owner, statements)
        variables: set[ast.AST] = set()
        if function == WHOLE_FILE:
            involved, variables = tree.body, _variables(tree)
        rules = [each for each in names if each in CONSTRUCTS or each.startswith(REQUIRED)]
        words = frozenset(names) - set(rules)
        uses = _Search(tree, words, variables).uses(involved) if words else []
        if rules:
            # A demo's `for n in …` is no part of a function whose parameter is `n`.
            own = _reach(owner, [_Statement(node).without_locals() for node in tree.body])[1]
            uses += broken_rules(tree.body if function == WHOLE_FILE else own, rules)
        others = [name for name in forbid if name != owner and name in reached]
        found[function] = [others, min(uses, key=lambda use: (not use[1], use[1]), default=None)]
    return found


def _variables(tree: ast.Module) -> set[ast.AST]:
    """A program may set its own `max` under an `if`. It is the built-in where it is called."""
    nodes = list(ast.walk(tree))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    assigned = _bound(names) - _INDIRECT_NAMES
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    return {name for name in names if name.id in assigned and name not in called}


class _Statement:
    def __init__(self, node: ast.stmt) -> None:
        self.node = node
        nodes = list(ast.walk(node))
        self.mentions = {n.id for n in nodes if isinstance(n, ast.Name)}
        if isinstance(node, _DEFINITIONS):
            shared = (name for n in nodes if isinstance(n, ast.Global) for name in n.names)
            self.shapes = {node.name, *shared}
        else:
            # `table.append(x)` and `table[0] = x` shape `table`; `print(f(x))` shapes nothing.
            bases = (n.value for n in nodes if isinstance(n, ast.Attribute | ast.Subscript))
            self.shapes = _bound(nodes) | {n.id for n in bases if isinstance(n, ast.Name)}

    def without_locals(self) -> "_Statement":
        if isinstance(self.node, ast.FunctionDef):
            self.mentions -= _locals(self.node)
        return self


def _reach(function: str, statements: list[_Statement]) -> tuple[set[str], list[ast.stmt]]:
    """A rule on one function holds for its helpers, and not for its neighbours or a demo."""
    reached, involved = {function, "*"}, []
    waiting = list(statements)
    while matching := [s for s in waiting if s.shapes & reached]:
        waiting = [s for s in waiting if not s.shapes & reached]
        for statement in matching:
            reached |= statement.mentions
            involved.append(statement.node)
    return reached, involved


def _bound(nodes: Iterable[ast.AST]) -> set[str]:
    names = set()
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, _DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
    return names


class _Search:
    def __init__(
        self, tree: ast.Module, forbidden: frozenset[str], variables: set[ast.AST]
    ) -> None:
        self._variables = variables
        self._names = forbidden | _INDIRECT_NAMES
        self._attributes = forbidden | _INDIRECT_ATTRIBUTES
        nodes = list(ast.walk(tree))
        deleted = _bound(n for n in nodes if isinstance(getattr(n, "ctx", None), ast.Del))
        self._own_since: dict[str, int] = {}
        for index, statement in enumerate(tree.body):
            for name in _surely_bound(statement) - deleted:
                self._own_since.setdefault(name, index)
        self._positions = {statement: index for index, statement in enumerate(tree.body)}
        classes = {n.name for n in nodes if isinstance(n, ast.ClassDef)}
        self._own_objects = {"self", "cls", *classes, *_instances(nodes, classes)}
        self._own_attributes = _bound(
            member for n in nodes if isinstance(n, ast.ClassDef) for member in n.body
        ) | {n.attr for n in nodes if isinstance(n, ast.Attribute) and type(n.ctx) is ast.Store}

    def uses(self, statements: list[ast.stmt]) -> list[Use]:
        found: list[Use] = []
        for statement in statements:
            position = self._positions[statement]
            own_so_far = {name for name, since in self._own_since.items() if since < position}
            found += self._visit(statement, frozenset(own_so_far))
        return found

    def _visit(self, node: ast.AST, own: frozenset[str]) -> Iterator[Use]:
        for name in self._forbidden_in(node, own):
            yield name, getattr(node, "lineno", 1)
        inside = own
        if isinstance(node, _FUNCTIONS):
            inside = own | self._own_since.keys() | _locals(node)
        elif isinstance(node, _COMPREHENSIONS):
            inside = own | _bound(n for loop in node.generators for n in ast.walk(loop.target))
            yield from self._visit(node.generators[0].iter, own)
        for field, value in ast.iter_fields(node):
            # Defaults and decorators are evaluated outside their function.
            scope = own if isinstance(node, _FUNCTIONS) and field != "body" else inside
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and field not in ("annotation", "returns"):
                    yield from self._visit(child, frozenset(scope))

    def _forbidden_in(self, node: ast.AST, own: frozenset[str]) -> Iterable[str]:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            return () if node in self._variables else {node.id} & self._names - own
        if isinstance(node, ast.Attribute) and not self._is_own_attribute(node):
            return {node.attr, ast.unparse(node)} & self._attributes
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = getattr(node, "module", None)
            paths = [f"{module}.{a.name}" if module else a.name for a in node.names]
            words = {word for path in paths for word in (path, *path.split("."))}
            return sorted((words | {module or ""}) & (self._names | self._attributes))
        return ()

    def _is_own_attribute(self, node: ast.Attribute) -> bool:
        owner = node.value.func if isinstance(node.value, ast.Call) else node.value
        is_own_object = isinstance(owner, ast.Name) and owner.id in self._own_objects
        return is_own_object and node.attr in self._own_attributes


def _surely_bound(statement: ast.stmt) -> set[str]:
    """Under an `if` or a loop, a name may stay the built-in's."""
    if isinstance(statement, _DEFINITIONS):
        return {statement.name}
    if isinstance(statement, ast.Assign):
        return _bound(n for target in statement.targets for n in ast.walk(target))
    if isinstance(statement, ast.AnnAssign) and statement.value:
        return _bound([statement.target])
    return set()


def _locals(function: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> set[str]:
    """As Python itself decides them. Wrapped, so that `nonlocal` finds something to bind to."""
    shared = {
        n for node in ast.walk(function) if isinstance(node, ast.Nonlocal) for n in node.names
    }
    body = ast.unparse(function).replace("\n", "\n ")
    outer = symtable.symtable(f"def _({', '.join(shared)}):\n {body}", "", "exec").get_children()[0]
    own_table = outer.get_children()[-1]
    return {symbol.get_name() for symbol in own_table.get_symbols() if symbol.is_local()}


def _instances(nodes: list[ast.AST], classes: set[str]) -> set[str]:
    return _bound(
        target
        for node in nodes
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call)
        if ast.unparse(node.value.func) in classes
        for target in node.targets
    )
