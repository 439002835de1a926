"""Descriptors that stand for processes.

Python's own functions are missing from builds made for old kernels, such as conda's.
"""

import ctypes
import os

# The same on every architecture.
_SEND_SIGNAL = 424
_OPEN = 434
# Neither call waits, so the GIL is kept: getting it back in a busy server would cost far more.
_syscall = ctypes.PyDLL(None, use_errno=True).syscall


def open_process(pid: int) -> int:
    return _call(_OPEN, pid, 0)


def send_signal(descriptor: int, number: int) -> None:
    _call(_SEND_SIGNAL, descriptor, number, 0, 0)


def _call(*arguments: int) -> int:
    result: int = _syscall(*map(ctypes.c_long, arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
