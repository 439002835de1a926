"""The review of a teacher's edits: what differs, what is in the way, what it does to students."""

import difflib
from itertools import islice

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.base.wording import Declined
from ardoise.publishing.editing.catalogue import open_file
from ardoise.publishing.editing.edits import WorkingFile, editing_files, reading_files
from ardoise.publishing.editing.merging import MAX_LINES
from ardoise.publishing.editing.reviewing import EditsReview, review_edits
from ardoise.publishing.live_files import digest_of
from ardoise.web.editor.routes import EDITOR, blueprint
from ardoise.web.shared.current import current_site
from ardoise.web.shared.forms import PostedForm, SentField
from ardoise.web.shared.language import _, language
from ardoise.web.shared.login import viewer

DIFF_LINES = 200


class FileForm(PostedForm):
    path = SentField()
    seen = SentField()


@blueprint.route(f"{EDITOR}/review", methods=["GET", "POST"])
def review(course_id: str) -> ResponseReturnValue:
    site, skipped = current_site(), request.args.getlist("skip")
    confirmed = request.form.get("confirmed")
    accepts = (lambda found: found.fingerprint == confirmed) if confirmed else None
    try:
        found = review_edits(site, viewer(), course_id, skipped, accepts)
    except Declined as declined:
        with reading_files(site, viewer(), course_id) as copy:
            found = EditsReview(copy.context, tuple(copy.edits()), frozenset(skipped))
        return _page(found, problems=declined.reasons), 409
    if not found.is_published:
        return _page(found), 409 if confirmed else 200
    if found.changes_a_key:
        return redirect(url_for("regrading.index", course_id=course_id, published=1), 303)
    flash(_("Published. Students now see these changes."))
    return redirect(url_for(".index", course_id=course_id), 303)


@blueprint.post(f"{EDITOR}/discard")
def discard(course_id: str) -> ResponseReturnValue:
    with editing_files(current_site(), viewer(), course_id) as copy:
        if request.form.get("all"):
            copy.discard(*copy.edited_paths())
        elif copy.read((form := FileForm()).path.data).stamp == form.seen.data:
            copy.discard(form.path.data)
        else:
            flash(_("That file has changed since. Read it again."))
    return redirect(url_for(".review", course_id=course_id), 303)


@blueprint.post(f"{EDITOR}/keep")
def keep(course_id: str) -> ResponseReturnValue:
    try:
        with editing_files(current_site(), viewer(), course_id) as copy:
            form = FileForm()
            copy.keep_mine(form.path.data, form.seen.data)
    except Declined as declined:
        flash(declined.reasons[0].to(language()))
    return redirect(url_for(".review", course_id=course_id), 303)


def publish_if_harmless(course_id: str, path: str, back: str) -> ResponseReturnValue:
    """At once, if only this item was edited and the review would have nothing to say."""
    site, to_review = current_site(), redirect(url_for(".review", course_id=course_id), 303)
    with reading_files(site, viewer(), course_id) as copy:
        opened, edited = open_file(site, copy, path), {each.path for each in copy.edits()}
    own = set(opened.paths) if opened.item else set()
    if not edited or not edited <= own:
        return to_review

    def accepts(found: EditsReview) -> bool:
        return found.is_harmless and all(file.path in own for file in found.files)

    try:
        if not review_edits(site, viewer(), course_id, accepts=accepts).is_published:
            return to_review
    except Declined:
        return to_review
    flash(_("Published. Students now see these changes."))
    return redirect(back, 303)


def _page(found: EditsReview, **reports: object) -> str:
    return render_template(
        "editor/review.html",
        context=found.context,
        edits=found,
        review=found.publication,
        diff_of=_diff,
        digest_of=digest_of,
        **reports,
    )


def _diff(file: WorkingFile) -> list[str]:
    """The start of it. Empty for a file that is not text."""
    before = WorkingFile(file.path, file.live, file.live)
    old, new = (each.text.splitlines() for each in (before, file))
    if not (before.is_text and file.is_text) or max(len(old), len(new)) > MAX_LINES:
        return []
    lines = list(islice(difflib.unified_diff(old, new, n=1), 3, DIFF_LINES + 4))
    return [*lines[:DIFF_LINES], *(["@@"] if lines[DIFF_LINES:] else [])]
