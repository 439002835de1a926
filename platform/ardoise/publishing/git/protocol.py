"""git's smart HTTP protocol, version 0: see gitprotocol-http(5) and gitprotocol-pack(5).

dulwich's own handlers unpack without limits, take no push options, and fail a shallow clone's
next fetch. Its objects, packs and lines are used.
"""

import re
from collections.abc import Iterator
from typing import IO

from dulwich.errors import GitProtocolError
from dulwich.objects import ZERO_SHA, ObjectID
from dulwich.protocol import Protocol, pkt_line

from ardoise.publishing.git.commits import MAIN

FETCH, PUSH = "git-upload-pack", "git-receive-pack"
MAX_LINES = 20_000
"""Of one list in a request. git sends a few hundred."""

_CAPABILITIES = {
    FETCH: b"multi_ack_detailed side-band-64k shallow symref=HEAD:" + MAIN,
    # With no-thin, a pack's size says how much it may unpack to.
    PUSH: b"report-status side-band-64k delete-refs atomic ofs-delta no-thin push-options",
}


class BadRequest(Exception):
    """No git client sends this."""


def advertisement(service: str, head: ObjectID | None) -> bytes:
    names = [b"HEAD", MAIN] if service == FETCH else [MAIN]
    refs = [b"%s %s" % (head, name) for name in names] if head else [ZERO_SHA + b" capabilities^{}"]
    refs[0] += b"\0" + _CAPABILITIES[service]
    lines = [f"# service={service}\n".encode(), None, *(ref + b"\n" for ref in refs), None]
    return b"".join(map(pkt_line, lines))


def read_lines(request: IO[bytes]) -> Iterator[bytes]:
    """Up to a flush, or to `done`, which is yielded."""
    protocol = Protocol(request.read, request.write)
    for _ in range(MAX_LINES):
        try:
            line = protocol.read_pkt_line()
        except (GitProtocolError, ValueError) as error:
            raise BadRequest from error
        if line is None:
            return
        yield line.removesuffix(b"\n")
        if line.strip() == b"done":
            return
    raise BadRequest


def object_id(text: bytes) -> ObjectID:
    if not re.fullmatch(rb"[0-9a-f]{40}", text):
        raise BadRequest
    return ObjectID(text)
