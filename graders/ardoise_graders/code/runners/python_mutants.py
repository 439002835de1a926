"""Small wrong changes to a Python reference. One that passes shows a gap in the cases."""

import ast
import copy
from collections.abc import Iterable, Iterator

from ardoise_graders.base.python_ast import parse_python
from ardoise_graders.code.runners.base import EQUIVALENT, Mutant

_Definition = ast.FunctionDef | ast.ClassDef
_RESEED = "\nimport random as _r, numpy as _n\n_r.seed(1)\n_n.random.seed(1)\n"
_OPERATORS: dict[type[ast.AST], tuple[type[ast.AST], ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div,),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Div,),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
_OPPOSITES |= {"argmin": "argmax", "argmax": "argmin"}


class PythonSolution:
    """An author's file as a student could have written it: no decorator of ours, no mistake."""

    def __init__(self, source: str) -> None:
        self._lines = source.split("\n")
        self._tree = parse_python(source)
        self._mistakes = [node for node in self._tree.body if _decorators(node, "mistake")]
        self._tree.body = [node for node in self._tree.body if node not in self._mistakes]
        self._definitions = {n.name: n for n in self._tree.body if isinstance(n, _Definition)}
        for owner in [n for n in self._tree.body if isinstance(n, ast.ClassDef)]:
            for method in (n for n in owner.body if isinstance(n, ast.FunctionDef)):
                self._definitions.setdefault(f"{owner.name}.{method.name}", method)
        for node in ast.walk(self._tree):
            if isinstance(node, _Definition):
                for decorator in _decorators(node, "reference"):
                    node.decorator_list.remove(decorator)
        self.source = ast.unparse(self._tree)
        self.reseeded = self.source + _RESEED

    def with_mistake(self, name: str, line: int | None) -> str | None:
        """The solution, with the mistake declared at that line in place of the part `name`."""
        owner = name.partition(".")[0]
        for node in self._mistakes:
            if isinstance(node, _Definition) and any(d.lineno == line for d in node.decorator_list):
                if isinstance(node, ast.ClassDef):
                    return self._with_class(owner, node)
                if name in _names_in(node.body):
                    return None  # It calls the reference, which a student does not have.
                return self._with_function(name, node)
        return None

    def _with_class(self, name: str, mistake: ast.ClassDef) -> str:
        ours = _decorators(mistake, "mistake")
        others = [each for each in mistake.decorator_list if each not in ours]
        # After the reference, from which it may inherit.
        wrong = ast.unparse(_with(mistake, name=name, decorator_list=others))
        alias = f"\n{mistake.name} = {name}" if mistake.name in _names_in(mistake.body) else ""
        return f"{self.source}\n\n{wrong}{alias}"

    def _with_function(self, name: str, mistake: ast.FunctionDef) -> str | None:
        if (right := self._definitions.get(name)) is None:
            return None
        owner = self._definitions[name.partition(".")[0]]
        decorators = [] if owner is right else right.decorator_list
        replaced = _with(mistake, name=right.name, decorator_list=decorators)
        if owner is not right:
            replaced = _with(owner, body=[replaced if n is right else n for n in owner.body])
        body = [replaced if node is owner else node for node in self._tree.body]
        return ast.unparse(_with(self._tree, body=body))

    def mutants(self, name: str, graded: set[str]) -> Iterator[Mutant]:
        """Of a part and of its helpers. The other graded parts have their own turn."""
        elsewhere = [self._definitions.get(other) for other in graded - {name}]
        for definition in self._with_helpers(name, graded):
            for statement in definition.body:
                for parent in [] if statement in elsewhere else list(ast.walk(statement)):
                    yield from self._mutants_under(parent)
            yield from self._mutants_under(definition, only="body")

    def _with_helpers(self, name: str, graded: set[str]) -> list[_Definition]:
        names = [name] if name in self._definitions else []
        owners = {each.partition(".")[0] for each in graded}
        for known in names:  # The list grows as it is read.
            for helper in _names_in([self._definitions[known]]):
                if helper in self._definitions and helper not in (*names, *owners):
                    names.append(helper)
        return [self._definitions[known] for known in names]

    def _mutants_under(self, parent: ast.AST, only: str | None = None) -> Iterator[Mutant]:
        if isinstance(parent, ast.keyword) and parent.arg == "strict":
            return  # `zip(strict=…)` changes no valid result.
        for field, value in list(ast.iter_fields(parent)):
            if field in ("annotation", "returns") or only not in (None, field):
                continue
            children = value if isinstance(value, list) else [value]
            for index, child in enumerate(children):
                if not isinstance(child, ast.expr | ast.AugAssign) or self._is_excused(child):
                    continue
                for changed in _changes(child):
                    replaced = [*children[:index], changed, *children[index + 1 :]]
                    setattr(parent, field, replaced if isinstance(value, list) else changed)
                    source = ast.unparse(self._tree)
                    setattr(parent, field, value)
                    yield Mutant(source, child.lineno, ast.unparse(child), ast.unparse(changed))

    def _is_excused(self, node: ast.expr | ast.stmt) -> bool:
        above = self._lines[node.lineno - 2].lstrip()
        return EQUIVALENT in self._lines[node.lineno - 1] or above.startswith(EQUIVALENT)


def _names_in(statements: Iterable[ast.stmt]) -> list[str]:
    return [n.id for each in statements for n in ast.walk(each) if isinstance(n, ast.Name)]


def _decorators(node: ast.stmt, name: str) -> list[ast.expr]:
    return [
        decorator
        for decorator in getattr(node, "decorator_list", [])
        if isinstance(decorator, ast.Call) and ast.unparse(decorator.func).split(".")[-1] == name
    ]


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            for other in _OPERATORS.get(type(op), ()):
                yield _with(node, op=other())
        case ast.Compare(ops=ops):
            for index, comparison in enumerate(ops):
                for other in _OPERATORS.get(type(comparison), ()):
                    yield _with(node, ops=[*ops[:index], other(), *ops[index + 1 :]])
        case ast.UnaryOp(op=ast.Not() | ast.USub(), operand=operand):
            yield operand
        case ast.Constant(value=bool(truth)):
            yield ast.Constant(not truth)
        case ast.Constant(value=int(number) | float(number)):
            yield ast.Constant(number + 1)
            if type(number) is int and number > 0:
                yield ast.Constant(number - 1)
        case ast.Call(func=ast.Name(id="range"), args=[*_, _] as arguments):
            stop = min(1, len(arguments) - 1)
            shorter = ast.BinOp(arguments[stop], ast.Sub(), ast.Constant(1))
            yield _with(node, args=[*arguments[:stop], shorter, *arguments[stop + 1 :]])
        case ast.Call(func=ast.Name(id=name)) if name in _OPPOSITES:
            yield _with(node, func=ast.Name(_OPPOSITES[name]))
        case ast.Attribute(attr=name) if name in _OPPOSITES:
            yield _with(node, attr=_OPPOSITES[name])


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
