"""To the campus's login page, and back."""

import logging
from dataclasses import asdict

from flask import Blueprint, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from ardoise.accounts.signon.account_matching import sign_on
from ardoise.accounts.signon.clients import client_for
from ardoise.accounts.signon.protocol import PendingLogin, SignOnFailed, SignOnProblem
from ardoise.accounts.signon.providers import find_provider
from ardoise.web.shared.current import current_site
from ardoise.web.shared.language import language
from ardoise.web.shared.login import LOGGED_OUT, login_page, start_session
from ardoise.web.shared.urls import next_address

logger = logging.getLogger(__name__)

blueprint = Blueprint("signon", __name__, url_prefix="/sign-on/<provider_id>")

_TRIPS = "sign_on"
_MAX_TRIPS = 2
"""From as many tabs. A cookie holds no more, if their addresses are long."""


@blueprint.get("")
def leave(provider_id: str) -> ResponseReturnValue:
    site = current_site()
    provider = find_provider(site, provider_id)
    trip = PendingLogin(
        provider.id, next_address(), site.clock().timestamp(), LOGGED_OUT in session
    )
    try:
        address = client_for(provider).login_url(provider, trip, _return_url(provider.id))
    except SignOnFailed as failed:
        return _refusal(provider.id, failed, trip.next_address)
    session[_TRIPS] = [*session.get(_TRIPS, []), asdict(trip)][-_MAX_TRIPS:]
    return redirect(address)


@blueprint.get("/back")
def back(provider_id: str) -> ResponseReturnValue:
    site = current_site()
    provider = find_provider(site, provider_id)
    trip = _take_trip(request.args.get("state"))
    if trip is None:
        failed = SignOnFailed(SignOnProblem.STALE, "This browser did not ask for that reply.")
        return _refusal(provider.id, failed, next_address())
    try:
        account = sign_on(site, provider, trip, _return_url(provider.id), request.args)
    except SignOnFailed as failed:
        return _refusal(provider.id, failed, trip.next_address)
    start_session(account)
    return redirect(trip.next_address, 303)


def _return_url(provider_id: str) -> str:
    return url_for(".back", provider_id=provider_id, _external=True)


def _take_trip(state: str | None) -> PendingLogin | None:
    trips = session.get(_TRIPS, [])
    session[_TRIPS] = [trip for trip in trips if trip["state"] != state]
    return next((PendingLogin(**trip) for trip in trips if trip["state"] == state), None)


def _refusal(provider_id: str, failed: SignOnFailed, wanted: str) -> ResponseReturnValue:
    problem = failed.failure.name.lower()
    logger.warning("Sign-on through %s failed (%s): %r", provider_id, problem, str(failed))
    status = {SignOnProblem.UNAVAILABLE: 502, SignOnProblem.STALE: 400}.get(failed.failure, 403)
    if status == 403:
        # It may have been the wrong campus account, which the provider would offer again.
        session[LOGGED_OUT] = True
    return login_page(wanted, error=failed.failure.value.to(language())), status
