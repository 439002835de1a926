"""The runners by name. Versions store these names, so none may change."""

from ardoise_graders.code.runners.base import Runner
from ardoise_graders.code.runners.c.runners import CFunctionRunner, CProgramRunner
from ardoise_graders.code.runners.function import FunctionRunner
from ardoise_graders.code.runners.program import ProgramRunner
from ardoise_graders.code.runners.sql.runner import SqlRunner
from ardoise_graders.code.runners.variables import VariablesRunner

RUNNERS: dict[str, type[Runner]] = {
    "c_function": CFunctionRunner,
    "c_program": CProgramRunner,
    "function": FunctionRunner,
    "program": ProgramRunner,
    "sql": SqlRunner,
    "variables": VariablesRunner,
}
