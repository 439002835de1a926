"""What strace saw of a server: when its log was written and synced, and when each reply left.

A time is a line's number. A thread stays stopped until strace has logged its call or its return,
so whatever one call causes comes later in the file.
"""

import codecs
import re
from bisect import bisect
from dataclasses import dataclass
from math import inf

HEADER = "X-Traced-Request"
"""Its number ties a reply on a socket to what the client was told."""

_SYNCS = ("fsync", "fdatasync")
_READS = ("read", "recvfrom")
_SENDS = ("write", "writev", "sendto", "sendmsg", "sendfile")
_CALL = re.compile(r"(\d+) +(?:(\w+)\(\d+<(.*?)>|<\.\.\. \w+ resumed>)(.*)")
_STRING = re.compile(r'"((?:[^"\\]+|\\.)*+)"')
_FRAME_HEADER_BYTES = 24


def strace(file, sync_milliseconds):
    """Each sync is slowed, so that other requests come while a commit is not yet on disk."""
    calls, syncs = ",".join(["pwrite64", *_SYNCS, *_READS, *_SENDS]), ",".join(_SYNCS)
    options = "--daemonize --follow-forks --seccomp-bpf -qq -y -s 4200 -e signal=none"
    slowly = f"inject={syncs}:delay_enter={sync_milliseconds}ms"
    return ["strace", *options.split(), "-e", f"trace={calls}", "-e", slowly, "-o", file]


@dataclass(frozen=True)
class Call:
    thread: int
    name: str
    file: str
    data: bytes
    began: int
    ended: float
    has_failed: bool


def calls(lines):
    """Those on a socket or on SQLite's write-ahead log, in the order of their return."""
    unfinished = {}
    for now, line in enumerate(lines):
        if not (match := _CALL.match(line)):
            continue
        thread, name, file, rest = match.groups()
        began = now
        if name is None:
            name, file, start, began = unfinished.pop(thread, ("", "", "", now))
            rest = start + rest
        if not (file.startswith("socket:") or file.endswith("-wal")):
            continue
        if rest.endswith("<unfinished ...>"):
            unfinished[thread] = name, file, rest, began
            continue
        string = _STRING.search(rest)
        data = codecs.escape_decode(string[1])[0] if string else b""
        has_failed = not rest.rpartition(" = ")[2][:1].isdigit()
        yield Call(int(thread), name, file, data, began, now, has_failed)


class Trace:
    def __init__(self, lines):
        self.writes, self.syncs = [], []
        self.requests, self.replies = {}, {}
        """By the number in `HEADER`: the call that read it, and the first that answered."""
        awaiting = {}
        for call in calls(lines):
            if call.file.endswith("-wal"):
                if not call.has_failed and call.name in ("pwrite64", *_SYNCS):
                    (self.syncs if call.name in _SYNCS else self.writes).append(call)
            elif call.name in _SENDS and call.file in awaiting:
                self.replies[awaiting.pop(call.file)] = call
            elif number := re.search(rf"{HEADER}: (\d+)\r".encode(), call.data):
                awaiting[call.file] = int(number[1])
                self.requests[int(number[1])] = call
        # A frame is a header, then a page. The header that ends a transaction gives the new size.
        self._commits = [
            page.ended
            for header, page in zip(self.writes, self.writes[1:], strict=False)
            if len(header.data) == _FRAME_HEADER_BYTES and any(header.data[4:8])
        ]

    def first_write(self, marker):
        found = next((each for each in self.writes if marker in each.data), None)
        assert found, f"{marker} was never written to the log."
        return found

    def durable_at(self, marker):
        """When a sync ended that began after the whole transaction with that marker was written."""
        later = self._commits[bisect(self._commits, self.first_write(marker).began - 1) :]
        committed = later[0] if later else inf
        return min((each.ended for each in self.syncs if each.began > committed), default=inf)
