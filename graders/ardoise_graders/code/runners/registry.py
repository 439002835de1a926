"""The runners by name. Versions store these names, so none may change."""

from collections.abc import Callable

from ardoise_graders.code.runners.base import Runner
from ardoise_graders.code.runners.function import FunctionRunner


def _c_function() -> type[Runner]:
    from ardoise_graders.code.runners.c.runners import CFunctionRunner

    return CFunctionRunner


def _c_program() -> type[Runner]:
    from ardoise_graders.code.runners.c.runners import CProgramRunner

    return CProgramRunner


def _program() -> type[Runner]:
    from ardoise_graders.code.runners.program import ProgramRunner

    return ProgramRunner


def _sql() -> type[Runner]:
    from ardoise_graders.code.runners.sql.runner import SqlRunner

    return SqlRunner


def _variables() -> type[Runner]:
    from ardoise_graders.code.runners.variables import VariablesRunner

    return VariablesRunner


RUNNERS: dict[str, Callable[[], type[Runner]]] = {
    "c_function": _c_function,
    "c_program": _c_program,
    "function": lambda: FunctionRunner,
    "program": _program,
    "sql": _sql,
    "variables": _variables,
}


def runner_class(name: str) -> type[Runner]:
    """Imported only when asked for: all the runners together would slow each command's start."""
    return RUNNERS[name]()
