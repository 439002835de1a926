"""Tries, from inside a real child, what a child must not manage, on decoys made for the purpose."""

import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import ardoise_graders
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import NO_ARGUMENTS, PythonFile

_SECONDS = 0.3
_IMPORTS = "import os, socket, threading, time"
_REFUSALS = ("PermissionError", "BlockingIOError", "RuntimeError")


@dataclass(frozen=True)
class Protection:
    claim: str
    holds: bool


@dataclass(frozen=True)
class _Decoys:
    file: Path
    port: int
    pid: int


def probe(sandbox: Sandbox) -> Iterator[Protection]:
    """Raises `SandboxUnavailable` if no child starts."""
    if _attempt(sandbox, "import numpy; numpy.linalg.eigh(numpy.eye(3))")[0] is not Ending.RETURNED:
        raise SandboxUnavailable("Ordinary numpy code does not run in the sandbox.")
    with _decoys() as decoys:
        for claim, code in _forbidden_acts(decoys).items():
            yield Protection(claim, _attempt(sandbox, code)[1] in _REFUSALS)
    for claim, code, ending in (
        ("An endless loop is stopped", "while True: pass", Ending.TIMEOUT),
        ("A sleeper is stopped", "time.sleep(60)", Ending.ASLEEP),
        ("Memory is capped", f"bytes({2 * limits.MEMORY_BYTES})", Ending.MEMORY),
    ):
        yield Protection(claim, _attempt(sandbox, code)[0] is ending)


def _forbidden_acts(decoys: _Decoys) -> dict[str, str]:
    file, folder = str(decoys.file), str(decoys.file.parent)
    address = ("127.0.0.1", decoys.port)
    return {
        "Files cannot be read": f"open({file!r}).read()",
        "Folders cannot be listed": f"os.listdir({folder!r})",
        "Ardoise's own files cannot be read": f"open({ardoise_graders.__file__!r}).read()",
        "Other processes cannot be read": f"open('/proc/{decoys.pid}/environ').read()",
        "Files cannot be written": f"open({file!r}, 'a')",
        "Files cannot be created": f"open({file + '.new'!r}, 'x')",
        "Permissions cannot be changed": f"os.chmod({file!r}, 0o600)",
        "Files cannot be deleted": f"os.remove({file!r})",
        "TCP is closed": f"socket.socket().connect({address})",
        "UDP is closed": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'', {address})",
        "No process can be started": "os.fork() or os._exit(0)",
        "No thread can be started": "threading.Thread().start()",
        "Other processes cannot be signalled": f"os.kill({decoys.pid}, 0)",
        "Other processes cannot be slowed": f"os.setpriority(os.PRIO_PROCESS, {decoys.pid}, 19)",
    }


def _attempt(sandbox: Sandbox, code: str) -> tuple[Ending, str]:
    with sandbox.child() as child:
        file = PythonFile(child, f"{_IMPORTS}\ndef attempt():\n {code}")
        file.compile({})
        if file.load(limits.AUTHORS_SECONDS).ending is not Ending.RETURNED:
            raise SandboxUnavailable("The standard library cannot be imported in the sandbox.")
        report = file.call(("function", "attempt"), [NO_ARGUMENTS], [limits.KIB], _SECONDS)[0]
    return report.ending, report.error_type


@contextmanager
def _decoys() -> Iterator[_Decoys]:
    waiting = [sys.executable, "-I", "-S", "-c", "import sys; sys.stdin.read()"]
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        subprocess.Popen(waiting, stdin=subprocess.PIPE, env={}) as process,
    ):
        udp.bind(tcp.getsockname())
        file = Path(folder) / "decoy"
        file.write_text("decoy")
        yield _Decoys(file, tcp.getsockname()[1], process.pid)
