"""Cookies: hidden from scripts, kept to our path, and sent from another site only to its frame."""

from datetime import timedelta
from urllib.parse import urlsplit

from flask import Flask, Request, request, session
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from werkzeug import Response

FRAMED_BY = "framed_by"
"""The session's key for the origin of the LMS in whose frame it started."""

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Sessions(SecureCookieSessionInterface):
    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        has_cookie = "HTTP_COOKIE" in request.environ
        return super().open_session(app, request) if has_cookie else self.session_class()

    def get_cookie_name(self, app: Flask) -> str:
        # Browsers let no neighbouring host of the campus's domain set a cookie of this name.
        prefix = "__Host-" if request.is_secure and not request.script_root else ""
        return prefix + super().get_cookie_name(app)

    def get_cookie_path(self, app: Flask) -> str:
        return _path()

    def get_cookie_secure(self, app: Flask) -> bool:
        return _is_secure()

    def get_cookie_samesite(self, app: Flask) -> str:
        return _same_site()


def set_cookie(response: Response, name: str, value: str, lifetime: timedelta) -> None:
    response.set_cookie(
        name,
        value,
        max_age=lifetime,
        path=_path(),
        secure=_is_secure(),
        httponly=True,
        samesite=_same_site(),
    )


def _path() -> str:
    return request.script_root or "/"


def _is_secure() -> bool:
    return request.is_secure or _crosses_sites()


def _same_site() -> str:
    return "None" if _crosses_sites() else "Lax"


def _crosses_sites() -> bool:
    # `SameSite=None` needs `Secure`, which browsers take over HTTPS and on loopback only.
    # The host is read last, since that raises in the reply to one that is refused.
    return FRAMED_BY in session and (
        request.is_secure or urlsplit(request.host_url).hostname in _LOOPBACK
    )
