"""When a request reached the machine. In a rush, that is well before a thread takes it up."""

import socket
import struct
from datetime import datetime, timedelta
from typing import cast

from flask import g, request

from ardoise.web.shared.current import current_site

# `tcpi_last_data_recv` in Linux's `struct tcp_info`: milliseconds since the last byte came in.
_SILENCE = struct.Struct("52xI")
_LONGEST_TICK_MILLISECONDS = 10


def received_at() -> datetime:
    """The time of its last byte, so that sending the start of one early gains nothing."""
    request.get_data(parse_form_data=True)
    last_byte = _last_byte_at()
    taken_up_at, stall = g.get("stall", (last_byte, timedelta()))
    return cast(datetime, last_byte - stall) if last_byte > taken_up_at else last_byte


def note_stall() -> None:
    """Call it before a large body is read. Its sender can send little until a thread reads it,
    and `received_at` then takes that wait off."""
    now = current_site().clock()
    g.stall = now, max(timedelta(), now - _last_byte_at())


def _last_byte_at() -> datetime:
    connection = request.environ.get("gunicorn.socket")
    if connection is None:
        return current_site().clock()
    info = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _SILENCE.size)
    # The kernel counts in ticks. Subtract one, so that no request is dated too early.
    waited = max(0, _SILENCE.unpack(info)[0] - _LONGEST_TICK_MILLISECONDS)
    return current_site().clock() - timedelta(milliseconds=waited)
