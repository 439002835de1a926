"""A form that is sent twice does its work once, and both requests get the same reply.

It covers every POST of a page, unless `_is_safe_to_repeat` says otherwise. Two requests are one
form if they have the same address, fields and files. `hidden_fields` puts a new `form_id` among
those fields each time that a form is drawn.
"""

import hashlib
import json
from contextlib import suppress

from flask import Flask, Response, g, render_template, request, session
from flask.sessions import session_json_serializer
from flask.typing import ResponseReturnValue
from flask_login import current_user

from ardoise.accounts.idempotency import sent_forms
from ardoise.accounts.idempotency.codes import current_series
from ardoise.accounts.idempotency.sent_forms import OutcomeUnknown, Reply, SentForm
from ardoise.base.clock import utc_now
from ardoise.base.errors import StorageUnavailable
from ardoise.web.question.block import wants_fragment
from ardoise.web.shared import security
from ardoise.web.shared.current import current_site
from ardoise.web.shared.language import _

# Keys of the session, as Flask-Login, Flask-WTF and Flask name them.
_LOGIN, _CSRF, _FLASHES = "_user_id", "csrf_token", "_flashes"
_LTI_COOKIES = ("lti", "__Host-lti")


def init_app(app: Flask) -> None:
    """Call it before `security.init_app`: a login's reply ends the CSRF token that a copy bears."""
    app.before_request(_replay_or_claim)
    app.after_request(_store_reply)
    app.teardown_request(_release_claim)
    app.register_error_handler(OutcomeUnknown, _ask_to_check)


def _is_safe_to_repeat() -> bool:
    """These store nothing or have keys of their own, and must be cheap or fresh."""
    match request.endpoint:
        case "assignments.act":
            # The question's script sends one form many times, and drops a second click itself.
            return wants_fragment() or request.form.get("do") not in ("hint", "variant")
        case "editor.save" | "editor.upload":
            return wants_fragment()
        case "classlist.upload":
            return "confirmed" not in request.form
    return request.endpoint in {
        "editor.answer",
        "exams.finish",
        "gradebook.apogee",
        "gradebook.apogee_file",
        "language.choose",
        "read_back.of_boxes",
        "read_back.of_paste",
        "revision.play",
    }


def _sent_form() -> SentForm | None:
    if request.method != "POST" or not request.endpoint or security.is_api_request():
        return None
    if _is_safe_to_repeat():
        return None
    form = request.form
    if request.endpoint in ("lms.lti.link", "lms.lti.picked"):
        # It has no session: its ticket is good for the browser that has the launch's cookie.
        origin = [form.get("ticket", ""), *map(request.cookies.get, _LTI_COOKIES)]
    elif security.needs_token() and _CSRF in form:
        origin = [form[_CSRF], *form.getlist(security.FORM_ID)]
    else:
        return None
    files = []
    for name, file in request.files.items(multi=True):
        files.append((name, file.filename, hashlib.sha256(file.read()).hexdigest()))
        file.seek(0)
    content = json.dumps([request.full_path, list(form.lists()), files])
    return SentForm(json.dumps(origin).encode(), hashlib.sha256(content.encode()).digest())


def _replay_or_claim() -> Response | None:
    if (form := _sent_form()) is None:
        return None
    site = current_site()
    while (reply := sent_forms.earlier_reply(site, form, utc_now())) is None:
        security.check_token()
        g.was_logged_in = current_user.is_authenticated
        if claim := sent_forms.claim(site, form, utc_now()):
            g.form_claim, g.session_before = claim, session_json_serializer.dumps(dict(session))
            current_series.set(claim.codes)
            return None
    return _replay(reply)


def _replay(reply: Reply) -> Response | None:
    """None for any browser but the sender's, and after a logout. The usual checks then refuse."""
    before, after = map(session_json_serializer.loads, (reply.session_before, reply.session_after))
    has_first_reply = session.get(_LOGIN) == after.get(_LOGIN)
    if before.get(_LOGIN) == after.get(_LOGIN):
        if not has_first_reply or (_LOGIN in session and not current_user.is_authenticated):
            return None
        news = after.get(_FLASHES, [])[len(before.get(_FLASHES, [])) :]
        if news and session.get(_FLASHES, [])[-len(news) :] != news:
            session[_FLASHES] = [*session.get(_FLASHES, []), *news]
    elif not has_first_reply:
        if any(session.get(key) != before.get(key) for key in (_LOGIN, _CSRF)):
            return None
        session.clear()
        session.update(after)
    return Response(reply.body, reply.status, reply.headers)


def _store_reply(response: Response) -> Response:
    if "form_claim" not in g or response.status_code >= 400:
        return response
    # A visitor who is only sent to log in has had nothing done.
    if security.needs_token() and not (g.was_logged_in or current_user.is_authenticated):
        return response
    response.direct_passthrough = False
    reply = Reply(
        response.status_code,
        list(response.headers),
        response.get_data(),
        g.session_before,
        session_json_serializer.dumps(dict(session)),
    )
    # The work is done, so this reply must go out. The claim stays, and stops any copy.
    with suppress(StorageUnavailable):
        sent_forms.store_reply(current_site(), g.pop("form_claim"), reply)
    return response


def _release_claim(_error: BaseException | None) -> None:
    current_series.set(None)
    if claim := g.pop("form_claim", None):
        with suppress(StorageUnavailable):
            sent_forms.release(current_site(), claim)


def _ask_to_check(_error: OutcomeUnknown) -> ResponseReturnValue:
    title = _("This form was already sent")
    advice = _("It may have been carried out. Open its page again, and check before you redo it.")
    return render_template("error.html", code=409, title=title, advice=advice), 409
