"""A @mistake in another language than Python: changes to the reference, or a whole source."""

import ast

from ardoise_graders.base.python_ast import parse_python
from ardoise_graders.sandbox.errors import AuthorsError


class WrittenSolution:
    """A reference that is a file in such a language."""

    def __init__(self, python: str, source: str, file: str) -> None:
        self.source = self.reseeded = source
        self._python, self._file = python, file

    def with_mistake(self, name: str, line: int | None) -> str:
        given, source = _returned_at(self._python, line), self.source
        if isinstance(given, str):
            return given
        for right, wrong in given.items():
            if (count := source.count(right)) != 1:
                where = f"is {count} times in {self._file}, and must be there once"
                raise AuthorsError(f"The text {right!r:.80} {where}.", line)
            source = source.replace(right, wrong)
        return source


def _returned_at(python: str, line: int | None) -> str | dict[str, str]:
    for node in parse_python(python).body:
        match node:
            case ast.FunctionDef(decorator_list=[first, *_], body=[*_, ast.Return(value=value)]):
                if first.lineno == line and (given := _literal(value)):
                    return given
    raise AuthorsError(
        "A @mistake of C or SQL returns the changes to make, written out, as in "
        'return {"i < n": "i <= n"}. It may return a whole source instead.',
        line,
    )


def _literal(node: ast.expr | None) -> str | dict[str, str] | None:
    try:
        value = ast.literal_eval(node) if node else None
    except (ValueError, TypeError):
        return None
    if isinstance(value, dict) and all(type(each) is str for each in (*value, *value.values())):
        return value
    return value if isinstance(value, str) else None
