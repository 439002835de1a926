"""The page that gives a calendar's address, and the feed at that address."""

from flask import Blueprint, Response, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.accounts.calendar_feeds import account_for_feed, feed_key, revoke_feed, start_feed
from ardoise.policy.courses import courses_of
from ardoise.teaching.gradebook.progress import progress
from ardoise.web.calendar.feed import calendar_of
from ardoise.web.shared.agenda import Agenda
from ardoise.web.shared.current import current_site
from ardoise.web.shared.language import _
from ardoise.web.shared.login import viewer

blueprint = Blueprint("calendar", __name__)


@blueprint.get("/calendar")
def settings() -> str:
    key = feed_key(current_site(), viewer())
    # In the query, which is left out of the logs.
    address = key and url_for(".feed", key=key, _external=True)
    return render_template("calendar/settings.html", address=address)


@blueprint.post("/calendar")
def start() -> ResponseReturnValue:
    start_feed(current_site(), viewer())
    return redirect(url_for(".settings"), 303)


@blueprint.post("/calendar/revoke")
def revoke() -> ResponseReturnValue:
    revoke_feed(current_site(), viewer())
    flash(_("That address no longer works."))
    return redirect(url_for(".settings"), 303)


@blueprint.get("/calendar.ics")
def feed() -> Response:
    site = current_site()
    account = account_for_feed(site, request.args.get("key", "")) or abort(404)
    sheets = (
        sheet
        for context in courses_of(site, account)
        if not context.member.is_staff
        for sheet in Agenda(progress(site, account, context.course.id)).sheets
        if not sheet.set_aside()
    )
    return Response(calendar_of(sheets), mimetype="text/calendar")
