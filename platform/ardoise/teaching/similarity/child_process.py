"""Runs an analysis in a process of its own, which gets only the CPU that grading leaves.

In the server, it would hold the interpreter's lock. The child only reads: at its priority, it could
hold the write lock for long.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress

from ardoise.runtime.site import Site
from ardoise.teaching.similarity.findings import Findings, Request

_COMMAND = (sys.executable, "-P", "-m", "ardoise.teaching.similarity.child_main")
_POLL_SECONDS = 0.5
_LOWEST_PRIORITY = 19


class ChildFailed(Exception):
    """Its text is for the log."""


def analyse_in_child(site: Site, request: Request, goes_on: Callable[[], bool]) -> Findings | None:
    """None if `goes_on`, which is asked twice a second, has said no."""
    # Not as an argument, since any user of the machine can read those, and it holds a password.
    url = site.database.engine.url.render_as_string(hide_password=False)
    order = json.dumps([url, site.sandbox.confined, request.model_dump()]).encode() + b"\n"
    with (
        tempfile.TemporaryFile() as output,
        subprocess.Popen(
            _COMMAND,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=output,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            process_group=0,  # Out of reach of Ctrl-C: the server ends it.
        ) as child,
    ):
        try:
            _give_way(child.pid)
            assert child.stdin
            with suppress(BrokenPipeError):
                child.stdin.write(order)
            while not _has_ended(child):
                if not goes_on():
                    return None
        finally:
            child.kill()
        if child.returncode:
            raise ChildFailed(f"its process ended with status {child.returncode}")
        output.seek(0)
        return Findings.model_validate_json(output.read())


def _give_way(pid: int) -> None:
    with suppress(ProcessLookupError):
        os.setpriority(os.PRIO_PROCESS, pid, _LOWEST_PRIORITY)
    # Linux then takes the core from it as soon as anything else wakes.
    with suppress(AttributeError, OSError):
        os.sched_setscheduler(pid, os.SCHED_IDLE, os.sched_param(0))


def _has_ended(child: subprocess.Popen[bytes]) -> bool:
    with suppress(subprocess.TimeoutExpired):
        child.wait(_POLL_SECONDS)
    return child.returncode is not None
