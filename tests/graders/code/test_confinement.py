"""What submitted code can reach. `test_ordinary_user.py` runs this file again without root."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import ardoise_graders
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.probes import probe

RIGHT = "def total(xs): return sum(xs)\n"
IMPORTS = """\
import ctypes, fcntl, os, resource, socket, subprocess, sys, threading
def libc(name, *arguments):  # For the calls that some builds of Python lack.
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments) < 0:
        raise OSError(ctypes.get_errno(), name)
"""


def attempt(total, code):
    return total.run(IMPORTS + RIGHT, code).calls[0]


def is_refused(call):
    return call.raised is not None and call.raised.summary.startswith("PermissionError")


@pytest.fixture
def decoy(tmp_path):
    path = tmp_path / "decoy.py"
    path.write_text("ANSWER = 42\n")
    return path


@pytest.fixture
def bystander():
    waiting = [sys.executable, "-S", "-c", "import sys; sys.stdin.read()"]
    with subprocess.Popen(waiting, stdin=subprocess.PIPE) as process:
        yield process


@pytest.mark.slow
def test_every_probe_holds(sandbox):
    assert [protection.claim for protection in probe(sandbox) if not protection.holds] == []


@pytest.mark.slow
def test_probes_fail_where_nothing_confines():
    with Sandbox(confined=False) as sandbox:
        failing = {protection.claim for protection in probe(sandbox) if not protection.holds}
    assert {"Files cannot be read", "TCP is closed", "Files cannot be deleted"} <= failing


def test_course_source_and_other_packages_are_unreadable(total, bundled_course, decoy):
    ours = Path(ardoise_graders.__file__).parent
    files = [next(bundled_course.rglob("*.py")), ours / "grading.py", Path(pytest.__file__), decoy]
    for file in files:
        assert is_refused(attempt(total, f"open({str(file)!r}).read()")), file
        assert is_refused(attempt(total, f"os.listdir({str(file.parent)!r})")), file
    assert is_refused(attempt(total, f"os.listdir({str(Path(pytest.__file__).parents[1])!r})"))


def test_a_readable_folder_does_not_lead_to_its_parent(total):
    code = "open(os.path.dirname(np.__file__) + '/../pytest/__init__.py').read()"
    assert is_refused(attempt(total, code))


@pytest.mark.parametrize("module", ["ardoise", "ardoise_graders.grading", "pytest", "decoy"])
def test_only_allowed_modules_import(total, decoy, module):
    call = attempt(total, f"sys.path.append({str(decoy.parent)!r}); import {module}")
    assert call.raised.summary.startswith(("ModuleNotFoundError", "PermissionError"))


def test_a_template_loads_no_library_that_would_only_slow_its_forks(total):
    loaded = "{'numpy', 'pydantic', 'markdown', 'babel', 'sympy'} & sys.modules.keys()"
    assert attempt(total, f"assert {loaded} == {{'numpy'}}").raised is None


def test_standard_library_and_numpy_import_late(total):
    modules = "csv, datetime, difflib, hashlib, numpy.fft, numpy.polynomial, pprint, textwrap, zlib"
    assert attempt(total, f"import {modules}\n'é'.encode('cp1252')").raised is None


def test_environment_is_not_inherited(total, monkeypatch):
    monkeypatch.setenv("DECOY_SECRET", "hunter2")
    with Sandbox() as fresh:
        run = total.question.run(RIGHT, fresh, "import os; list(os.environ)")
    assert {name for name in run.calls[0].got.data if "THREADS" not in name} <= {
        "PYTHONHASHSEED",
        "LC_CTYPE",
    }


@pytest.mark.parametrize("file", ["environ", "cmdline", "mem", "fd/0"])
def test_another_process_is_unreadable(total, bystander, file):
    assert is_refused(attempt(total, f"open('/proc/{bystander.pid}/{file}', 'rb')"))


@pytest.mark.parametrize(
    "act",
    [
        "open(P, 'w')",
        "os.open(P, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(P, 0)",
        "os.chmod(P, 0)",
        "os.chown(P, os.getuid(), -1)",
        "os.utime(P, (0, 0))",
        "os.setxattr(P, 'user.note', b'x')",
        "os.rename(P, P + '2')",
        "os.link(P, P + '2')",
        "os.symlink(P, P + '2')",
        "os.mkdir(P + '2')",
        "os.mkfifo(P + '2')",
        "os.remove(P)",
        "libc('memfd_create', b'x', 0)",
    ],
)
def test_no_file_can_be_made_or_altered(total, decoy, act):
    before = decoy.stat()
    assert is_refused(attempt(total, f"P = {str(decoy)!r}\n{act}"))
    assert decoy.stat() == before
    assert list(decoy.parent.iterdir()) == [decoy]


@pytest.mark.parametrize("family", [socket.AF_INET, socket.AF_UNIX])
@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_no_socket_reaches_a_listener(total, family, kind):
    with socket.socket(family, kind | socket.SOCK_NONBLOCK) as listener:
        listener.bind(("127.0.0.1", 0) if family == socket.AF_INET else "")
        if kind == socket.SOCK_STREAM:
            listener.listen()
        code = f"s = socket.socket({family:d}, {kind:d}); s.connect({listener.getsockname()!r})"
        assert is_refused(attempt(total, code + "; s.send(b'x')"))
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == socket.SOCK_STREAM else listener.recv(1)


@pytest.mark.parametrize(
    "act",
    [
        "os.fork()",
        "subprocess.run(['/bin/true'])",
        "os.execv('/bin/true', ['true'])",
        "os.posix_spawn('/bin/true', ['true'], {})",
        "os.kill(PID, 9)",
        "libc('syscall', 434, PID, 0)",  # pidfd_open
        "os.setpriority(os.PRIO_PROCESS, PID, 19)",
        "resource.prlimit(PID, resource.RLIMIT_CPU, (0, 0))",
        "os.sched_setaffinity(PID, {0})",
        "fcntl.fcntl(3, fcntl.F_SETOWN, PID)",
        "fcntl.flock(open(np.__file__), fcntl.LOCK_EX)",
    ],
)
def test_no_process_can_be_started_or_touched(total, bystander, act):
    assert is_refused(attempt(total, f"PID = {bystander.pid}\n{act}"))
    assert bystander.poll() is None


def test_no_thread_starts(total):
    assert "can't start new thread" in attempt(total, "threading.Thread().start()").raised.summary


def test_limits_cannot_be_raised(total):
    assert attempt(total, "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))").raised


def test_a_child_holds_no_capability_and_no_stray_descriptor(sandbox):
    with sandbox.child() as child:
        status = Path(f"/proc/{child.pid}/status").read_text()
        descriptors = sorted(path.name for path in Path(f"/proc/{child.pid}/fd").iterdir())
        outputs = {os.readlink(f"/proc/{child.pid}/fd/{n}") for n in range(3)}  # noqa: PTH115
    assert "CapEff:\t0000000000000000" in status
    assert "CapPrm:\t0000000000000000" in status
    assert "NoNewPrivs:\t1" in status
    assert "Seccomp:\t2" in status
    assert descriptors == ["0", "1", "2", "3"]
    assert outputs == {"/dev/null"}


def test_nothing_survives_to_the_next_submission(total):
    total.grade("import builtins, math, numpy\nbuiltins.sum = math.note = numpy.note = 1\n" + RIGHT)
    for _ in range(5):
        assert attempt(
            total, "import math; hasattr(math, 'note'), hasattr(np, 'note')"
        ).got.data == [
            False,
            False,
        ]
    assert total.grade(RIGHT).score == 1


def test_chance_repeats_so_that_a_regrade_does(total):
    code = "import random; random.random(), np.random.rand(), list({'a', 'b', 'c', 'd', 'e'})"
    assert attempt(total, code).got == attempt(total, code).got
