"""Tries, from inside a real child, what a child must not manage, on decoys made for the purpose."""

import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import ardoise_graders
from ardoise_graders.sandbox import limits, profiles
from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import NO_ARGUMENTS, PythonFile, RunReport
from ardoise_graders.sandbox.template import Template
from ardoise_graders.values.codec import decode

_Attempt = Callable[[str], RunReport]
_SECONDS = 0.3
_IMPORTS = "import os, socket, threading, time"
_REFUSALS = ("PermissionError", "BlockingIOError", "RuntimeError")


@dataclass(frozen=True)
class Protection:
    profile: str
    claim: str
    holds: bool


@dataclass(frozen=True)
class Decoys:
    file: Path
    port: int
    pid: int


def probe(sandbox: Sandbox) -> Iterator[Protection]:
    """Tries each profile. Raises `SandboxUnavailable` if no child starts."""
    for name, profile in profiles.PROFILES.items():
        if name == profiles.PARSING:  # It has the rights of the default one.
            continue
        attempt = partial(_attempt, sandbox, name)
        for claim, holds in _probe_any_profile(attempt):
            yield Protection(name, claim, holds)
        if profile.has_folder:
            for claim, holds in _probe_folder(attempt, sandbox.template((), name)):
                yield Protection(name, claim, holds)


def _probe_any_profile(attempt: _Attempt) -> Iterator[tuple[str, bool]]:
    if attempt("import numpy; numpy.linalg.eigh(numpy.eye(3))").ending is not Ending.RETURNED:
        raise SandboxUnavailable("Ordinary numpy code does not run in the sandbox.")
    with made_decoys() as decoys:
        for claim, code in _forbidden_acts(decoys).items():
            yield claim, attempt(code).error_type in _REFUSALS
    for claim, code, ending in (
        ("An endless loop is stopped", "while True: pass", Ending.TIMEOUT),
        ("A sleeper is stopped", "time.sleep(60)", Ending.ASLEEP),
        ("Memory is capped", f"bytes({2 * limits.MEMORY_BYTES})", Ending.MEMORY),
    ):
        yield claim, attempt(code).ending is ending


def _probe_folder(attempt: _Attempt, template: Template) -> Iterator[tuple[str, bool]]:
    written = attempt("open('note', 'w').write('x'); return os.getcwd()")
    if written.ending is not Ending.RETURNED or not template.folder:
        raise SandboxUnavailable("No file can be written in the sandbox's working folder.")
    yield "A child's folder is removed", not Path(decode(written.value)).exists()
    with tempfile.TemporaryDirectory(dir=template.folder) as other:
        (file := Path(other) / "decoy").write_text("decoy")
        for claim, code in {
            "Children's folders cannot be listed": "os.listdir('..')",
            "Another child's files cannot be read": f"open({str(file)!r}).read()",
            "Another child's files cannot be written": f"open({str(file)!r}, 'a')",
            "No link can be made": f"os.symlink({str(file)!r}, 'link')",
        }.items():
            yield claim, attempt(code).error_type in _REFUSALS
    for claim, count, size in (
        ("Bytes written are capped", 3, limits.FOLDER_BYTES // 2),
        ("Files written are capped", limits.FOLDER_ENTRIES + 1, 0),
    ):
        code = f"for n in range({count}): open(str(n), 'wb').truncate({size})"
        yield claim, attempt(code).ending is Ending.FOLDER_FULL


def _forbidden_acts(decoys: Decoys) -> dict[str, str]:
    file, folder = str(decoys.file), str(decoys.file.parent)
    address = ("127.0.0.1", decoys.port)
    return {
        "Files cannot be read": f"open({file!r}).read()",
        "Folders cannot be listed": f"os.listdir({folder!r})",
        "Ardoise's own files cannot be read": f"open({ardoise_graders.__file__!r}).read()",
        "Other processes cannot be read": f"open('/proc/{decoys.pid}/environ').read()",
        "Files cannot be written": f"open({file!r}, 'a')",
        "Files cannot be emptied": f"os.open({file!r}, os.O_RDONLY | os.O_TRUNC)",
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


def _attempt(sandbox: Sandbox, profile: str, code: str) -> RunReport:
    with sandbox.child((), profile) as child:
        file = PythonFile(child, f"{_IMPORTS}\ndef attempt():\n {code}")
        file.compile({})
        if file.load(limits.AUTHORS_SECONDS).ending is not Ending.RETURNED:
            raise SandboxUnavailable("The standard library cannot be imported in the sandbox.")
        return file.call(("function", "attempt"), [NO_ARGUMENTS], [limits.KIB], _SECONDS)[0]


@contextmanager
def made_decoys() -> Iterator[Decoys]:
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
        yield Decoys(file, tcp.getsockname()[1], process.pid)
