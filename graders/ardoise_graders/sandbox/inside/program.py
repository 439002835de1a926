"""Runs a file whole, as `__main__`, several times in one child.

A child cannot fork, so what a run changed is undone instead. That only spares honest code a
surprise: nothing that a program keeps from one case can earn it a point on another.
"""

import atexit
import builtins
import decimal
import os
import random
import sys
import types
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.inside.standard_streams import Streams

_import = builtins.__import__
_RESETS: dict[str, Callable[[int], None]] = {
    "random": random.seed,
    "numpy": np.random.seed,
    "decimal": lambda seed: decimal.setcontext(decimal.Context()),
}
"""For state that is not in a module's names. Each is called at a run's first import of it."""


class Program:
    """Called with the text of an input and the most that may be printed."""

    def __init__(self, code: types.CodeType) -> None:
        self._code = code
        self._streams = _streams()
        self._saved = {builtins: dict(vars(builtins))}
        """The names in each module that the program has imported, as it found them."""
        self._can_import_files = os.getcwd() in sys.path  # noqa: PTH109 (faster in a new child)
        self._recursion_limit = sys.getrecursionlimit()
        # The same for the same code, so that a regrade repeats.
        self._seed = zlib.crc32(repr(code.co_names).encode())
        atexit._clear()

    def __call__(self, text: str, max_bytes: int) -> list[str]:
        main = types.ModuleType("__main__")
        main.__file__ = self._code.co_filename
        try:
            self._start(main, text, max_bytes)
            self._run(main)
            return self._streams.recorded()
        except ValueError as error:
            # `readline` gives "" where `input` raises, and `int("")` fails next.
            if self._streams.found_no_input and str(error).endswith(("''", "got 0)")):
                raise EOFError("no line is left to read").with_traceback(
                    error.__traceback__
                ) from None
            raise
        finally:
            self._restore()

    def so_far(self) -> list[str]:
        """What a run that failed had shown."""
        return self._streams.recorded(limits.PRINTED_BYTES)

    def _start(self, main: types.ModuleType, text: str, max_bytes: int) -> None:
        for file in Path().glob("*.py") if self._can_import_files else ():
            sys.modules.pop(file.stem, None)  # One of the item's files, to be imported anew.
        sys.modules["__main__"] = main
        sys.argv = [self._code.co_filename]
        self._reset: set[str] = set()
        self._streams.start(text, max_bytes)
        vars(builtins)["__import__"] = self._watched_import
        vars(os)["_exit"] = _exit

    def _run(self, main: types.ModuleType) -> None:
        try:
            exec(self._code, vars(main))
        except SystemExit as ending:
            if isinstance(ending.code, str):
                sys.stderr.write(f"{ending.code}\n")
        atexit._run_exitfuncs()
        with suppress(AttributeError, ValueError):  # Replaced, or closed.
            sys.stdout.flush()
        # As Python does when it ends: files left open are written out.
        vars(main).clear()

    def _restore(self) -> None:
        for module, saved in self._saved.items():
            names = module.__dict__
            names.update(saved)
            if len(names) != len(saved):
                for added in names.keys() - saved.keys():
                    if not isinstance(names[added], types.ModuleType):
                        del names[added]
        sys.settrace(None)
        sys.setrecursionlimit(self._recursion_limit)
        atexit._clear()

    def _watched_import(self, name: str, globals: Any = None, *more: Any, **options: Any) -> Any:
        module = _import(name, globals, *more, **options)
        if globals and globals.get("__name__") == "__main__":
            if module not in self._saved:
                self._saved[module] = dict(vars(module))
            package = name.partition(".")[0]
            if package in _RESETS and package not in self._reset:
                self._reset.add(package)
                _RESETS[package](self._seed)
        return module


@cache
def _streams() -> Streams:
    return Streams(_unstoppable)


def _unstoppable(error: BaseException) -> BaseException:
    """Raised again at the program's next line, should a bare `except` catch it."""

    def raise_again(frame: types.FrameType, event: str, argument: object) -> Any:
        if event == "line":
            raise error
        return raise_again

    caller: types.FrameType | None = sys._getframe()
    while caller:
        if caller.f_globals.get("__name__") == "__main__" and caller.f_code.co_filename[0] != "<":
            caller.f_trace = raise_again
        caller = caller.f_back
    sys.settrace(lambda *event: None)
    return error


def _exit(status: int) -> NoReturn:
    raise SystemExit(status)
