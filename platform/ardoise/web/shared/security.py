"""Response headers and CSRF tokens."""

import io
import re
import secrets
from collections.abc import Callable
from typing import TypeVar, cast

from flask import Flask, Response, current_app, g, request, send_file, session
from flask_wtf import CSRFProtect

from ardoise.web.shared import cookies
from ardoise_graders.items.version import Asset, Download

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
FORM_ID = "form_id"

_ORIGIN = re.compile(r"https?://([a-z0-9.-]+|\[[0-9a-f:.]+\])(:[0-9]+)?(?=$|[/?#])")

_View = TypeVar("_View", bound=Callable[..., object])


def init_app(app: Flask) -> None:
    app.session_interface = cookies.Sessions()
    app.config.update(
        # A token lasts as long as its session: an exercise may stay open for hours.
        WTF_CSRF_TIME_LIMIT=None,
        WTF_CSRF_CHECK_DEFAULT=False,
    )
    CSRFProtect(app)
    app.before_request(check_token)
    app.add_template_global(csp_nonce)
    app.add_template_global(new_form_id)
    app.after_request(_add_headers)


def needs_token() -> bool:
    view = current_app.view_functions.get(request.endpoint or "")
    return view is not None and not is_api_request() and not hasattr(view, "is_csrf_exempt")


def check_token() -> None:
    if needs_token():
        current_app.extensions["csrf"].protect()


def new_form_id() -> str:
    """Tells a form that is sent again from a new one with the same fields. See `idempotency`."""
    return secrets.token_hex(16)


def csrf_exempt(view: _View) -> _View:
    """For a view that other sites post to, and that trusts no cookie. Put it under the route."""
    vars(view)["is_csrf_exempt"] = True
    return view


def allow_framing_by(*addresses: str) -> None:
    """Lets the sites of these addresses frame the reply to this request."""
    g.setdefault("frame_ancestors", []).extend(map(origin_of, addresses))


def allow_forms_to(*addresses: str) -> None:
    """Lets the forms of this reply lead to the sites of these addresses."""
    g.setdefault("form_targets", []).extend(map(origin_of, addresses))


def origin_of(address: str) -> str:
    """Raises `ValueError`, so that nothing else gets into a policy."""
    if found := _ORIGIN.match(address.lower()):
        return found[0]
    raise ValueError(f"{address!r} is not a web address.")


def is_api_request() -> bool:
    """The API reads no cookie, so another site cannot borrow a login for it."""
    return request.path.startswith("/api/")


def csp_nonce() -> str:
    if "csp_nonce" not in g:
        g.csp_nonce = secrets.token_urlsafe(16)
    return cast(str, g.csp_nonce)


def asset_response(asset: Asset | Download) -> Response:
    if isinstance(asset, Download):
        return _download_response(asset)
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


def _download_response(file: Download) -> Response:
    """Whatever it holds, a browser saves it and never runs it."""
    response = send_file(
        io.BytesIO(file.content),
        mimetype="application/octet-stream",
        as_attachment=True,
        download_name=file.file_name,
    )
    response.headers["Content-Security-Policy"] = ASSET_POLICY + "sandbox"
    response.headers["Cache-Control"] = "no-store"
    return response


def _add_headers(response: Response) -> Response:
    headers = response.headers
    if request.blueprint != "bundle":
        policy = headers.get("Content-Security-Policy") or PAGE_POLICY.format(nonce=csp_nonce())
        headers["Content-Security-Policy"] = _widened(policy)
    # On a shared computer, the back button must not show the last student's work.
    headers.setdefault("Cache-Control", "no-store")
    headers["X-Content-Type-Options"] = "nosniff"
    headers["Referrer-Policy"] = "same-origin"
    return response


def _widened(policy: str) -> str:
    ancestors = [*g.get("frame_ancestors", ()), session.get(cookies.FRAMED_BY)]
    for directive, origins in (
        ("frame-ancestors 'self'", ancestors),
        ("form-action 'self'", g.get("form_targets", ())),
    ):
        more = sorted(set(filter(None, origins)))
        policy = policy.replace(directive, " ".join([directive, *more]))
    return policy
