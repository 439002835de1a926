"""Records each line that a student's code runs, with its variables, calls and output."""

import dis
import inspect
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from types import FrameType, ModuleType
from typing import Any, NoReturn

import msgpack

from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.inside.loaded_file import FILE_NAME, LoadedFile
from ardoise_graders.sandbox.inside.value_text import is_students, value_text
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.trace_rows import (
    GLOBALS,
    OWN_INPUT,
    Event,
    ScopeRow,
    TraceRow,
    TraceStep,
)
from ardoise_graders.values.terminal import TextRole, pieces

_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
_NO_ERROR = ("", "", None)


class Tracer:
    """`send` ends the child, so that code cannot catch the end of a full trace."""

    def __init__(self, file: LoadedFile, send: Callable[[TraceRow], NoReturn]) -> None:
        self.input_names: Mapping[str, Any] = {}
        """The variables of the typed call or script."""
        self.terminal: Callable[[], list[str]] = list
        """What a program has shown so far."""
        self._file = file
        self._send = send
        self._steps: list[TraceStep] = []
        self._variables: dict[tuple[str, str], int] = {}
        self._globals: Mapping[str, Any] = {}
        self._last_scopes: list[ScopeRow] = []
        self._numbers: dict[int, int] = {}
        self._next_number = count(2)
        self._raising: set[int] = set()
        self._bytes = self._shown = 0
        self._seconds = 0.0
        self._is_loading = self._is_full = False

    def start(self) -> None:
        sys.settrace(self._on_call)

    @contextmanager
    def loading(self) -> Iterator[None]:
        """The steps of a file's top level are kept only if it fails, or never ends."""
        self._is_loading = True
        yield
        self._steps, self._variables, self._bytes, self._seconds = [], {}, 0, 0.0
        self._is_loading = self._is_full = False
        self._file.output.take()
        self.start()

    def note_value(self, line: int, value: object) -> None:
        sys.settrace(None)
        self._add(Event.VALUE, line, True, value_text(value), None)
        self.start()

    def finish(self, ending: Ending, error: tuple[str, str, int | None] = _NO_ERROR) -> NoReturn:
        sys.settrace(None)
        if self._is_full:
            ending, error = Ending.TOO_LARGE, _NO_ERROR
        elif ending in (Ending.RETURNED, Ending.RAISED):
            end = TraceStep(Event.END, 0, False, "", self._last_scopes, 0, self._new_output())
            self._steps.append(end)
        self._send(TraceRow(ending, error, list(self._variables), self._steps))

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        if not _is_shown(frame):
            return None
        if frame.f_code.co_name != GLOBALS:
            self._numbers[id(frame)] = next(self._next_number)
            self._raising.discard(id(frame))
            self._add_at(frame, Event.CALL, _name(frame))
        elif frame.f_code.co_filename == FILE_NAME:
            self._globals = frame.f_globals
        return self._on_event

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "line":
            self._raising.discard(id(frame))
            self._add_at(frame, Event.LINE, "")
        elif event == "exception":
            self._on_exception(frame, argument[1])
        elif frame.f_code.co_name == GLOBALS:
            self._last_scopes = self._scopes([])
        elif id(frame) not in self._raising:
            pauses = _instruction(frame) in ("YIELD_VALUE", "RESUME")
            self._add_at(frame, Event.YIELD if pauses else Event.RETURN, value_text(argument))
        return self._on_event

    def _on_exception(self, frame: FrameType, error: BaseException) -> None:
        if isinstance(error, StopIteration) and _instruction(frame) in ("FOR_ITER", "SEND"):
            return  # How every loop ends.
        self._raising.add(id(frame))
        if not isinstance(error, GeneratorExit | SystemExit):
            kind, text, _ = self._file.describe_error(error, None)
            self._add_at(frame, Event.RAISE, f"{kind}: {text}" if text else kind)

    def _add_at(self, frame: FrameType, event: Event, detail: str) -> None:
        is_in_input = frame.f_code.co_filename == OWN_INPUT
        self._add(event, frame.f_lineno or 0, is_in_input, detail, frame)

    def _add(
        self, event: Event, line: int, is_in_input: bool, detail: str, frame: FrameType | None
    ) -> None:
        began = time.process_time()
        calls = list(_calls(frame))
        scopes = self._scopes(calls[: limits.TRACE_CALLS][::-1])
        hidden = len(calls[limits.TRACE_CALLS :])
        step = TraceStep(event, line, is_in_input, detail, scopes, hidden, self._new_output())
        self._steps.append(step)
        self._bytes += _size(step)
        self._seconds += time.process_time() - began
        self._is_full = (
            len(self._steps) >= limits.TRACE_STEPS
            or self._bytes > limits.TRACE_BYTES
            or self._seconds > limits.TRACE_SECONDS
        )
        if self._is_full:
            sys.settrace(None)
            if not self._is_loading:
                self.finish(Ending.TOO_LARGE)

    def _scopes(self, calls: list[FrameType]) -> list[ScopeRow]:
        outer = [
            ScopeRow(0, GLOBALS, self._indexes(_data_in(self._globals))),
            ScopeRow(1, OWN_INPUT, self._indexes(_data_in(self.input_names))),
        ]
        return [scope for scope in outer if scope.variables] + [
            ScopeRow(self._numbers.get(id(each), 0), _name(each), self._indexes(each.f_locals))
            for each in calls
        ]

    def _indexes(self, names: Mapping[str, Any]) -> list[int]:
        own = [each for each in names.items() if type(each[0]) is str and each[0][:2] != "__"]
        return [self._index(*each) for each in own[-limits.TRACE_VARIABLES :]]

    def _index(self, name: str, value: object) -> int:
        variable = name[:100], value_text(value)
        if variable not in self._variables:
            self._variables[variable] = len(self._variables)
            self._bytes += _size(variable)
        return self._variables[variable]

    def _new_output(self) -> list[tuple[TextRole, str]]:
        new, position = [], 0
        for role, text in pieces(self.terminal()):
            if unseen := text[max(0, self._shown - position) :]:
                new.append((TextRole(role), unseen))
            position += len(text)
        self._shown = position
        if printed := self._file.output.take():
            new.append((TextRole.OUTPUT, printed.decode(errors="replace")))
        return new


def _is_shown(frame: FrameType) -> bool:
    """A comprehension and the body of a class each count as part of one line."""
    code = frame.f_code
    if code.co_filename not in (FILE_NAME, OWN_INPUT) or code.co_name in _COMPREHENSIONS:
        return False
    return code.co_name == GLOBALS or bool(code.co_flags & inspect.CO_OPTIMIZED)


def _calls(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        if _is_shown(frame) and frame.f_code.co_name != GLOBALS:
            yield frame
        frame = frame.f_back


def _name(frame: FrameType) -> str:
    return frame.f_code.co_qualname.replace(".<locals>", "")[:100]


def _instruction(frame: FrameType) -> str:
    return dis.opname[frame.f_code.co_code[frame.f_lasti]]


def _data_in(names: Mapping[str, Any]) -> dict[str, Any]:
    """Imports, functions and classes would crowd out the variables."""
    return {
        name: value
        for name, value in names.items()
        if is_students(type(value)) or not (callable(value) or type(value) is ModuleType)
    }


def _size(row: object) -> int:
    return len(msgpack.packb(row, unicode_errors="replace"))
