"""Response headers, the session's cookie and CSRF tokens."""

import secrets
from typing import cast

from flask import Flask, Response, g, request
from flask.sessions import SecureCookieSessionInterface
from flask_wtf import CSRFProtect

from ardoise_graders.items.version import Asset

# The nonce is for the editor, which writes a style element.
PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; "
    "img-src 'self' data:; font-src 'self'; connect-src 'self'; frame-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'self'"
)
# An author's file gets an origin of its own and no network, even when opened in a tab.
ASSET_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data: blob:; font-src data:; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'self'; "
)
ASSET_CACHE_SECONDS = 3600


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure or super().get_cookie_secure(app)


def init_app(app: Flask) -> None:
    app.session_interface = _Sessions()
    app.config.update(
        SESSION_COOKIE_SAMESITE="Lax",
        # A token lasts as long as its session: an exercise may stay open for hours.
        WTF_CSRF_TIME_LIMIT=None,
        WTF_CSRF_CHECK_DEFAULT=False,
    )
    csrf = CSRFProtect(app)

    @app.before_request
    def check_token() -> None:
        if request.endpoint and not is_api_request():
            csrf.protect()

    app.add_template_global(csp_nonce)
    app.after_request(_add_headers)


def is_api_request() -> bool:
    """The API reads no cookie, so another site cannot borrow a login for it."""
    return request.path.startswith("/api/")


def csp_nonce() -> str:
    return cast(str, g.setdefault("csp_nonce", secrets.token_urlsafe(16)))


def asset_response(asset: Asset) -> Response:
    response = Response(asset.content, mimetype=asset.media_type)
    sandbox = "sandbox"
    if asset.media_type == "text/html":
        sandbox = "script-src 'unsafe-inline'; sandbox allow-scripts"
    response.headers["Content-Security-Policy"] = ASSET_POLICY + sandbox
    if asset.media_type == "application/pdf":
        # Browsers' own viewers do not all run in a sandbox.
        response.headers["Content-Disposition"] = "attachment"
    response.cache_control.private = True
    response.cache_control.max_age = ASSET_CACHE_SECONDS
    return response


def _add_headers(response: Response) -> Response:
    headers = response.headers
    headers.setdefault("Content-Security-Policy", PAGE_POLICY.format(nonce=csp_nonce()))
    # On a shared computer, the back button must not show the last student's work.
    headers.setdefault("Cache-Control", "no-store")
    headers["X-Content-Type-Options"] = "nosniff"
    headers["Referrer-Policy"] = "same-origin"
    return response
