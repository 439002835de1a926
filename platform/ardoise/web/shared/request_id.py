"""Each request gets an id: in its reply, on its error page, and on all that it logs."""

import logging
import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from ardoise.base import logs
from ardoise.base.metrics import count_request

logger = logging.getLogger("ardoise.request")


@dataclass(frozen=True)
class Traced:
    application: WSGIApplication

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        # Never the client's own, which could pass for another request's.
        request_id = environ["ardoise.request_id"] = secrets.token_hex(6)
        began = time.monotonic()

        def start_traced(status: str, headers: list[tuple[str, str]], *rest: Any) -> Any:
            code, milliseconds = status[:3], 1000 * (time.monotonic() - began)
            count_request(code)
            # Without the query, where sign-on and class lists put tickets and codes.
            path = quote(environ["PATH_INFO"], encoding="latin-1", errors="replace")
            level = logging.ERROR if code >= "500" else logging.INFO
            logger.log(level, "%s %s %s %d ms", environ["REQUEST_METHOD"], path, code, milliseconds)
            return start_response(status, [*headers, ("X-Request-Id", request_id)], *rest)

        with logs.about(f"request {request_id}"):
            return self.application(environ, start_traced)
