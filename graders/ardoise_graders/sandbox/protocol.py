"""What both ends of the sandbox's channels agree on."""

import struct
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import msgpack

LENGTH = struct.Struct("!I")
PID = struct.Struct("!i")
_FIRST_BUFFER = 512
"""It grows as needed. The default, of 256 KB, is slow to find for each small message."""
READY = b"ready"
EXACT_TYPES = "exact"
"""Put before a target, it keeps the types of what is returned."""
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


class StepRow(NamedTuple):
    """One step of a case, as a child reports it. `code.steps` reads it."""

    source: str
    ending: Ending
    value: bytes = b""
    by_name: bytes = b""
    arguments: bytes = b""
    printed: bytes = b""
    errors: bytes = b""
    classes: Sequence[str] = ()
    message: str = ""
    line: int | None = None


def frame(message: object) -> bytes:
    body: bytes = msgpack.packb(message, unicode_errors="replace", buf_size=_FIRST_BUFFER)  # type: ignore[call-arg]
    return LENGTH.pack(len(body)) + body
