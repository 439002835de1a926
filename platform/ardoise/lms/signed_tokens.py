"""Signed, short-lived values that a browser carries, so that no server has to remember them."""

from datetime import timedelta
from typing import Any

from itsdangerous import BadData, URLSafeSerializer

from ardoise.lms.errors import LaunchRefused, Reason
from ardoise.runtime.site import Site


def seal(site: Site, purpose: str, content: object, lifetime: timedelta) -> str:
    expiry = (site.clock() + lifetime).timestamp()
    return _serializer(site, purpose).dumps([expiry, content])


def unseal(site: Site, purpose: str, sealed: str) -> Any:
    try:
        expiry, content = _serializer(site, purpose).loads(sealed)
    except BadData as error:
        raise LaunchRefused(Reason.MALFORMED, purpose) from error
    if site.clock().timestamp() >= expiry:
        raise LaunchRefused(Reason.EXPIRED)
    return content


def _serializer(site: Site, purpose: str) -> URLSafeSerializer:
    return URLSafeSerializer(site.secret_key, salt=f"lti-{purpose}")
