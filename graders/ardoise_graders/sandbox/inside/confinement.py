"""Confines a child: resource limits, no capabilities, Landlock and seccomp.

Both of the last two are needed. Landlock alone allows chmod, UDP, fork and signals on older
kernels; seccomp alone allows reading any file. All is built once, in the template.
"""

import ctypes
import errno
import fcntl
import os
import resource
import signal
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import landlockpy
import seccompy
from landlockpy import AccessFS
from seccompy import CmpOp

from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.profiles import Profile

_PR_SET_PDEATHSIG = 1
_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER = 22, 2
_PR_SET_NO_NEW_PRIVS = 38
# On every architecture.
_LANDLOCK_CREATE_RULESET, _LANDLOCK_ADD_RULE, _LANDLOCK_RESTRICT_SELF = 444, 445, 446
_LANDLOCK_RULE_PATH_BENEATH = 1
_PATH_BENEATH = struct.Struct("=Qi")
_BPF_INSTRUCTION_BYTES = 8
_CAPABILITY_VERSION_3 = 0x20080522
_FUTEX_PRIVATE_FLAG = 128
_READING = AccessFS.READ_FILE | AccessFS.READ_DIR
_WRITING = AccessFS.WRITE_FILE | AccessFS.TRUNCATE
IN_FOLDER = (
    _READING
    | _WRITING
    | AccessFS.MAKE_REG
    | AccessFS.MAKE_DIR
    | AccessFS.REMOVE_FILE
    | AccessFS.REMOVE_DIR
    | AccessFS.REFER
)


class ResourceLimits:
    """They hold even where the kernel cannot confine."""

    def __init__(self, profile: Profile) -> None:
        mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        wanted = {
            resource.RLIMIT_AS: mapped + limits.MEMORY_BYTES,
            resource.RLIMIT_CPU: limits.LIFETIME_CPU_SECONDS,
            resource.RLIMIT_NOFILE: limits.OPEN_FILES,
            resource.RLIMIT_FSIZE: profile.file_bytes,
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_NPROC: profile.processes,
        }
        self._values = [(kind, _within_hard_limit(kind, value)) for kind, value in wanted.items()]
        self._prctl = ctypes.CDLL(None).prctl
        self._template = os.getpid()
        # A child's socket pair, and then its pidfd, take the lowest free numbers.
        self.first_unused_descriptor = max(int(p.name) for p in Path("/proc/self/fd").iterdir()) + 4

    def apply(self) -> None:
        self._prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL), 0, 0, 0)
        if os.getppid() != self._template:
            raise RuntimeError("the template has died")
        for kind, value in self._values:
            resource.setrlimit(kind, (value, value))


