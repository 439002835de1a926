"""Starts a template process, and takes children from it."""

import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import ardoise_graders
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.child import Child
from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.folders import ParentFolder
from ardoise_graders.sandbox.profiles import PROFILES
from ardoise_graders.sandbox.protocol import PID, READY

# Fork handlers mend threads, of which a template has none, and reseed generators, which must
# repeat. They would take a tenth of each child's time, so none is registered.
_BOOTSTRAP = """\
import os
os.register_at_fork = lambda **handlers: None
import json, sys
settings = json.loads(sys.argv.pop())
settings["standard_path"] = list(sys.path)
sys.path += settings["path"]
from ardoise_graders.sandbox.inside.forkserver import main
main(settings)
"""
# Nothing of ours is passed on. A fixed hash seed makes a regrade repeat; threads are denied.
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}
# Some builds of Python cannot start without it. The template then forgets it.
_INHERITED = ("LD_LIBRARY_PATH",)


class Template:
    """Children are forked ahead of need, and wait in the control socket's own queue."""

    def __init__(
        self, packages: tuple[str, ...], profile: str, *, confined: bool, spares: int
    ) -> None:
        self._receiving = threading.Lock()
        self._cleanup = ExitStack()
        self.folder: Path | None = None
        """It holds its children's folders."""
        if PROFILES[profile].has_folder:
            try:
                self.folder = self._cleanup.enter_context(closing(ParentFolder())).path
            except OSError as error:
                raise SandboxUnavailable(f"The sandbox has no temporary folder: {error}.") from None
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._control.settimeout(limits.START_SECONDS)
        try:
            with theirs:
                self._process = _launch(theirs.fileno(), packages, profile, confined, self.folder)
        except BaseException:
            self._cleanup.close()
            self._control.close()
            raise
        self._spares_to_order = spares

    def await_start(self) -> None:
        """It starts up by itself meanwhile. Returns at once from the second call on."""
        if not self._spares_to_order:
            return
        try:
            self._await_greeting()
        except BaseException:
            self.close()
            raise
        for _ in range(self._spares_to_order):
            self._order(0)
        self._spares_to_order = 0

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def take(self) -> Child:
        try:
            with self._receiving:
                message, descriptors, _, _ = socket.recv_fds(
                    self._control, PID.size, 2, socket.MSG_CMSG_CLOEXEC
                )
        except OSError:
            message, descriptors = b"", []
        if len(descriptors) != 2:
            for descriptor in descriptors:
                os.close(descriptor)
            self.close()
            raise SandboxUnavailable("The sandbox's template process stopped answering.")
        self._order(0)
        channel, pidfd = descriptors
        return Child(PID.unpack(message)[0], pidfd, channel, self.folder)

    def release(self, child: Child) -> None:
        """Until then the child is not reaped, so its pid cannot be another's."""
        child.close()
        self._order(child.pid)

    def close(self) -> None:
        """Its children die with it."""
        self._process.kill()
        self._process.wait()
        self._cleanup.close()
        self._control.close()

    def _order(self, pid: int) -> None:
        """Zero asks for a new child; a pid, that the child be reaped."""
        with suppress(OSError):  # A dead template is found out by the next `take`.
            self._control.send(PID.pack(pid))

    def _await_greeting(self) -> None:
        try:
            greeting = self._control.recv(4096)
        except OSError:
            greeting = b""
        if greeting != READY:
            reason = greeting.decode(errors="replace")
            raise SandboxUnavailable(reason or "The sandbox's template process did not start.")


def _launch(
    control: int, packages: tuple[str, ...], profile: str, confined: bool, folder: Path | None
) -> subprocess.Popen[bytes]:
    settings = {
        "control": control,
        "profile": profile,
        "confined": confined,
        "folder": folder and str(folder),
        "path": [str(Path(ardoise_graders.__file__).parent.parent), *filter(None, sys.path)],
        "preloaded": [],
        "package_paths": [],
    }
    if packages:
        from ardoise_graders.sandbox.packages import resolve  # Slow to import, and seldom needed.

        allowed = resolve(packages)
        settings |= {"preloaded": allowed.preloaded, "package_paths": allowed.paths}
    try:
        return subprocess.Popen(
            [sys.executable, "-S", "-P", "-X", "utf8", "-c", _BOOTSTRAP, json.dumps(settings)],
            env=_ENVIRONMENT
            | {name: os.environ[name] for name in _INHERITED if name in os.environ},
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[control],
            process_group=0,  # Ctrl+C is for us to handle.
        )
    except OSError as error:
        raise SandboxUnavailable(f"The sandbox could not start: {error}.") from None
