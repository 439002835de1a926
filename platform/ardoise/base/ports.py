"""The ports that a process listens on."""

import ipaddress
import socket

from ardoise.base.errors import CannotProceed

BACKLOG = 4096
"""Connections that wait to be accepted. One more would try again a second later, and its answer
would be dated from then. gunicorn keeps the backlog of a socket that already listens."""


def listen(host: str, port: int, option: str = "--port") -> socket.socket:
    """Bound here, since gunicorn would retry for five seconds and only log why it gave up."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        raise CannotProceed(
            f"Cannot listen on {host}, port {port}: {reason}. Choose another address or {option}."
        ) from error


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
