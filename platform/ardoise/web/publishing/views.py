"""The Publish tab, and starting a course."""

import io
from collections.abc import Callable

from flask import Blueprint, abort, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from ardoise.base.wording import Declined, say
from ardoise.policy.courses import may_start_course
from ardoise.publishing import confirming, uploading
from ardoise.publishing.archive import MAX_ARCHIVE_BYTES
from ardoise.publishing.uploading import Zip
from ardoise.web.shared.current import current_site
from ardoise.web.shared.forms import PostedForm, SentField, TextField
from ardoise.web.shared.language import _, language
from ardoise.web.shared.login import viewer
from ardoise.web.shared.size_limits import allow_body
from ardoise.web.shared.urls import next_address
from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.sandbox.errors import SandboxUnavailable

blueprint = Blueprint("publishing", __name__)

TAB = "/courses/<course_id>/publish"
MAX_REQUEST_BYTES = 4 * MAX_ARCHIVE_BYTES
"""Well over a zip's limit, so that one that is too large gets its own message."""


class NewCourseForm(PostedForm):
    id = SentField()
    first_day = TextField()


@blueprint.url_value_preprocessor
def _make_room(_endpoint: str | None, _values: object) -> None:
    # The CSRF check reads the form before the view runs.
    is_sent = request.method == "POST" and current_user.is_authenticated
    if is_sent and may_start_course(current_site(), viewer()):
        allow_body(MAX_REQUEST_BYTES, stated=MAX_ARCHIVE_BYTES)


@blueprint.get(TAB)
def index(course_id: str, **reports: object) -> str:
    live = uploading.open_live(current_site(), viewer(), course_id)
    return _page("index", context=live.context, published_at=live.published_at, **reports)


@blueprint.post(TAB)
def update(course_id: str) -> ResponseReturnValue:
    return _attempt(
        lambda: uploading.upload_update(current_site(), viewer(), course_id, _given()),
        lambda **reports: index(course_id, **reports),
    )


@blueprint.post(f"{TAB}/again")
def publish_again(course_id: str) -> ResponseReturnValue:
    site, account = current_site(), viewer()

    def upload() -> str:
        live = uploading.live_sources(site, account, course_id)
        given = _given() if request.files.get("file") else live
        form = NewCourseForm()
        return uploading.upload_new(site, account, form.id.data, given, form.first_day.data)

    return _attempt(upload, lambda **reports: index(course_id, **reports))


@blueprint.get(f"{TAB}/sources.zip")
def download(course_id: str) -> ResponseReturnValue:
    sources = uploading.live_sources(current_site(), viewer(), course_id)
    reply = send_file(io.BytesIO(sources.content), as_attachment=True, download_name=sources.name)
    reply.headers["Cache-Control"] = "no-store"
    return reply


@blueprint.route("/publish", methods=["GET", "POST"])
def start() -> ResponseReturnValue:
    site, account = current_site(), viewer()
    if not may_start_course(site, account):
        abort(403)
    if request.method != "POST":
        return _page("start")
    return _attempt(
        lambda: uploading.upload_new(site, account, NewCourseForm().id.data, _given()),
        lambda **reports: _page("start", **reports),
    )


@blueprint.route("/publish/<key>", methods=["GET", "POST"])
def review(key: str) -> ResponseReturnValue:
    confirmed = request.form.get("confirmed")
    try:
        found = confirming.review_upload(current_site(), viewer(), key, confirmed)
    except Declined as declined:
        title, advice = _("Not available"), declined.reasons[0].to(language())
        return render_template("error.html", code=409, title=title, advice=advice), 409
    if not found.is_published:
        return _page(
            "review", context=found.context, review=found, key=key
        ), 409 if confirmed else 200
    flash(_("The course is published."))
    course_id = found.change.new.id
    if found.context is None:
        return redirect(url_for("classlist.index", course_id=course_id), 303)
    return redirect(
        url_for(".index", course_id=course_id, regrade=1 if found.notices else None), 303
    )


@blueprint.post("/publish/<key>/discard")
def discard(key: str) -> ResponseReturnValue:
    confirming.discard_upload(current_site(), viewer(), key)
    return redirect(next_address(), 303)


def _attempt(upload: Callable[[], str], page: Callable[..., str]) -> ResponseReturnValue:
    try:
        return redirect(url_for(".review", key=upload()), 303)
    except Declined as declined:
        return page(problems=declined.reasons), 400
    except BrokenFiles as broken:
        return page(faults=broken.problems), 422
    except SandboxUnavailable:
        cause = say("The server cannot run Python just now, so nothing was published. Try again.")
        return page(problems=[cause]), 503


def _given() -> Zip:
    if not (file := request.files.get("file")):
        raise Declined(say("Choose a zip file first."))
    return Zip(file.filename or "", file.read(MAX_ARCHIVE_BYTES + 1))


def _page(name: str, **values: object) -> str:
    megabytes = MAX_ARCHIVE_BYTES // 10**6
    return render_template(f"publishing/{name}.html", megabytes=megabytes, **values)
