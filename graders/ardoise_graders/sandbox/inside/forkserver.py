"""The template: it warms up once, then only forks. It never sees a job."""

import _socket
import gc
import os
import random
import signal
import socket
import struct
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from ardoise_graders.sandbox import folders
from ardoise_graders.sandbox.inside import interpreter
from ardoise_graders.sandbox.inside.confinement import Confinement, ResourceLimits
from ardoise_graders.sandbox.inside.readable_paths import readable_paths
from ardoise_graders.sandbox.inside.worker import CHANNEL, Worker
from ardoise_graders.sandbox.inside.working_folder import OwnFolder
from ardoise_graders.sandbox.pidfd import open_process
from ardoise_graders.sandbox.profiles import PROFILES
from ardoise_graders.sandbox.protocol import PID, READY

_AS_DESCRIPTORS = int(socket.SOL_SOCKET), int(socket.SCM_RIGHTS)
_CHANNEL_AND_PIDFD = struct.Struct("2i")
_WARM_UPS = 30
"""Python tunes a function's bytecode over its first calls, which each child would do anew."""
_RUSH_CHILDREN, _RUSH_SECONDS = 10, 0.25
"""While children are taken this fast, CPU time counts more than latency: none warms up."""


def main(settings: dict[str, Any]) -> None:
    # A child's channel takes the same number, which closes the control socket in that child.
    control = socket.socket(fileno=os.dup2(settings["control"], CHANNEL))
    if settings["control"] != CHANNEL:
        os.close(settings["control"])
    profile = PROFILES[settings["profile"]]
    parent = Path(settings["folder"]) if profile.has_folder else None
    try:
        preloaded = [*settings["preloaded"], *profile.modules]
        package_paths = interpreter.prepare(
            settings["standard_path"], preloaded, settings["package_paths"]
        )
        confinement = None
        if settings["confined"]:
            readable = readable_paths(profile, settings["standard_path"], package_paths)
            confinement = Confinement(profile, readable, parent)
        worker = Worker([*settings["standard_path"], *settings["path"]])
        for _ in range(_WARM_UPS):
            worker.warm_up()
            if parent:
                worker.warm_up_scripts()
    except Exception as error:
        control.send(f"The sandbox cannot start: {error}".encode()[:4000])
        return
    random.seed(0)
    # A collection in a child would touch, and so copy, every page of the template.
    gc.collect()
    gc.freeze()
    children: set[int] = set()
    with suppress(ConnectionError):
        control.send(READY)
        become_child = partial(_become_child, ResourceLimits(profile), confinement, worker, parent)
        _serve(control, become_child, children)
    if parent:
        _clean_up(parent, children)


def _clean_up(parent: Path, children: set[int]) -> None:
    """The server has died, so nobody else will."""
    for pid in children:
        os.kill(pid, signal.SIGKILL)
    for pid in children:
        os.waitpid(pid, 0)
    folders.remove(parent)


def _serve(
    control: socket.socket, become_child: Callable[[int, bool], NoReturn], children: set[int]
) -> None:
    """`children` is kept to those not yet reaped."""
    released: set[int] = set()
    forked_at = deque([-_RUSH_SECONDS], maxlen=_RUSH_CHILDREN)
    while order := control.recv(PID.size):
        if pid := PID.unpack(order)[0]:
            released.add(pid)
            continue
        forked_at.append(time.monotonic())
        is_a_rush = forked_at[-1] - forked_at[0] < _RUSH_SECONDS
        # Each fork makes us copy the pages that we then touch, so `socket`'s wrappers are costly.
        ours, theirs = _socket.socketpair()
        if (pid := os.fork()) == 0:
            become_child(theirs.detach(), is_a_rush)
        children.add(pid)
        pidfd = open_process(pid)
        descriptors = _CHANNEL_AND_PIDFD.pack(ours.fileno(), pidfd)
        control.sendmsg([PID.pack(pid)], [(*_AS_DESCRIPTORS, descriptors)])
        os.close(pidfd)
        ours.close()
        theirs.close()
        reaped = {pid for pid in released if os.waitpid(pid, os.WNOHANG)[0]}
        released -= reaped
        children -= reaped


def _become_child(
    limits: ResourceLimits,
    confinement: Confinement | None,
    worker: Worker,
    parent: Path | None,
    channel: int,
    is_a_rush: bool,
) -> NoReturn:
    try:
        try:
            os.dup2(channel, CHANNEL)
            os.dup2(1, 2)
            limits.apply()
            folder = OwnFolder(parent) if parent else None
            if confinement:
                confinement.apply()
        except Exception as error:
            os.write(channel, f"The sandbox cannot confine a process: {error}".encode())
        else:
            os.closerange(CHANNEL + 1, limits.first_unused_descriptor)
            if not is_a_rush:
                # The first write to each page copies it. Better now than while a student waits.
                worker.warm_up()
                if folder:
                    worker.warm_up_scripts()
            os.write(CHANNEL, READY + (folder.path.name.encode() if folder else b""))
            worker.serve(folder)
    finally:
        os._exit(0)
