"""Answers `git push`."""

import io
import re
from dataclasses import dataclass, field

from dulwich.objects import ZERO_SHA, ObjectID
from dulwich.protocol import SIDE_BAND_CHANNEL_DATA, SIDE_BAND_CHANNEL_PROGRESS, Protocol, pkt_line

from ardoise.base.wording import Declined, Wording, say
from ardoise.policy.access import CourseContext
from ardoise.publishing.git.commits import MAIN
from ardoise.publishing.git.protocol import BadRequest, object_id, read_lines
from ardoise.publishing.git.pushing import NeedsConfirmation, publish_push
from ardoise.runtime.site import Site
from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.base.translations import Language
from ardoise_graders.sandbox.errors import SandboxUnavailable

MAX_REF_BYTES = 1_000
# A terminal would obey them.
_CONTROL = re.compile("[\0-\x09\x0b-\x1f\x7f-\x9f]")


@dataclass
class _Push:
    updates: list[tuple[ObjectID, ObjectID, bytes]] = field(default_factory=list)
    """Each ref's old commit, new commit and name."""
    capabilities: list[bytes] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    pack: bytes = b""


def receive_pack(site: Site, context: CourseContext, request: bytes, language: Language) -> bytes:
    """`context` is from `open_repository`. Raises `BadRequest`."""
    push = _read(request)
    # Before a large push, git tries its password with an empty one.
    if not push.updates:
        return b""
    refusal: Wording | None = None
    lines: list[Wording | str]
    try:
        lines = _publish(site, context, push)
    except NeedsConfirmation as declined:
        lines, refusal = [*declined.reasons], say("needs confirmation")
    except Declined as declined:
        lines, refusal = [*declined.reasons], say("refused")
    except BrokenFiles as broken:
        lines, refusal = [*map(str, broken.problems)], say("the course has errors")
    except SandboxUnavailable:
        cause = say("The server cannot run Python just now, so nothing was published. Try again.")
        lines, refusal = [cause], say("refused")
    lines.append(say("Nothing was changed.") if refusal else say("The course is published."))
    text = "".join(f"{each if isinstance(each, str) else each.to(language)}\n" for each in lines)
    return _report(push, _CONTROL.sub("?", text), refusal.to(language) if refusal else None)


def _read(request: bytes) -> _Push:
    push, stream = _Push(), io.BytesIO(request)
    for line in read_lines(stream):
        command, _, capabilities = line.partition(b"\0")
        push.capabilities += capabilities.split()
        match command.split():
            case [b"shallow", _]:
                pass
            case [old, new, name] if len(name) <= MAX_REF_BYTES:
                push.updates.append((object_id(old), object_id(new), name))
            case _:
                raise BadRequest
    if b"push-options" in push.capabilities:
        push.options = [each.decode(errors="replace") for each in read_lines(stream)]
    push.pack = stream.read()
    return push


def _publish(site: Site, context: CourseContext, push: _Push) -> list[Wording | str]:
    if [name for _, _, name in push.updates] != [MAIN]:
        cause = say(
            "A course has one branch, main, and no tags. Run: {command}",
            command="git push origin HEAD:main",
        )
        raise Declined(cause)
    [(old, new, _)] = push.updates
    if new == ZERO_SHA:
        raise Declined(say("main cannot be deleted: its history is never rewritten."))
    viewer, head = context.member.account, None if old == ZERO_SHA else old
    return publish_push(site, viewer, context.course.id, head, new, push.pack, push.options)


def _report(push: _Push, text: str, refusal: str | None) -> bytes:
    status = b""
    if b"report-status" in push.capabilities:
        results = [
            b"ng %s %s\n" % (name, refusal.encode()) if refusal else b"ok %s\n" % name
            for _, _, name in push.updates
        ]
        status = b"".join(map(pkt_line, [b"unpack ok\n", *results, None]))
    if b"side-band-64k" not in push.capabilities:
        return status
    reply = io.BytesIO()
    protocol = Protocol(reply.read, reply.write)
    protocol.write_sideband(SIDE_BAND_CHANNEL_PROGRESS, text.encode(errors="replace"))
    protocol.write_sideband(SIDE_BAND_CHANNEL_DATA, status)
    protocol.write_pkt_line(None)
    return reply.getvalue()
