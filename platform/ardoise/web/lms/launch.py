"""The pages that an LMS opens, often in a frame. A signed state or ticket guards each form."""

import re
import secrets
from datetime import timedelta

from flask import Blueprint, Response, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import SelectMultipleField

from ardoise.lms import deep_linking, handshake, launching
from ardoise.lms.errors import LaunchRefused, Reason
from ardoise.lms.handshake import VerifiedLaunch
from ardoise.lms.instructions import KEYS_PATH, LAUNCH_PATH, LOGIN_PATH, PICK_PATH
from ardoise.lms.keys import public_keys
from ardoise.lms.registry import registered
from ardoise.web.shared.current import current_site
from ardoise.web.shared.forms import PostedForm, TextField
from ardoise.web.shared.language import language
from ardoise.web.shared.login import start_session
from ardoise.web.shared.security import allow_forms_to, allow_framing_by, csrf_exempt

blueprint = Blueprint("lti", __name__)

LOGIN_FIELDS = ("iss", "client_id", "login_hint", "lti_message_hint", "target_link_uri")
COOKIE_LIFETIME = timedelta(hours=1)


class LinkForm(PostedForm):
    code = TextField()
    course = TextField()


class VisitForm(PostedForm):
    ticket = TextField()
    assignment = SelectMultipleField(validate_choice=False)


@blueprint.before_request
def allow_frames() -> None:
    allow_framing_by(*(url for each in registered(current_site()) for url in each.urls))


@blueprint.errorhandler(LaunchRefused)
def refuse(refused: LaunchRefused) -> ResponseReturnValue:
    page = {"advice": refused.reason.value.to(language()), "detail": refused.detail}
    status = {Reason.MALFORMED: 400, Reason.NO_ASSIGNMENT: 404, Reason.NO_KEYS: 502}
    return render_template("lms/refused.html", **page), status.get(refused.reason, 403)


@blueprint.get(KEYS_PATH)
def keys() -> Response:
    return jsonify(keys=public_keys(current_site()))


@blueprint.route(LOGIN_PATH, methods=["GET", "POST"])
@csrf_exempt
def log_in() -> ResponseReturnValue:
    """A frame proves that it keeps cookies before the LMS is asked: Moodle answers only once."""
    fields = {name: request.values[name] for name in LOGIN_FIELDS if name in request.values}
    platform = handshake.platform_asking(current_site(), fields)
    browser = _browser() or secrets.token_urlsafe(24)
    picks = fields.get("target_link_uri", "").partition("?")[0].endswith(PICK_PATH)
    if _browser() or picks or not _is_framed():
        address = handshake.authorization_url(
            current_site(), platform, fields, browser=browser, launch_url=_launch_url()
        )
    elif "tried" in request.args:
        return render_template("lms/new_tab.html", address=_login_url(fields))
    else:
        address = _login_url(fields | {"tried": "cookie"})
    response = redirect(address, 302)
    response.set_cookie(
        _cookie_name(),
        browser,
        max_age=COOKIE_LIFETIME,
        path=request.script_root or "/",
        secure=True,
        httponly=True,
        samesite="None",
    )
    return response


@blueprint.route(PICK_PATH, methods=["GET", "POST"])
@blueprint.route(LAUNCH_PATH, methods=["GET", "POST"])
@csrf_exempt
def launch() -> ResponseReturnValue:
    return _go_on(handshake.accept_launch(current_site(), request.form, _browser()))


@blueprint.post("/lti/link")
@csrf_exempt
def link() -> ResponseReturnValue:
    visit, form = _visit(), LinkForm()
    try:
        launching.link_course(
            current_site(), visit, code=form.code.data, course_id=form.course.data
        )
    except launching.BadProof:
        return _link_form(visit, has_failed=True), 400
    return _go_on(visit)


@blueprint.post("/lti/picked")
@csrf_exempt
def picked() -> ResponseReturnValue:
    visit = _visit()
    settings = visit.launch.deep_linking
    arrival = launching.arrive(current_site(), visit) if settings else None
    if settings is None or arrival is None:
        raise LaunchRefused(Reason.NOT_LINKED)
    course, wanted = arrival.context.course, VisitForm().assignment.data or ()
    chosen = [each.id for each in course.outline.assignments if each.id in wanted]
    if not chosen or (len(chosen) > 1 and not settings.accept_multiple):
        return _picker(visit, arrival, has_failed=True), 400
    token = deep_linking.signed_choice(
        current_site(), visit, arrival.context, chosen, _launch_url()
    )
    allow_forms_to(*visit.platform.urls)
    return render_template("lms/picked.html", action=settings.deep_link_return_url, token=token)


def _go_on(visit: VerifiedLaunch) -> ResponseReturnValue:
    arrival = launching.arrive(current_site(), visit)
    if arrival is None:
        return _link_form(visit)
    if visit.launch.deep_linking:
        return _picker(visit, arrival)
    course, wanted = arrival.context.course, arrival.assignment_id
    if wanted and wanted not in [each.id for each in course.outline.assignments]:
        raise LaunchRefused(Reason.NO_ASSIGNMENT, wanted)
    start_session(arrival.context.member.account, framed_by=_frame_of(visit))
    if wanted is None:
        return redirect(url_for("home.home"), 303)
    page = url_for("assignments.assignment", course_id=course.id, assignment_id=wanted)
    return redirect(page, 303)


def _link_form(visit: VerifiedLaunch, *, has_failed: bool = False) -> str:
    courses = launching.courses_to_offer(current_site(), visit)
    return _form("lms/link.html", visit, courses=courses, has_failed=has_failed)


def _picker(
    visit: VerifiedLaunch, arrival: launching.LaunchTarget, *, has_failed: bool = False
) -> str:
    page = {"course": arrival.context.course, "choices": deep_linking.choices(arrival.context)}
    return _form("lms/pick.html", visit, **page, has_failed=has_failed)


def _form(template: str, visit: VerifiedLaunch, **page: object) -> str:
    # The first ticket is kept, or sending a form again and again would prolong it for ever.
    ticket = VisitForm().ticket.data or handshake.ticket_for(current_site(), visit, _browser())
    return render_template(template, launch=visit.launch, ticket=ticket, **page)


def _visit() -> VerifiedLaunch:
    return handshake.visit_of(current_site(), VisitForm().ticket.data, _browser())


def _frame_of(visit: VerifiedLaunch) -> str | None:
    """Of the LMS's addresses, the one that the page around the frame is at."""
    if not _is_framed():
        return None
    urls = (visit.launch.return_url, visit.platform.address)
    return next(filter(visit.platform.owns, urls))


def _is_framed() -> bool:
    """True too for a client that does not say."""
    return request.headers.get("Sec-Fetch-Dest") != "document"


def _browser() -> str:
    secret = request.cookies.get(_cookie_name(), "")
    return secret if re.fullmatch(r"[\w-]{32}", secret, re.ASCII) else ""


def _cookie_name() -> str:
    return "__Host-lti" if request.is_secure and not request.script_root else "lti"


def _login_url(fields: dict[str, str]) -> str:
    return url_for(".log_in", **fields)  # type: ignore[arg-type]


def _launch_url() -> str:
    return request.root_url.removesuffix("/") + LAUNCH_PATH
