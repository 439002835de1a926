"""The files of a submission, and of one's own draft."""

from flask import Blueprint, Response, url_for

from ardoise.coursework.files.reading import draft_files, stored_files, submitted_files
from ardoise.coursework.history import Submission
from ardoise.runtime.course import ItemRef
from ardoise.web.files.serving import file_response
from ardoise.web.files.viewer import ViewedFile, viewed_files
from ardoise.web.shared.current import current_site
from ardoise.web.shared.login import viewer
from ardoise.web.shared.urls import ITEM_ROUTE

blueprint = Blueprint("files", __name__)


@blueprint.app_template_global()
def files_to_view(submission: Submission) -> list[ViewedFile]:
    url = url_for("submissions.show", submission_id=submission.id)
    return list(viewed_files(stored_files(submission.work_id, submission.answer), url))


@blueprint.get("/submissions/<int:submission_id>/files/<int:number>")
def submitted(submission_id: int, number: int) -> Response:
    return file_response(submitted_files(current_site(), viewer(), submission_id), number)


@blueprint.get(f"{ITEM_ROUTE}/files/<int:number>")
def drafted(number: int, **place: str) -> Response:
    return file_response(draft_files(current_site(), viewer(), ItemRef(**place)), number)
