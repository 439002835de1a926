"""Logging in and out, and choosing a first password."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter, ValidationError

from ardoise.accounts import activation
from ardoise.accounts.passwords import (
    MAX_PASSWORD_LENGTH,
    MIN_PASSWORD_LENGTH,
    BadPassword,
    authenticate,
)
from ardoise.current import current_site
from ardoise.web.addresses import next_address
from ardoise.web.language import _
from ardoise.web.login import end_session, start_session, viewer

blueprint = Blueprint("accounts", __name__)


@blueprint.route("/login", methods=["GET", "POST"])
def log_in() -> ResponseReturnValue:
    page = {"next": next_address(), "carried": request.form.get("carried")}
    if request.method != "POST":
        return render_template("accounts/log_in.html", **page)
    account = authenticate(current_site(), request.form["login"], request.form["password"])
    if account is None:
        return render_template("accounts/log_in.html", **page, has_failed=True), 400
    start_session(account)
    if carried := page["carried"]:
        return render_template("accounts/resume.html", fields=_fields(carried), next=page["next"])
    return redirect(next_address(), 303)


@blueprint.post("/logout")
def log_out() -> ResponseReturnValue:
    end_session()
    return redirect(url_for(".log_in"), 303)


@blueprint.route("/activate", methods=["GET", "POST"])
def activate() -> ResponseReturnValue:
    if request.method != "POST":
        return _activation_form()
    code, password = request.form["code"], request.form["password"]
    if password != request.form["again"]:
        return _activation_form(_("The two passwords differ. Type them again.")), 400
    try:
        account = activation.activate(current_site(), code, password)
    except BadPassword:
        limits = {"min": MIN_PASSWORD_LENGTH, "max": MAX_PASSWORD_LENGTH}
        return _activation_form(_("A password takes %(min)s to %(max)s characters.") % limits), 400
    if account is None:
        error = _("This code is unknown, already used or expired. Your teacher can issue another.")
        return _activation_form(error), 400
    start_session(account)
    return redirect(url_for(".welcome"), 303)


@blueprint.get("/welcome")
def welcome() -> str:
    return render_template("accounts/welcome.html", account=viewer())


def _activation_form(error: str | None = None) -> str:
    return render_template("accounts/activate.html", error=error, min_length=MIN_PASSWORD_LENGTH)


def _fields(carried: str) -> list[tuple[str, str]]:
    try:
        return TypeAdapter(list[tuple[str, str]]).validate_json(carried)
    except ValidationError:
        abort(400)
