"""What both ends of the sandbox's channels agree on."""

import struct
from enum import StrEnum

import msgpack

LENGTH = struct.Struct("!I")
PID = struct.Struct("!i")
READY = b"ready"
WHOLE_FILE = "<file>"
"""In place of a function's name, for a rule on all of a source."""


class Ending(StrEnum):
    """How one call ended. A child claims the first seven; the trusted side finds the others."""

    RETURNED = "returned"
    TOO_LARGE = "too_large"
    RAISED = "raised"
    MISSING = "missing"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    FOLDER_FULL = "folder_full"
    ASLEEP = "asleep"
    EXITED = "exited"
    CRASHED = "crashed"
    GARBLED = "garbled"


def frame(message: object) -> bytes:
    body: bytes = msgpack.packb(message, unicode_errors="replace")
    return LENGTH.pack(len(body)) + body
