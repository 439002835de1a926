"""Logging in and out, choosing a password, and one's own account."""

from datetime import timedelta

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter, ValidationError
from werkzeug import Response

from ardoise.accounts import activation, password_login
from ardoise.accounts.guess_limits import Throttled
from ardoise.accounts.logins import open_login
from ardoise.accounts.overview import log_out_everywhere, overview_of
from ardoise.accounts.password_setting import takes_passwords
from ardoise.accounts.passwords import BadPassword
from ardoise.accounts.tokens import make_own_token, revoke_token
from ardoise.base.clock import utc_now
from ardoise.base.wording import Declined
from ardoise.teaching.classlist.joining import is_personal_code
from ardoise.web.shared.cookies import set_cookie
from ardoise.web.shared.current import current_site
from ardoise.web.shared.forms import NewPasswordForm, PostedForm, SentField, TextField, first_error
from ardoise.web.shared.language import _, language
from ardoise.web.shared.login import LOGGED_OUT, end_session, login_page, replace_login, viewer
from ardoise.web.shared.rate_limits import wait_text
from ardoise.web.shared.urls import next_address

BROWSER_COOKIE = "browser"

blueprint = Blueprint("accounts", __name__)


class LoginForm(PostedForm):
    login = SentField()
    password = SentField()
    carried = TextField()
    """The fields of a form that waits for the login, as JSON."""

    def carried_fields(self) -> list[tuple[str, str]]:
        try:
            return TypeAdapter(list[tuple[str, str]]).validate_json(self.carried.data or "[]")
        except ValidationError:
            abort(400)


class ActivationForm(NewPasswordForm):
    code = SentField()


class PasswordChangeForm(NewPasswordForm):
    current = SentField()


@blueprint.route("/login", methods=["GET", "POST"])
def log_in() -> ResponseReturnValue:
    if request.method != "POST":
        return login_page(next_address())
    form = LoginForm()
    carried = form.carried_fields()
    browser = password_login.Browser(
        request.remote_addr or "", request.cookies.get(BROWSER_COOKIE, "")
    )
    try:
        login = password_login.log_in(
            current_site(), form.login.data, form.password.data, browser, utc_now()
        )
    except Throttled as throttled:
        page = login_page(next_address(), carried=carried, error=wait_text(throttled))
        return page, 429, {"Retry-After": str(throttled.wait_seconds)}
    if login is None:
        error = _(
            "Wrong login or password. If you have forgotten your password, "
            "ask your teacher for a new code."
        )
        return login_page(next_address(), carried=carried, error=error), 400
    replace_login(login)
    if not carried:
        return _marking_browser(redirect(next_address(), 303))
    page = render_template("accounts/resume.html", fields=carried, next=next_address())
    return _marking_browser(Response(page, mimetype="text/html"))


@blueprint.post("/logout")
def log_out() -> ResponseReturnValue:
    if "everywhere" in request.form:
        log_out_everywhere(current_site(), viewer())
    end_session()
    session[LOGGED_OUT] = True
    return redirect(url_for(".log_in"), 303)


@blueprint.route("/activate", methods=["GET", "POST"])
def activate() -> ResponseReturnValue:
    if not takes_passwords(current_site()):
        return redirect(url_for(".log_in"), 303)
    if request.method != "POST":
        return _activation_form()
    form = ActivationForm()
    if error := first_error(form):
        return _activation_form(error), 400
    try:
        account = activation.activate(current_site(), form.code.data, form.password.data)
    except BadPassword as bad:
        return _activation_form(bad.reasons[0].to(language())), 400
    if account is None and is_personal_code(current_site(), form.code.data):
        error = _("This is a personal code for one class. Type it on this page instead.")
        return render_template("classlist/join.html", error=error), 400
    if account is None:
        error = _("This code is unknown, already used or expired. Your teacher can issue another.")
        return _activation_form(error), 400
    replace_login(open_login(current_site(), account, utc_now()))
    return _marking_browser(redirect(url_for(".welcome"), 303))


@blueprint.get("/welcome")
def welcome() -> str:
    return render_template("accounts/welcome.html", account=viewer())


@blueprint.get("/account")
def account_page(error: str | None = None) -> str:
    own = overview_of(current_site(), viewer())
    return render_template("accounts/account.html", own=own, error=error)


@blueprint.post("/account")
def change_password() -> ResponseReturnValue:
    account, form = viewer(), PasswordChangeForm()
    if error := first_error(form):
        return account_page(error), 400
    try:
        was_right = password_login.change_password(
            current_site(), account, form.current.data, form.password.data
        )
    except BadPassword as bad:
        return account_page(bad.reasons[0].to(language())), 400
    except Throttled as throttled:
        return account_page(wait_text(throttled)), 429, {"Retry-After": str(throttled.wait_seconds)}
    if not was_right:
        return account_page(_("That is not your current password.")), 400
    replace_login(open_login(current_site(), account, utc_now()))
    flash(_("Your password is changed, and your other browsers are logged out."), "account")
    return _marking_browser(redirect(url_for(".account_page"), 303))


@blueprint.post("/account/tokens")
def make_token() -> ResponseReturnValue:
    try:
        token = make_own_token(current_site(), viewer())
    except Declined as declined:
        return account_page(declined.reasons[0].to(language())), 409
    return render_template("accounts/new_token.html", account=viewer(), token=token)


@blueprint.post("/account/tokens/<int:token_id>/revoke")
def revoke(token_id: int) -> ResponseReturnValue:
    revoke_token(current_site(), viewer(), token_id)
    flash(_("The token is revoked."), "account")
    return redirect(url_for(".account_page"), 303)


def _marking_browser(response: Response) -> Response:
    mark = password_login.browser_mark(current_site(), viewer())
    set_cookie(response, BROWSER_COOKIE, mark, timedelta(days=365))
    return response


def _activation_form(error: str | None = None) -> str:
    return render_template("accounts/activate.html", error=error)
