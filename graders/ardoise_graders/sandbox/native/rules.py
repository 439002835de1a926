"""The profiles of the compiler and of a compiled program, as Landlock and seccomp rules."""

import errno
import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import landlockpy
from landlockpy import AccessFS
from seccompy import CmpOp

from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.inside.confinement import IN_FOLDER, system_call_rules
from ardoise_graders.sandbox.native.toolchain import Toolchain
from ardoise_graders.sandbox.profiles import FILES, PROFILES

_NEW_NAMESPACES_OR_PARENT = 0x7E028080
_LOADER = re.compile(r"/\S*/ld-[^/\s]*\.so\S*")


@dataclass(frozen=True)
class NativeProfile:
    name: str
    memory_bytes: int
    """Of addresses, for each process. Zero where the memory in use is watched instead."""
    compiles: bool = False


COMPILER = NativeProfile("compiler", limits.C_COMPILER_MEMORY_BYTES, compiles=True)
PROGRAM = NativeProfile("program", limits.MEMORY_BYTES)
SANITIZED = NativeProfile("sanitizer", 0)

_STARTING = ("arch_prctl", "set_robust_list", "rseq")
_SPAWNING = ("execve", "fork", "vfork", "wait4", "pipe", "pipe2", "sysinfo", "set_tid_address")
_WAITING = ("futex", "nanosleep", "clock_nanosleep", "setitimer", "fsync", "fdatasync")
"""Without them a program cannot wait, so its CPU time is all of its time."""
_CHANCE = (
    *("clock_gettime", "gettimeofday", "getrandom", "getrusage", "times", "getpid", "gettid"),
    *("sched_getaffinity", "getcwd"),
)


@cache
def system_call_filter(profile: NativeProfile) -> bytes:
    denied = {COMPILER: (), SANITIZED: _WAITING, PROGRAM: _WAITING + _CHANCE}[profile]
    allowed = [name for name in PROFILES[FILES].system_calls if name not in denied]
    allowed += [*_STARTING, *(_SPAWNING if profile.compiles else ("execveat",))]
    calls = system_call_rules(replace(PROFILES[FILES], system_calls=tuple(allowed)))
    calls.allow("prlimit64", args={0: 0})
    if profile.compiles:
        calls.allow("clone", args=[(0, CmpOp.MASKED_EQ, 0, _NEW_NAMESPACES_OR_PARENT)])
        calls.errno("clone3", errno.ENOSYS)  # Its flags cannot be checked. libc then uses `clone`.
        # The linker marks its output as executable, and Landlock does not see modes change.
        for name in ("chmod", "fchmod", "fchmodat"):
            with suppress(ValueError):
                calls.errno(name, 0)
    else:
        calls.errno("futex", 0)
        calls.kill("tgkill")  # How `abort` ends a program.
    if profile is SANITIZED:
        calls.allow("getrlimit")
        with suppress(ValueError):  # ARM has no `open`.
            writing = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC
            calls.allow("open", args=[(1, CmpOp.MASKED_EQ, 0, writing)])
    return calls.program


def ruleset(profile: NativeProfile, toolchain: Toolchain, folder: Path) -> landlockpy.Ruleset:
    """Made for each job, so that it follows the system's upgrades."""
    readable = [Path("/etc/ld.so.cache"), *toolchain.libraries()]
    runnable = [*_loaders()]
    if profile.compiles:
        readable += toolchain.header_folders
        runnable += [toolchain.compiler, *toolchain.tools.values(), *toolchain.own_folders]
    rules = landlockpy.Ruleset(
        scoped=landlockpy.Scope.SIGNAL | landlockpy.Scope.ABSTRACT_UNIX_SOCKET
    )
    for paths, rights in ((readable, AccessFS.NONE), (runnable, AccessFS.EXECUTE)):
        for path in paths:
            with suppress(FileNotFoundError):
                rules.allow_path(path, AccessFS.READ_FILE | rights)
    for libraries in toolchain.library_folders if profile.compiles else ():
        if "gcc" in libraries.parent.parts:  # clang lists gcc's versions, to use the newest.
            rules.allow_path(libraries.parent, AccessFS.READ_DIR)
    rules.allow_path(folder, IN_FOLDER)
    rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)
    return rules


@cache
def _loaders() -> set[Path]:
    """The dynamic linker, which starts every program."""
    return set(map(Path, _LOADER.findall(Path("/proc/self/maps").read_text())))
