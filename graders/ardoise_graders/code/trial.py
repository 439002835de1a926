"""Runs a student's file on the cases. Nothing here knows an expected value."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Self

from ardoise_graders.code.function import Case, Function
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.program import Program, Record, SyntaxFault, Usage
from ardoise_graders.sandbox.wire import Ending
from ardoise_graders.values.codec import encode


class DoesNotCompile(Exception):
    def __init__(self, fault: SyntaxFault) -> None:
        super().__init__(fault.text)
        self.fault = fault


class Submitted:
    """A student's file, loaded again in a new child whenever a call has cost it the last one."""

    def __init__(
        self,
        source: str,
        functions: Sequence[Function],
        sandbox: Sandbox,
        packages: tuple[str, ...],
    ) -> None:
        self._source = source
        self._functions = functions
        self._sandbox = sandbox
        self._packages = packages
        self._seconds = max(function.cpu_seconds for function in functions)
        self._used = dict.fromkeys((function.name for function in functions), 0.0)
        self._stack = ExitStack()
        self._program: Program | None = None

    def __enter__(self) -> Self:
        try:
            self.usages, self.loading = self._start()
        except BaseException:
            self._stack.close()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    def call(self, function: Function, cases: Sequence[Case]) -> list[Record]:
        if not cases:
            return []
        if self._program is None:
            _, loading = self._start()
            if self._program is None:
                return [loading]
        before = self._program.child.spent
        allowed = function.cpu_seconds - self._used[function.name]
        records = self._program.call(
            ("function", function.name),
            [case.arguments for case in cases],
            [case.max_result_size for case in cases],
            allowed,
            watch_arguments=function.keeps_arguments,
        )
        if not records[-1].is_fatal:
            spent = self._program.child.spent - before
            self._used[function.name] += spent
            # The child's own timer can be turned off, and does not count sleep.
            if spent > allowed:
                records[-1] = Record(Ending.TIMEOUT)
        return self._kept(records)

    def evaluate(self, snippet: str) -> Record:
        """The value of a snippet's last expression, among the student's own definitions."""
        if self._program is None:
            _, loading = self._start()
            if self._program is None:
                return loading
        call = [encode((snippet,))]
        sizes = [limits.FREE_RESULT_BYTES]
        return self._kept(self._program.call(("evaluate",), call, sizes, self._seconds))[0]

    def _kept(self, records: list[Record]) -> list[Record]:
        if records[-1].is_fatal:
            self._program = None
        return records

    def _start(self) -> tuple[dict[str, Usage], Record]:
        self._stack.close()
        program = Program(
            self._stack.enter_context(self._sandbox.child(self._packages)), self._source
        )
        usages = program.compile({function.name: function.forbid for function in self._functions})
        if isinstance(usages, SyntaxFault):
            raise DoesNotCompile(usages)
        loading = program.load(self._seconds)
        self._program = program if loading.ending is Ending.RETURNED else None
        return usages, loading


@dataclass
class Trial:
    loading: Record
    usages: dict[str, Usage]
    records: dict[str, list[Record]] = field(default_factory=dict)
    """By function, in the order of its cases, as far as they were run."""

    def forbidden_use(self, function: Function) -> tuple[str, int] | None:
        usage = self.usages.get(function.name)
        return usage.forbidden if usage else None


def run_trial(submitted: Submitted, functions: Sequence[Function]) -> Trial:
    """All showable cases come first: once a child has met a secret, it has no way to tell it."""
    trial = Trial(submitted.loading, submitted.usages)
    if trial.loading.ending is not Ending.RETURNED:
        return trial
    allowed = [function for function in functions if not trial.forbidden_use(function)]
    for function in allowed:
        trial.records[function.name] = submitted.call(function, function.showable)
    for function in allowed:
        records = trial.records[function.name]
        if all(record.ending is Ending.RETURNED for record in records):
            records += [_muted(record) for record in submitted.call(function, function.secret)]
    return trial


def _muted(record: Record) -> Record:
    """Prints, exception text and even a line number could each spell out a secret case."""
    if record.ending is Ending.RETURNED and not record.printed:
        return record
    return Record(
        record.ending, record.value, record.changed_arguments, error_type=record.error_type
    )
