"""When a request reached the machine. In a rush, that is well before a thread takes it up."""

import socket
import struct
from datetime import datetime, timedelta

from flask import request

from ardoise.web.shared.current import current_site

# `tcpi_last_data_recv` in Linux's `struct tcp_info`: milliseconds since the last byte came in.
_SILENCE = struct.Struct("52xI")
_LONGEST_TICK_MILLISECONDS = 10


def received_at() -> datetime:
    """The time of its last byte, so that sending the start of one early gains nothing."""
    request.get_data(parse_form_data=True)
    connection = request.environ.get("gunicorn.socket")
    if connection is None:
        return current_site().clock()
    info = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _SILENCE.size)
    # The kernel counts in ticks. Subtract one, so that no request is dated too early.
    waited = max(0, _SILENCE.unpack(info)[0] - _LONGEST_TICK_MILLISECONDS)
    return current_site().clock() - timedelta(milliseconds=waited)