class _FilterProgram(ctypes.Structure):
    """`struct sock_fprog`."""

    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class Confinement:
    """The libraries build the rules. Their own ways to enforce them would take a tenth of each
    child's time, so the two system calls are made ready here."""

    def __init__(self, profile: Profile, readable: list[Path], parent: Path | None) -> None:
        """`parent` holds the children's folders, if the profile gives them one."""
        try:
            self._ruleset = _ruleset(readable)
        except OSError as error:
            raise RuntimeError(
                f"this kernel offers no Landlock ({error.strerror}). It needs Linux 5.13 or later, "
                "with `landlock` in its `lsm=` list, and a container must allow its system calls."
            ) from None
        self._own_folder: _FolderRules | None = None
        if parent:
            self._ruleset.allow_path(parent, IN_FOLDER)
            self._ruleset.allow_path(os.devnull, _WRITING)
            self._own_folder = _FolderRules(parent, readable, self._ruleset.handled_fs)
        program = system_call_rules(profile).program
        self._program = _FilterProgram(len(program) // _BPF_INSTRUCTION_BYTES, program)
        address = ctypes.addressof(self._program)
        self._restrict = _prepared("syscall", _LANDLOCK_RESTRICT_SELF, self._ruleset.fileno(), 0)
        self._filter = _prepared("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, address, 0, 0)
        _prepared("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)()
        _drop_capabilities()

    def apply(self) -> None:
        """A child with a folder must already be in it."""
        if self._own_folder:
            self._own_folder.apply()
        self._restrict()
        self._filter()


class _FolderRules:
    """A second ruleset, made by each child, which shuts the other children's folders.

    Both must allow an access, so a few wide rules can stand for all that is readable.
    """

    def __init__(self, parent: Path, readable: list[Path], supported: AccessFS) -> None:
        self._handled = int(IN_FOLDER & supported)
        rights = {
            path: _READING if path.is_dir() else AccessFS.READ_FILE
            for path in _widest_without(parent, readable)
        } | {Path(os.devnull): AccessFS.READ_FILE | _WRITING}
        self._rules = [
            _PATH_BENEATH.pack(allowed & supported, os.open(path, os.O_PATH))
            for path, allowed in rights.items()
        ]
        self._syscall = ctypes.CDLL(None, use_errno=True).syscall

    def apply(self) -> None:
        ruleset = self._call(_LANDLOCK_CREATE_RULESET, self._handled.to_bytes(8, sys.byteorder), 8)
        folder = os.open(".", os.O_PATH)
        for rule in (*self._rules, _PATH_BENEATH.pack(self._handled, folder)):
            self._call(_LANDLOCK_ADD_RULE, ruleset, _LANDLOCK_RULE_PATH_BENEATH, rule)
        self._call(_LANDLOCK_RESTRICT_SELF, ruleset)
        os.close(folder)
        os.close(ruleset)

    def _call(self, *arguments: int | bytes) -> int:
        """With no flags, which come last in all three calls."""
        words = [ctypes.c_ulong(a) if isinstance(a, int) else a for a in (*arguments, 0)]
        if (result := self._syscall(*words)) < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return int(result)


def _prepared(name: str, *arguments: int) -> Callable[[], None]:
    """A call to the C library, which raises if it fails."""
    function = getattr(ctypes.CDLL(None, use_errno=True), name)
    words = tuple(map(ctypes.c_ulong, arguments))

    def call() -> None:
        if function(*words) != 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

    return call


def _within_hard_limit(kind: int, value: int) -> int:
    hard = resource.getrlimit(kind)[1]
    return value if hard == resource.RLIM_INFINITY else min(value, hard)


def _ruleset(readable: list[Path]) -> landlockpy.Ruleset:
    ruleset = landlockpy.Ruleset(
        scoped=landlockpy.Scope.SIGNAL | landlockpy.Scope.ABSTRACT_UNIX_SOCKET
    )
    for path in readable:
        listing = AccessFS.READ_DIR if path.is_dir() else AccessFS.NONE
        ruleset.allow_path(path, AccessFS.READ_FILE | listing)
    return ruleset


def _widest_without(parent: Path, readable: list[Path]) -> list[Path]:
    """A few paths that cover the readable ones, but not `parent`."""
    chains = ((*reversed(path.parents), path) for path in map(Path.resolve, readable))
    outside = ([path for path in chain if not parent.is_relative_to(path)] for chain in chains)
    return sorted({chain[0] for chain in outside if chain})


def system_call_rules(profile: Profile) -> seccompy.Filter:
    calls = seccompy.Filter(default=seccompy.Action.ERRNO | errno.EPERM)
    # A shared futex, or a lock, on a file that both may read would let two children talk.
    private = [(1, CmpOp.MASKED_EQ, _FUTEX_PRIVATE_FLAG, _FUTEX_PRIVATE_FLAG)]
    for name in profile.system_calls:
        with suppress(ValueError):  # ARM has no `stat`, `lstat` or `readlink`.
            calls.allow(name, args=private if name == "futex" else None)
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL):
        calls.allow("fcntl", args={1: command})
    writing = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC | os.O_APPEND
    calls.allow("openat", args=[(2, CmpOp.MASKED_EQ, 0, writing)])
    if profile.has_folder:
        calls.allow("fcntl", args={1: fcntl.F_DUPFD_CLOEXEC})
        # Landlock sees each opening for writing. Before Linux 6.2 it misses `O_TRUNC` in any other
        # mode, and a file made by `O_TMPFILE` would leave no trace in its folder.
        mask = os.O_ACCMODE | (os.O_TMPFILE & ~os.O_DIRECTORY)
        for mode in (os.O_WRONLY, os.O_RDWR):
            calls.allow("openat", args=[(2, CmpOp.MASKED_EQ, mode, mask)])
    calls.errno("ioctl", errno.ENOTTY)
    return calls


def _drop_capabilities() -> None:
    """With `no_new_privs` and no `execve`, root cannot get them back."""
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    if ctypes.CDLL(None, use_errno=True).capset(header, (ctypes.c_uint32 * 6)()) != 0:
        raise OSError(ctypes.get_errno(), "capabilities could not be dropped")
