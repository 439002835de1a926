"""HTTP for the LTI library, which sets no limit and follows any address that it is given."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import requests
import urllib3
from bs4 import BeautifulSoup

from ardoise.lms.errors import LmsFailure
from ardoise.lms.platforms import Platform
from ardoise.storage.models.lms import Fault

TIMEOUT_SECONDS = 10.0
MAX_REPLY_BYTES = 20_000_000
_QUOTED_BYTES = 20_000


class Transport(requests.Session):
    """Speaks to one LMS only, and raises `LmsFailure` for anything but a success."""

    def __init__(self, platform: Platform) -> None:
        super().__init__()
        self._platform = platform
        self.headers["User-Agent"] = "Ardoise"
        # Otherwise a line of ~/.netrc would take the place of the token.
        self.auth = lambda request: request

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        url = request.url or ""
        if not self._platform.owns(url):
            raise LmsFailure(Fault.FOREIGN_ADDRESS, url)
        deadline = time.monotonic() + TIMEOUT_SECONDS
        options |= {"timeout": TIMEOUT_SECONDS, "stream": True}
        options.pop("allow_redirects", None)
        # The adapter, unlike the session, leaves a redirect alone.
        with _as_failures(), self.get_adapter(url).send(request, **options) as reply:
            reply._content = _read(reply, deadline)
        if not 200 <= reply.status_code < 300:
            raise LmsFailure(Fault.REFUSED, _words_of(reply), reply.status_code)
        return reply


@contextmanager
def _as_failures() -> Iterator[None]:
    try:
        yield
    except (requests.Timeout, urllib3.exceptions.TimeoutError) as error:
        raise LmsFailure(Fault.TIMED_OUT) from error
    except (OSError, urllib3.exceptions.HTTPError) as error:
        cause: BaseException = error
        while earlier := cause.__cause__ or cause.__context__:
            cause = earlier
        raise LmsFailure(Fault.UNREACHABLE, str(cause)) from error


def _read(reply: requests.Response, deadline: float) -> bytes:
    """A time-out alone bounds each wait, and not a reply that trickles."""
    body = bytearray()
    while chunk := reply.raw.read1(65536, decode_content=True):
        body += chunk
        if len(body) > MAX_REPLY_BYTES:
            raise LmsFailure(Fault.TOO_LARGE)
        if time.monotonic() > deadline:
            raise LmsFailure(Fault.TIMED_OUT)
    return bytes(body)


def _words_of(reply: requests.Response) -> str:
    """Moodle explains itself in the status line, Canvas in the body, and a proxy in a page."""
    body = reply.content[:_QUOTED_BYTES].decode(errors="replace")
    if body.lstrip().lower().startswith(("<!doctype html", "<html")):
        body = BeautifulSoup(body, "html.parser").get_text(" ")
    return f"{reply.status_code} {reply.reason or ''} {body}"
