"""From C source to a program, with the compiler confined."""

import re
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.errors import AuthorsError, SandboxUnavailable
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.protocol import Ending

SOURCE, CASES, OUTPUT = "solution.c", "ardoise-cases.c", "ardoise-program"
_FLAG = re.compile(
    r"-W(?![alp],)[a-z][a-z0-9+=-]*|-w|-std=[a-z0-9:]+|-ansi|-pedantic(-errors)?|-O[0-3sg]?"
    r"|-g[0-3]?|-lm|-[DU][A-Za-z_]\w*(=[\w.+-]*)?"
    r"|-f(no-)?(builtin|common|signed-char|unsigned-char|wrapv|strict-aliasing)"
    r"|-f(no-)?stack-protector(-all|-strong)?",
    re.ASCII,
)
_HEADERS = ("stdio", "stdlib", "string", "ctype", "stdbool", "math")
_EXHAUSTED = re.compile(
    r"^(?!solution\.c:| )(.*(out of memory|memory exhausted|(time|size) limit exceeded"
    r"|unable to execute command|internal compiler error|frontend command failed)).*",
    re.MULTILINE | re.IGNORECASE,
)
_OUR_FAULT = re.compile("No space left on device|cannot execute|vfork: |posix_spawn")
_SURELY_VALID = "int main(void) { return 0; }"
_LOADED_SEGMENT = 1


@dataclass(frozen=True)
class Build:
    program: bytes | None
    """None if it failed."""
    messages: str
    is_too_costly: bool = False
    """It ran out of time, memory or room."""


def require_safe_flags(flags: Sequence[str]) -> None:
    """The confinement does not rest on this, but verdicts that repeat do."""
    for flag in flags:
        if not _FLAG.fullmatch(flag):
            raise AuthorsError(
                f'"{flag:.60}" is not allowed in `flags`. It takes warnings (-Wall, -Werror), '
                "a standard (-std=c99, -ansi, -pedantic), -O, -D and -U."
            )


def build(
    sandbox: Sandbox,
    source: str,
    flags: Sequence[str],
    files: Mapping[str, bytes],
    statements: Sequence[str] | None = None,
) -> Build:
    """With `statements`, the program reads a number and runs the one at that index."""
    native = sandbox.native()
    given = {**files, SOURCE: source.encode(errors="replace") + b"\n"}
    command = [str(native.toolchain.compiler), *flags, *native.toolchain.flags, "-o", OUTPUT]
    if statements is None:
        command += [SOURCE, "-lm"]
    else:
        given[CASES] = _caller(statements).encode(errors="replace")
        # A `main` that the student wrote to try their functions is left unused.
        command += [CASES, "-lm", "-Wl,--wrap=main"] if statements else [CASES, "-fsyntax-only"]
    with native.compiler(command, given) as launch:
        done = launch.run(b"", limits.C_COMPILE_SECONDS, limits.C_MESSAGE_BYTES)
        messages = done.errors.decode(errors="replace")
        if done.ending is Ending.RETURNED and done.status == 0:
            made = launch.folder / OUTPUT
            return Build(made.read_bytes() if made.exists() else b"", messages)
    if source == _SURELY_VALID and not flags and statements is None:
        raise SandboxUnavailable(f"The C compiler does not work: {messages[:300]}")
    if SOURCE not in messages or _OUR_FAULT.search(messages):
        # A source can make the compiler say anything, so only another build shows who is at fault.
        build(sandbox, _SURELY_VALID, (), {})
    is_too_costly = done.ending is not Ending.RETURNED or bool(_EXHAUSTED.search(messages))
    return Build(None, messages, is_too_costly)


def static_bytes(program: bytes) -> int:
    """What a 64-bit ELF file needs before it starts, global arrays included."""
    try:
        start, size, count = struct.unpack_from("<32xQ14xHH", program)
        segments = [struct.unpack_from("<I36xQ", program, start + n * size) for n in range(count)]
    except struct.error:
        return 0
    return sum(length for kind, length in segments if kind == _LOADED_SEGMENT)


def _caller(statements: Sequence[str]) -> str:
    """Valid C89, and free of warnings under any flags."""
    lines = [*(f"#include <{name}.h>" for name in _HEADERS), f'#include "{SOURCE}"']
    if not statements:
        return "\n".join([*lines, ""])
    for index, text in enumerate(statements):
        lines += [f"static void ardoise_case_{index}(void) {{", text, ";}"]
    lines += ["int __wrap_main(void);", "int __wrap_main(void) {", "int ardoise_case;"]
    lines.append('if (scanf("%d ", &ardoise_case) != 1) return 1;')
    lines += [f"if (ardoise_case == {n}) ardoise_case_{n}();" for n in range(len(statements))]
    return "\n".join([*lines, "return 0;", "}", ""])
