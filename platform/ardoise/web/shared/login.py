"""The current user, and requests whose login has expired."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from flask import Flask, abort, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user
from flask_wtf.csrf import CSRFError

from ardoise.accounts.logins import Login, close_login, find_login, open_login, renew_login
from ardoise.accounts.passwords import MIN_PASSWORD_LENGTH
from ardoise.accounts.people import Account
from ardoise.accounts.signon.providers import ways_in
from ardoise.base.clock import utc_now
from ardoise.web.question.block import wants_fragment
from ardoise.web.shared.carried_forms import fields_to_carry, is_answer
from ardoise.web.shared.cookies import FRAMED_BY
from ardoise.web.shared.current import current_site
from ardoise.web.shared.error_pages import show_error
from ardoise.web.shared.security import origin_of
from ardoise.web.shared.urls import here

LOGGED_OUT = "logged_out"
"""The session's key for a browser that someone has left, and that another may now be using."""


@dataclass
class Visitor(UserMixin):  # type: ignore[misc]
    account: Account
    id: str


def init_app(app: Flask) -> None:
    manager = LoginManager(app)
    manager.user_loader(_load)
    # It would rewrite the cookie when a laptop changes network, and end nothing.
    manager.session_protection = None
    app.jinja_env.globals.update(is_answer=is_answer, MIN_PASSWORD_LENGTH=MIN_PASSWORD_LENGTH)
    app.register_error_handler(401, _ask_to_log_in)
    app.register_error_handler(CSRFError, _on_stale_form)


def viewer() -> Account:
    """Whoever is logged in. Anyone else is sent to log in first."""
    if not current_user.is_authenticated:
        abort(401)
    return cast(Account, current_user.account)


def start_session(account: Account, *, framed_by: str | None = None) -> None:
    """`framed_by` is an address of the LMS in whose frame the pages may then be shown."""
    replace_login(open_login(current_site(), account, utc_now()))
    session.pop(FRAMED_BY, None)
    if framed_by:
        session[FRAMED_BY] = origin_of(framed_by)


def replace_login(login: Login) -> None:
    """Gives this browser the login, in place of any that it had."""
    end_session()
    login_user(Visitor(login.account, login.secret))


def end_session() -> None:
    """A page that is in an LMS's frame may stay there."""
    if current_user.is_authenticated:
        close_login(current_site(), current_user.id)
    framed_by = session.get(FRAMED_BY)
    session.clear()
    if framed_by and request.headers.get("Sec-Fetch-Dest") != "document":
        session[FRAMED_BY] = framed_by


def login_page(
    next_address: str, *, carried: Sequence[tuple[str, str]] = (), error: str | None = None
) -> str:
    """`carried` holds the fields of a form that waits for the login."""
    page = {"next": next_address, "carried": carried, "error": error}
    return render_template("accounts/log_in.html", ways=ways_in(current_site()), **page)


def _load(secret: str) -> Visitor | None:
    site, now = current_site(), utc_now()
    login = find_login(site, secret, now)
    if login is None:
        return None
    if request.method == "GET":
        renew_login(site, login, now)
    return Visitor(login.account, secret)


def _ask_to_log_in(_error: Exception) -> ResponseReturnValue:
    if wants_fragment():
        return "", 401
    if fields := fields_to_carry():
        return _carry(fields)
    return redirect(url_for("accounts.log_in", next=here() if request.method != "POST" else None))


def _on_stale_form(error: CSRFError) -> ResponseReturnValue:
    if wants_fragment():
        return "", 401
    fields = fields_to_carry()
    return _carry(fields) if fields else show_error(error)


def _carry(fields: Sequence[tuple[str, str]]) -> ResponseReturnValue:
    """What was typed is carried in the forms that lead back to its page."""
    if current_user.is_authenticated:
        return render_template("accounts/resume.html", fields=fields, next=here()), 400
    return login_page(here(), carried=fields), 401
