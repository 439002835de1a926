"""A student types the class's join code."""

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from ardoise.accounts.guess_limits import Throttled
from ardoise.accounts.password_setting import takes_passwords
from ardoise.base.wording import Declined
from ardoise.teaching.classlist import joining
from ardoise.web.classlist.routes import blueprint
from ardoise.web.shared.current import current_site
from ardoise.web.shared.forms import NewPasswordForm, PostedForm, SentField, TextField, first_error
from ardoise.web.shared.language import language
from ardoise.web.shared.login import start_session, viewer
from ardoise.web.shared.rate_limits import wait_text


class JoinForm(PostedForm):
    code = SentField()
    number = TextField()


class NewcomerForm(NewPasswordForm):
    first_name = SentField()
    last_name = SentField()


@blueprint.route("/join", methods=["GET", "POST"])
def join() -> ResponseReturnValue:
    is_newcomer = not current_user.is_authenticated and takes_passwords(current_site())
    account = None if is_newcomer else viewer()
    if request.method != "POST":
        return _form()
    form = JoinForm()
    code, number = form.code.data, form.number.data
    try:
        if account is None:
            return _join_as_newcomer(code, number)
        joining.join(current_site(), account, code, number)
    except Declined as declined:
        return _form(declined.reasons[0].to(language())), 400
    except Throttled as throttled:
        return _form(wait_text(throttled)), 429, {"Retry-After": str(throttled.wait_seconds)}
    return redirect(url_for("home.home"), 303)


def _join_as_newcomer(code: str, number: str) -> ResponseReturnValue:
    form = NewcomerForm()
    if error := first_error(form):
        return _form(error), 400
    newcomer = joining.Newcomer(form.first_name.data, form.last_name.data, form.password.data)
    address = request.remote_addr or ""
    start_session(joining.join_as_newcomer(current_site(), newcomer, code, number, address))
    return redirect(url_for("accounts.welcome"), 303)


def _form(error: str | None = None) -> str:
    return render_template("classlist/join.html", error=error)
