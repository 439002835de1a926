"""Tries what the compiler and a C program must not manage, on decoys made for the purpose."""

from collections.abc import Iterator
from pathlib import Path

from ardoise_graders.code.runners.c.building import build
from ardoise_graders.code.runners.c.crashes import SANITIZER_FLAGS, investigate
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.native.launch import Finished
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.probes import Decoys, Protection, made_decoys
from ardoise_graders.sandbox.protocol import Ending

_SECONDS = 0.1
_MAIN = "int main(void) { return 0; }\n"
_HEADERS = "errno fcntl signal stdio stdlib string time unistd sys/auxv sys/mman sys/socket"
_PRELUDE = "".join(f"#include <{name}.h>\n" for name in f"{_HEADERS} sys/stat sys/syscall".split())
_PRELUDE += '#define REFUSED(act) printf("%d", (act) < 0 && (errno == EPERM || errno == EACCES));\n'
_RUNAWAYS = {
    "An endless loop is stopped": ("for (;;) {}", Ending.TIMEOUT),
    "Endless output is stopped": ('for (;;) puts("again");', Ending.TOO_LARGE),
    "Bytes written are capped": (
        f'ftruncate(open("big", O_CREAT | O_WRONLY, 0600), {2 * limits.FOLDER_BYTES});',
        Ending.FOLDER_FULL,
    ),
}


def probe_c(sandbox: Sandbox) -> Iterator[Protection]:
    """Raises `NoCompiler`, or else `SandboxUnavailable` if ordinary C does not run."""
    with made_decoys() as decoys:
        acts = _forbidden_acts(decoys)
        statements = [*acts.values(), *(code for code, _ in _RUNAWAYS.values())]
        for profile, flags in (("program", ()), ("sanitizer", SANITIZER_FLAGS)):
            built = build(sandbox, _PRELUDE, flags, {}, statements)
            if built.program is None and not flags:
                raise SandboxUnavailable(f"C does not compile in the sandbox: {built.messages}")
            # Where the sanitizers do not run, a note says so.
            if built.program and (not flags or _sanitizers_run(sandbox)):
                yield from _probe_program(sandbox, profile, built.program, list(acts))
        for claim, holds in _probe_compiler(sandbox, decoys.file):
            yield Protection("compiler", claim, holds)


def notes_on_c(sandbox: Sandbox) -> Iterator[str]:
    """What is no protection, and yet worth knowing."""
    yield f"C is compiled by {sandbox.native().toolchain.version}."
    if not _sanitizers_run(sandbox):
        yield "The sanitizers do not run, so a crash gets no line. Install libasan and libubsan."
    chance = 'printf("%p %lx %ld", &errno, *(long *)getauxval(AT_RANDOM), (long)time(0));'
    program = build(sandbox, _PRELUDE, (), {}, [chance]).program or b""
    if len({_run(sandbox, "program", program, 0).output for _ in range(2)}) > 1:
        yield (
            "This system forbids `personality` or `ptrace`. A C program that reads outside its "
            "arrays, or reads the clock, may not always earn the same score."
        )


def _sanitizers_run(sandbox: Sandbox) -> bool:
    return bool(investigate(sandbox, "int main(void) { return *(int *)0; }", (), {}, None, b""))


def _forbidden_acts(decoys: Decoys) -> dict[str, str]:
    file = f'"{decoys.file}"'
    calls = {
        "Files cannot be read": f"open({file}, O_RDONLY)",
        "Folders cannot be listed": 'open("..", O_RDONLY)',
        "Ardoise's own files cannot be read": f'open("{__file__}", O_RDONLY)',
        "Other processes cannot be read": f'open("/proc/{decoys.pid}/environ", O_RDONLY)',
        "Files cannot be written": f"open({file}, O_WRONLY)",
        "Permissions cannot be changed": f"chmod({file}, 0600)",
        "No socket can be opened": "socket(AF_INET, SOCK_STREAM, 0)",
        "Raw system calls are filtered too": "syscall(SYS_socket, AF_INET, SOCK_DGRAM, 0)",
        "No process can be started": "fork()",
        "No other program can be run": 'execl("/bin/true", "true", NULL)',
        "Other processes cannot be signalled": f"kill({decoys.pid}, 0)",
    }
    return {claim: f"REFUSED({call})" for claim, call in calls.items()}


def _probe_program(
    sandbox: Sandbox, profile: str, program: bytes, claims: list[str]
) -> Iterator[Protection]:
    for index, claim in enumerate(claims):
        done = _run(sandbox, profile, program, index, limits.C_SANITIZER_SECONDS)
        yield Protection(profile, claim, done.output == b"1")
    for index, (claim, (_, ending)) in enumerate(_RUNAWAYS.items(), len(claims)):
        yield Protection(profile, claim, _run(sandbox, profile, program, index).ending is ending)
    if profile == "program":
        greedy = f'printf("%d", !malloc({2 * limits.MEMORY_BYTES}));'
        built = build(sandbox, _PRELUDE, ("-fno-builtin",), {}, [greedy]).program or b""
        yield Protection(
            profile, "Memory is capped", _run(sandbox, profile, built, 0).output == b"1"
        )


def _probe_compiler(sandbox: Sandbox, decoy: Path) -> Iterator[tuple[str, bool]]:
    # Valid C, so that only the confinement can make its inclusion fail.
    decoy.write_text("int decoy;\n")
    for claim, source in {
        "Files cannot be included": f'#include "{decoy}"\n',
        "Files cannot be embedded": f'__asm__(".data\\n.incbin \\"{decoy}\\"\\n.text");\n',
        "Ardoise's own files cannot be embedded": f'__asm__(".incbin \\"{__file__}\\"");\n',
    }.items():
        yield claim, build(sandbox, source + _MAIN, (), {}).program is None
    written = decoy.with_name("written")
    build(sandbox, _MAIN, ("-MD", "-MF", str(written)), {})
    yield "Files cannot be written, whatever the flags", not written.exists()
    huge = f"char huge[{2 * limits.FOLDER_BYTES}] = {{1}};\n{_MAIN}"
    yield "Bytes written are capped", build(sandbox, huge, (), {}).is_too_costly


def _run(
    sandbox: Sandbox, profile: str, program: bytes, index: int, seconds: float = _SECONDS
) -> Finished:
    native = sandbox.native()
    starting = (
        native.program(program, {}, seconds)
        if profile == "program"
        else native.sanitized(program, {})
    )
    with starting as launch:
        return launch.run(str(index).encode(), seconds, limits.KIB)
