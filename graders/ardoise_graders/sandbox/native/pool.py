"""The source of confined compilers and compiled programs."""

import ctypes
import fcntl
import math
import os
import socket
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path

from ardoise_graders.sandbox import folders, limits
from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.native import rules
from ardoise_graders.sandbox.native.launch import NativeProcess, NativeStreams
from ardoise_graders.sandbox.native.toolchain import ask, find_toolchain
from ardoise_graders.sandbox.slots import Slot, Slots, cores, long_jobs_that_fit

_Files = Mapping[str, bytes]
_NONE = -1
# conda's Python has neither `os.memfd_create` nor these numbers.
_libc = ctypes.PyDLL(None, use_errno=True)
_CLOSE_ON_EXEC_AND_ALLOW_SEALS, _ADD_SEALS, _NO_MORE_CHANGES = 3, 1033, 15
_PROGRAM_ENVIRONMENT = {
    # `malloc` fills a block with zeros, and `free` with ones. The cache would skip that.
    "GLIBC_TUNABLES": "glibc.malloc.perturb=255:glibc.malloc.tcache_count=0",
    "ASAN_OPTIONS": "detect_leaks=0:symbolize=0:handle_abort=1:allocator_may_return_null=1:"
    "detect_stack_use_after_return=1:print_legend=0:quarantine_size_mb=16",
    "UBSAN_OPTIONS": "symbolize=0",
}


class NativeSandbox:
    """Thread-safe. It has its own slots and a lower priority, so Python never waits for C."""

    def __init__(self, *, confined: bool, shared_by: int = 1) -> None:
        self.toolchain = find_toolchain()
        self._confined = confined
        self._slots = Slots(
            short=max(1, cores() // shared_by), long=max(1, long_jobs_that_fit() // 4 // shared_by)
        )
        with ExitStack() as stack:
            self._parent = folders.ParentFolder()
            self._renewing = threading.Lock()
            stack.callback(lambda: self._parent.close())
            built = self.parent / "launcher"
            source = Path(__file__).with_name("launcher.c")
            ask(self.toolchain.compiler, "-w", "-o", str(built), str(source))
            # Programs run from memory, so the temporary folder may forbid executing.
            self._launcher = _in_memory(stack, built.read_bytes(), is_final=True)
            built.unlink()
            self._cleanup = stack.pop_all()

    @property
    def parent(self) -> Path:
        """It holds each job's folder. Systems remove what has long been idle in `/tmp`."""
        with self._renewing:
            if not self._parent.path.exists():
                gone, self._parent = self._parent, folders.ParentFolder()
                gone.close()
            return self._parent.path

    def close(self) -> None:
        self._cleanup.close()

    def compiler(
        self, command: Sequence[str], files: _Files
    ) -> AbstractContextManager[NativeProcess]:
        return self._launch(rules.COMPILER, command, files, limits.C_COMPILE_SECONDS)

    def program(
        self, built: bytes, files: _Files, seconds: float
    ) -> AbstractContextManager[NativeProcess]:
        return self._launch(rules.PROGRAM, built, files, seconds)

    def sanitized(self, built: bytes, files: _Files) -> AbstractContextManager[NativeProcess]:
        return self._launch(rules.SANITIZED, built, files, limits.C_SANITIZER_SECONDS)

    @contextmanager
    def _launch(
        self,
        profile: rules.NativeProfile,
        command: Sequence[str] | bytes,
        files: _Files,
        seconds: float,
    ) -> Iterator[NativeProcess]:
        """Waits for a slot. `command` is a tool with its arguments, or a compiled program.

        `seconds` is the most that a run will be given.
        """
        with ExitStack() as stack:
            slot = Slot(self._slots)
            stack.callback(slot.release)
            try:
                folder = Path(tempfile.mkdtemp(dir=self.parent))
                stack.callback(folders.remove, folder)
                streams = NativeStreams(*(_in_memory(stack, b"") for _ in range(3)))
                control = self._start(stack, profile, command, folder, streams, seconds)
            except OSError as error:
                raise SandboxUnavailable(f"The sandbox cannot run C: {error}.") from None
            yield NativeProcess(control, streams, folder, files, slot)

    def _start(
        self,
        stack: ExitStack,
        profile: rules.NativeProfile,
        command: Sequence[str] | bytes,
        folder: Path,
        streams: NativeStreams,
        seconds: float,
    ) -> socket.socket:
        ruleset = calls = program = _NONE
        with ExitStack() as passed:
            if self._confined:
                made = rules.ruleset(profile, self.toolchain, folder)
                ruleset = passed.enter_context(closing(made)).fileno()
                calls = _in_memory(passed, rules.system_call_filter(profile))
            environment = {"PATH": self.toolchain.search_path, "TMPDIR": ".", "LC_ALL": "C"}
            if isinstance(command, bytes):
                program = _in_memory(passed, command, is_final=True)
                command, environment = ["program"], _PROGRAM_ENVIRONMENT
            ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
            stack.enter_context(ours)
            control = passed.enter_context(theirs).fileno()
            descriptors = [control, ruleset, calls, program, self._launcher]
            amounts = [math.ceil(seconds) + 1, profile.memory_bytes, limits.FOLDER_BYTES]
            process = subprocess.Popen(
                ["launcher", *map(str, [*descriptors, *amounts, limits.C_NICENESS]), *command],
                executable=f"/proc/self/fd/{self._launcher}",
                stdin=streams.input,
                stdout=streams.output,
                stderr=streams.errors,
                pass_fds=[each for each in descriptors if each != _NONE],
                cwd=folder,
                env=environment,
                process_group=0,  # Ctrl+C is for us to handle.
            )
        # On the socket's end, the launcher kills what it started, and exits.
        stack.callback(process.wait)
        stack.callback(ours.close)
        return ours


def _in_memory(stack: ExitStack, content: bytes, *, is_final: bool = False) -> int:
    descriptor = int(_libc.memfd_create(b"ardoise", _CLOSE_ON_EXEC_AND_ALLOW_SEALS))
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    stack.callback(os.close, descriptor)
    os.pwrite(descriptor, content, 0)
    if is_final:
        fcntl.fcntl(descriptor, _ADD_SEALS, _NO_MORE_CHANGES)
    return descriptor
