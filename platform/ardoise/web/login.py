"""Who is asking, and what becomes of a request whose login has lapsed."""

import json
from dataclasses import dataclass
from typing import cast

from flask import Flask, abort, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user
from flask_wtf.csrf import CSRFError

from ardoise.accounts.passwords import account_for_session, session_key
from ardoise.accounts.people import Account
from ardoise.current import current_site
from ardoise.web.addresses import here
from ardoise.web.error_pages import show_error
from ardoise.web.question import wants_fragment


@dataclass
class Visitor(UserMixin):  # type: ignore[misc]
    account: Account
    id: str


def init_app(app: Flask) -> None:
    LoginManager(app).user_loader(_load)
    app.register_error_handler(401, _ask_to_log_in)
    app.register_error_handler(CSRFError, _on_stale_form)


def viewer() -> Account:
    """Whoever is logged in. Anyone else is sent to log in first."""
    if not current_user.is_authenticated:
        abort(401)
    return cast(Account, current_user.account)


def start_session(account: Account) -> None:
    session.clear()
    login_user(Visitor(account, session_key(current_site(), account)))


def _load(key: str) -> Visitor | None:
    account = account_for_session(current_site(), key)
    return Visitor(account, key) if account else None


def _ask_to_log_in(_error: Exception) -> ResponseReturnValue:
    if wants_fragment():
        return "", 401
    if _brings_an_answer():
        return _keep_answer()
    return redirect(url_for("accounts.log_in", next=here() if request.method != "POST" else None))


def _on_stale_form(error: CSRFError) -> ResponseReturnValue:
    if wants_fragment():
        return "", 401
    return _keep_answer() if _brings_an_answer() else show_error(error)


def _brings_an_answer() -> bool:
    is_ours = request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"
    return is_ours and request.endpoint == "assignments.act"


def _keep_answer() -> ResponseReturnValue:
    """With no script to keep a copy, the answer rides in the forms that lead back to it."""
    ignored = ("csrf_token", "do", "load")
    fields = [pair for pair in request.form.items(multi=True) if pair[0] not in ignored]
    if current_user.is_authenticated:
        return render_template("accounts/resume.html", fields=fields, next=here()), 400
    return render_template("accounts/log_in.html", carried=json.dumps(fields), next=here()), 401
