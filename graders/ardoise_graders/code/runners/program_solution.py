"""An author's program as a student would send it: alone in its file, and called."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from ardoise_graders.base.python_ast import parse_python
from ardoise_graders.code.runners.base import Mutant
from ardoise_graders.code.runners.python_mutants import PythonSolution
from ardoise_graders.sandbox.errors import AuthorsError

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_UNGRADED_CALLS = ("input", "exit", "quit", "sys.exit")
"""Prompts and exit statuses do not count, so no case can catch a change to them."""


class ProgramSolution:
    """`python` is the item's file. The program is its function `name`, or else `file_text`."""

    def __init__(self, python: str, name: str, file_text: str | None = None, file: str = ""):
        self._python = python
        self._statements = parse_python(python).body
        self._functions = [node for node in self._statements if isinstance(node, ast.FunctionDef)]
        self._main = next((node for node in self._functions[::-1] if node.name == name), None)
        self._file = file
        self._text = self._alone(self._main) if file_text is None else file_text
        tidied = ast.unparse(parse_python(self._text))
        self.source = file_text or f"{tidied}\n"
        # A run's random seed comes from the names in the code.
        self.reseeded = f"{self.source}\nwith_other_seeds = True\n"

    @property
    def starter(self) -> str:
        """The function's docstring, as comments."""
        docstring = ast.get_docstring(self._main) if self._main else None
        return "".join(f"# {line}".rstrip() + "\n" for line in (docstring or "").splitlines())

    def runnable(self, mistake_line: int | None) -> str:
        """The reference, or the mistake declared at that line, with the author's line numbers."""
        return self._text if mistake_line is None else self._alone(self._at(mistake_line))

    def with_mistake(self, name: str, line: int | None) -> str | None:
        return ast.unparse(parse_python(self._alone(self._at(line))))

    def mutants(self, name: str, graded: set[str]) -> Iterator[Mutant]:
        return (replace(each, file=self._file) for each in _WholeFile(self._text).all_mutants())

    def _at(self, line: int | None) -> ast.FunctionDef | None:
        return next((node for node in self._functions if _first_line(node) == line), None)

    def _alone(self, function: ast.FunctionDef | None) -> str:
        """Blanks out the declarations, and the helpers that only they use."""
        if function is None:
            raise AuthorsError(
                "Write a program, and each of its mistakes, as a decorated `def` that is not "
                "indented."
            )
        needed = _needed(function, self._statements)
        lines = self._python.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        kept = [""] * len(lines)
        for node in needed:
            first = node.lineno if _is_declared(node) else _first_line(node)
            kept[first - 1 : node.end_lineno] = lines[first - 1 : node.end_lineno]
        return "\n".join([*kept, self._call_of(function)])

    def _call_of(self, function: ast.FunctionDef) -> str:
        return f"{function.name}()\n"


class _WholeFile(PythonSolution):
    def all_mutants(self) -> Iterator[Mutant]:
        nodes = list(ast.walk(self._tree))
        calls = (node for node in nodes if isinstance(node, ast.Call))
        ungraded = (call for call in calls if ast.unparse(call.func) in _UNGRADED_CALLS)
        skipped = {inner for call in ungraded for inner in ast.walk(call)}
        for parent in nodes:
            if parent not in skipped:
                yield from self._mutants_under(parent)


def _needed(function: ast.FunctionDef, statements: list[ast.stmt]) -> list[ast.stmt]:
    waiting = [node for node in statements if node is not function and not _is_ours(node)]
    needed: list[ast.stmt] = []
    mentioned: set[str] = set()
    # What binds no name is there for its effect, as `setup()` is.
    found = [function, *(node for node in waiting if not _bound(node))]
    while found:
        needed += found
        mentioned.update(name for node in found for name in _mentioned(node))
        waiting = [node for node in waiting if node not in found]
        found = [node for node in waiting if _bound(node) & mentioned]
    return needed


def _bound(node: ast.stmt) -> set[str]:
    """The names that it defines, or whose value it fills in."""
    if isinstance(node, _DEFINITIONS):
        return {node.name}
    if isinstance(node, ast.Import | ast.ImportFrom):
        if getattr(node, "module", None) == "__future__":
            return set()
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names} - {"*"}
    inner = list(ast.walk(node))
    owners = [each.value for each in inner if isinstance(each, ast.Attribute | ast.Subscript)]
    names = [each for each in inner if isinstance(each, ast.Name)]
    return {name.id for name in names if isinstance(name.ctx, ast.Store) or name in owners}


def _mentioned(node: ast.stmt) -> set[str]:
    decorators = getattr(node, "decorator_list", []) if _is_declared(node) else []
    roots = [child for child in ast.iter_child_nodes(node) if child not in decorators]
    return {each.id for root in roots for each in ast.walk(root) if isinstance(each, ast.Name)}


def _is_ours(node: ast.stmt) -> bool:
    """An import of Ardoise, a bare declaration, a docstring, or the author's own trial run."""
    match node:
        case ast.ImportFrom(module="ardoise_graders") | ast.Expr(value=ast.Constant()):
            return True
        case ast.If(test=test):
            return "__name__" in ast.unparse(test)
        case ast.Expr(value=ast.Call() as call) | ast.Assign(value=ast.Call() as call):
            return _is_declaration(call)
    return False


def _is_declared(node: ast.stmt) -> bool:
    return any(map(_is_declaration, getattr(node, "decorator_list", [])))


def _is_declaration(node: ast.expr) -> bool:
    called = node.func if isinstance(node, ast.Call) else node
    return ast.unparse(called).split(".")[-1] in ("program", "variables", "mistake")


def _first_line(node: ast.stmt) -> int:
    return int(min(each.lineno for each in (node, *getattr(node, "decorator_list", []))))
