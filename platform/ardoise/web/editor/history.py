"""The History tab."""

import shlex

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.base.ids import LARGEST_ID
from ardoise.base.wording import Declined
from ardoise.publishing.history import log, restoring
from ardoise.web.editor.routes import blueprint
from ardoise.web.shared.current import current_site
from ardoise.web.shared.formats import whole_number
from ardoise.web.shared.forms import PostedForm, TextField
from ardoise.web.shared.language import _
from ardoise.web.shared.login import viewer

HISTORY = "/courses/<course_id>/history"


class RestoreForm(PostedForm):
    path = TextField()
    """Empty for the whole course."""


@blueprint.get(HISTORY)
def history(course_id: str) -> str:
    before = min(whole_number(request.args.get("before", "")), LARGEST_ID)
    page = log.open_history(current_site(), viewer(), course_id, before)
    refs = url_for("git.refs", course_id=page.context.course.id, _external=True)
    clone = shlex.join(["git", "clone", refs.removesuffix("/info/refs")])
    return render_template(
        "editor/history.html", context=page.context, page=page, clone_command=clone
    )


@blueprint.get(f"{HISTORY}/<commit_id>")
def history_change(course_id: str, commit_id: str, **reports: object) -> str:
    only = request.args.get("file")
    change = log.open_change(current_site(), viewer(), course_id, commit_id, only)
    page = {"context": change.context, "change": change, **reports}
    return render_template("editor/history_change.html", **page)


@blueprint.post(f"{HISTORY}/<commit_id>")
def restore(course_id: str, commit_id: str) -> ResponseReturnValue:
    only = RestoreForm().path.data or None
    try:
        restoring.restore(current_site(), viewer(), course_id, commit_id, only)
    except Declined as declined:
        return history_change(course_id, commit_id, problems=declined.reasons), 409
    flash(_("The earlier files are among your edits. Students see nothing until you publish."))
    return redirect(url_for(".review", course_id=course_id), 303)
