"""A past submission: what was sent, and what came back."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from ardoise.coursework.history import history, history_page, sender_of, view_submission
from ardoise.policy.teams.authors import is_behind
from ardoise.web.drafts.replies import restore_as_draft
from ardoise.web.question.stored import past_submissions, submission_block
from ardoise.web.shared.current import current_site
from ardoise.web.shared.login import viewer

blueprint = Blueprint("submissions", __name__, url_prefix="/submissions/<int:submission_id>")


@blueprint.get("")
def show(submission_id: int) -> str:
    site, account = current_site(), viewer()
    submission = view_submission(site, account, submission_id)
    past = history(site, account, submission.place, submission.author.account.id)
    return render_template(
        "submissions/submission.html",
        submission=submission,
        q=submission_block(submission, past),
        is_own=is_behind(account, submission.author, submission.id),
        sender=sender_of(site, submission),
    )


@blueprint.get("/history")
def list_all(submission_id: int) -> str:
    """All that counts for the same item. A team's answer is in the list of each member."""
    site, account = current_site(), viewer()
    submission = view_submission(site, account, submission_id)
    author_id = request.args.get("of", submission.author.account.id, int)
    page = request.args.get("page", 1, int)
    listed = history_page(site, account, submission.place, author_id, page)
    return render_template(
        "submissions/history.html",
        submission=submission,
        listed=listed,
        rows=past_submissions(listed.submissions),
    )


@blueprint.post("/restore")
def restore(submission_id: int) -> ResponseReturnValue:
    """Makes it the draft again."""
    submission = view_submission(current_site(), viewer(), submission_id)
    if not is_behind(viewer(), submission.author, submission.id):
        abort(403)
    return restore_as_draft(submission)
