"""The file that a child has compiled, and what running it needs from the worker."""

import types
from collections.abc import Callable
from dataclasses import dataclass

from ardoise_graders.sandbox.inside.output import Output

FILE_NAME = "solution.py"


@dataclass(frozen=True)
class LoadedFile:
    source: str
    code: types.CodeType
    module: types.ModuleType
    output: Output
    describe_error: Callable[[BaseException, object], tuple[str, str, int | None]]
    """Takes the function that was called. Gives the error's class, its text and the file's line."""
