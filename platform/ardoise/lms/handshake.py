"""A launch's OpenID Connect round trip, through the browser."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from itsdangerous import BadData, URLSafeSerializer
from sqlalchemy import delete

from ardoise.accounts.tokens import digest
from ardoise.lms.errors import LaunchRefused, Reason
from ardoise.lms.messages import Launch
from ardoise.lms.platforms import Platform
from ardoise.lms.registry import registered
from ardoise.lms.verifying import verified_launch
from ardoise.runtime.site import Site
from ardoise.storage.models.lms import LmsNonceRow

STATE_LIFETIME = timedelta(minutes=10)
TICKET_LIFETIME = timedelta(minutes=30)


@dataclass(frozen=True)
class VerifiedLaunch:
    """A launch that passed every check."""

    platform: Platform
    launch: Launch


def platform_asking(site: Site, request: Mapping[str, str]) -> Platform:
    issuer, client_id = request.get("iss"), request.get("client_id")
    if not issuer or not request.get("login_hint"):
        raise LaunchRefused(Reason.MALFORMED, "login_hint" if issuer else "iss")
    known = [each for each in registered(site) if each.issuer == issuer]
    if not known:
        raise LaunchRefused(Reason.UNKNOWN_LMS, issuer)
    if not client_id and len(known) > 1:
        raise LaunchRefused(Reason.MALFORMED, "client_id")
    for platform in known:
        if platform.client_id and client_id in (None, "", platform.client_id):
            return platform
    is_unfinished = not all(each.client_id for each in known)
    reason = Reason.UNFINISHED_REGISTRATION if is_unfinished else Reason.OTHER_CLIENT
    raise LaunchRefused(reason, client_id or "")


def authorization_url(
    site: Site, platform: Platform, request: Mapping[str, str], *, browser: str, launch_url: str
) -> str:
    """`browser` is a secret that a cookie holds. Nothing is stored: anyone may ask for this."""
    nonce = secrets.token_urlsafe(24)
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": launch_url,
        "nonce": nonce,
        "state": sign(site, "state", [platform.id, nonce, digest(browser)], STATE_LIFETIME),
    } | {name: request[name] for name in ("login_hint", "lti_message_hint") if name in request}
    return platform.login_url + ("&" if "?" in platform.login_url else "?") + urlencode(query)


def accept_launch(site: Site, reply: Mapping[str, str], browser: str) -> VerifiedLaunch:
    """Raises `LaunchRefused`, as it does for any reply that it has accepted before."""
    platform_id, nonce, expected_browser = read_signed(site, "state", reply.get("state", ""))
    platform = _still_registered(site, platform_id)
    if error := reply.get("error"):
        raise LaunchRefused(Reason.DECLINED, f"{error} {reply.get('error_description', '')}")
    launch = verified_launch(site, platform, reply.get("id_token", ""), nonce)
    _check_browser(launch, expected_browser, browser)
    now = site.clock()
    with site.database.writing() as session:
        if session.get(LmsNonceRow, nonce):
            raise LaunchRefused(Reason.REPLAYED)
        session.execute(delete(LmsNonceRow).where(LmsNonceRow.expires_at < now))
        # Twice as long as it could be used, since servers' clocks differ.
        session.add(LmsNonceRow(nonce=nonce, expires_at=now + 2 * STATE_LIFETIME))
    return VerifiedLaunch(platform, launch)


def ticket_for(site: Site, visit: VerifiedLaunch, browser: str) -> str:
    """Carries a teacher's visit from form to form, in the place of a session and a CSRF token."""
    content = [visit.platform.id, visit.launch.model_dump(mode="json"), digest(browser)]
    return sign(site, "ticket", content, TICKET_LIFETIME)


def visit_of(site: Site, ticket: str, browser: str) -> VerifiedLaunch:
    platform_id, fields, expected_browser = read_signed(site, "ticket", ticket)
    launch = Launch.model_validate(fields, by_alias=False, by_name=True)
    _check_browser(launch, expected_browser, browser)
    return VerifiedLaunch(_still_registered(site, platform_id), launch)


def _check_browser(launch: Launch, expected: str, browser: str) -> None:
    """Otherwise someone could log another's browser in to their own account.

    Deep linking logs nobody in, and has to work without cookies: it cannot leave the LMS's frame.
    """
    if launch.deep_linking is None and not (browser and digest(browser) == expected):
        raise LaunchRefused(Reason.OTHER_BROWSER)


def _still_registered(site: Site, platform_id: str) -> Platform:
    for platform in registered(site):
        if platform.id == platform_id:
            return platform
    raise LaunchRefused(Reason.UNKNOWN_LMS)


def sign(site: Site, purpose: str, content: object, lifetime: timedelta) -> str:
    expiry = (site.clock() + lifetime).timestamp()
    return _serializer(site, purpose).dumps([expiry, content])


def read_signed(site: Site, purpose: str, sealed: str) -> Any:
    try:
        expiry, content = _serializer(site, purpose).loads(sealed)
    except BadData as error:
        raise LaunchRefused(Reason.MALFORMED, purpose) from error
    if site.clock().timestamp() >= expiry:
        raise LaunchRefused(Reason.EXPIRED)
    return content


def _serializer(site: Site, purpose: str) -> URLSafeSerializer:
    return URLSafeSerializer(site.secret_key, salt=f"lti-{purpose}")
