"""Finds why and where a program crashed, by running it again under the compiler's sanitizers."""

import re
import signal
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ardoise_graders.base.messages import N_, Message, say
from ardoise_graders.code.runners.c.building import OUTPUT, SOURCE, build
from ardoise_graders.code.runners.c.compiler_errors import (
    MISSING_AMPERSAND,
    line_of_missing_ampersand,
)
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.pool import Sandbox

SANITIZER_FLAGS = (
    *("-O0", "-gdwarf-4", "-fno-pie", "-no-pie", "-fno-omit-frame-pointer", "-Wformat"),
    *("-fsanitize=address,bounds,null,integer-divide-by-zero", "-fno-sanitize-recover=all"),
)
_REPORT = re.compile(rf"{SOURCE}:(\d+):\d+: runtime error: .*|ERROR: AddressSanitizer.*")
_FRAME = re.compile(r"^ +#\d+ (0x[0-9a-f]+)", re.MULTILINE)
_FRAMES = 12
_CAUSES = {
    "division by zero|FPE": "division_by_zero",
    "null pointer|address points to the zero page": "null_pointer",
    "use-after-free": "freed_pointer",
    "double-free": "double_free",
    "attempting free": "bad_free",
    "use-after-(return|scope)": "dead_variable",
    "stack-overflow": "stack_overflow",
    "out of bounds|buffer-(over|under)flow": "out_of_bounds",
    "SEGV": "bad_address",
}


class Crash(NamedTuple):
    cause: str
    line: int | None = None


def by_signal(number: int, errors: bytes) -> Crash:
    """All that is known without the sanitizers."""
    if number == signal.SIGFPE:
        return Crash("division_by_zero")
    if failed := re.search(rf"{SOURCE}:(\d{{1,6}}): .{{0,200}}Assertion".encode(), errors):
        return Crash("assertion", int(failed[1]))
    return Crash("bad_address" if number in (signal.SIGSEGV, signal.SIGBUS) else "aborted")


def investigate(
    sandbox: Sandbox,
    source: str,
    flags: Sequence[str],
    files: Mapping[str, bytes],
    statements: Sequence[str] | None,
    typed: bytes,
) -> Crash | None:
    """Never for a secret case. None if the sanitizers are not installed, or find nothing."""
    kept = [flag for flag in flags if not flag.startswith(("-W", "-w", "-pedantic"))]
    built = build(sandbox, source, [*kept, *SANITIZER_FLAGS], files, statements)
    crash = _sanitized(sandbox, built.program, files, typed) if built.program else None
    line = line_of_missing_ampersand(built.messages, source)
    if line and (crash is None or crash.cause in ("bad_address", "null_pointer")):
        return Crash("missing_ampersand", line)
    return crash


def _sanitized(
    sandbox: Sandbox, program: bytes, files: Mapping[str, bytes], typed: bytes
) -> Crash | None:
    with sandbox.native().sanitized(program, files) as launch:
        done = launch.run(typed, limits.C_SANITIZER_SECONDS, limits.PROGRAM_OUTPUT_BYTES)
    errors = done.errors.decode(errors="replace")
    if not (found := _REPORT.search(errors)):
        return None
    report = errors[found.start() :].partition("\n\n")[0]
    cause = next((name for sign, name in _CAUSES.items() if re.search(sign, report)), None)
    if cause is None:
        return None
    if found[1]:
        return Crash(cause, int(found[1][:9]))
    lines = _own_lines(sandbox, program, _FRAME.findall(report)[:_FRAMES])
    if cause == "stack_overflow" and len(lines) > _FRAMES // 2:
        # Where the stack ran out is chance. The call that repeats is the cause.
        return Crash("endless_recursion", max(lines, key=lines.count))
    return Crash(cause, lines[0] if lines else None)


def _own_lines(sandbox: Sandbox, program: bytes, addresses: Sequence[str]) -> list[int]:
    native = sandbox.native()
    if not addresses or not (tool := native.toolchain.tools.get("addr2line")):
        return []
    with native.compiler([str(tool), "-s", "-e", OUTPUT, *addresses], {OUTPUT: program}) as launch:
        done = launch.run(b"", limits.C_COMPILE_SECONDS, limits.C_MESSAGE_BYTES)
    found = re.findall(rf"^{SOURCE}:(\d+)", done.output.decode(errors="replace"), re.MULTILINE)
    return list(map(int, found))


_MESSAGES = {
    "missing_ampersand": MISSING_AMPERSAND,
    "division_by_zero": N_("The code divides by zero."),
    "out_of_bounds": N_(
        "An index is out of bounds. Valid ones run from 0 to the size minus 1, and a "
        "string needs one more place for its `\\0`."
    ),
    "null_pointer": N_("A null pointer is used. Compare it with `NULL` before following it."),
    "freed_pointer": N_("Memory is used after `free` has given it back."),
    "double_free": N_("The same memory is freed twice."),
    "bad_free": N_("`free` is given an address that did not come from `malloc`."),
    "dead_variable": N_("A pointer leads to a local variable that no longer exists."),
    "endless_recursion": N_(
        "The recursion goes too deep. Check that it always reaches its base case."
    ),
    "stack_overflow": N_("The local variables are too large. Get a large array from `malloc`."),
    "assertion": N_("An `assert` does not hold."),
    "bad_address": N_(
        "The program uses memory that is not its own. Look for a pointer that was given "
        "no value, or for an index out of bounds."
    ),
}


def explain_crash(cause: str) -> Message:
    return say(_MESSAGES[cause]) if cause in _MESSAGES else say("The program crashes.")
