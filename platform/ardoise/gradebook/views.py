"""The class's marks, for staff."""

import unicodedata
from collections.abc import Iterable

from flask import Blueprint, Response, abort, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from ardoise.catalog.course import Place
from ardoise.current import current_site
from ardoise.gradebook.export import grades_csv
from ardoise.gradebook.grid import Row, staff_grid
from ardoise.submissions.viewing import Submission, history
from ardoise.web.login import viewer

blueprint = Blueprint("gradebook", __name__, url_prefix="/courses/<course_id>")


@blueprint.get("/grades")
@blueprint.get("/grades/<assignment_id>")
def grades(course_id: str, assignment_id: str | None = None) -> str:
    """Students by one assignment's exercises; or by assignments, which each lead to theirs."""
    grid = staff_grid(current_site(), viewer(), course_id)
    ids = [each.id for each in grid.course.outline.assignments]
    if assignment_id is None and len(ids) != 1:
        return render_template("gradebook/course.html", grid=grid)
    if assignment_id not in (None, *ids):
        abort(404)
    index = ids.index(assignment_id or ids[0])
    return render_template("gradebook/assignment.html", grid=grid, index=index)


@blueprint.get("/grades.csv")
def download(course_id: str) -> Response:
    grid = staff_grid(current_site(), viewer(), course_id)
    # Without the byte order mark, Excel garbles accented names.
    response = Response(grades_csv(grid).encode("utf-8-sig"), mimetype="text/csv")
    name = secure_filename(f"{course_id}-grades.csv")
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


@blueprint.get("/grades/<assignment_id>/<item_id>/<int:account_id>")
def cell(account_id: int, **place: str) -> ResponseReturnValue:
    """Leads to the submission that gave the mark. Its page lists the others."""
    past = history(current_site(), viewer(), Place(**place), account_id)
    if not past.submissions:
        abort(404)
    return redirect(url_for("submissions.show", submission_id=max(past.submissions, key=_score).id))


@blueprint.app_template_filter()
def by_name(rows: Iterable[Row]) -> list[Row]:
    """Accents are set apart from their letters, so that É comes with E, and not after Z."""

    def letters(row: Row) -> str:
        name = unicodedata.normalize("NFKD", row.student.account.name).casefold()
        return "".join(each for each in name if not unicodedata.combining(each))

    return sorted(rows, key=letters)


def _score(submission: Submission) -> float:
    result = submission.result
    return -1 if result is None or result.score is None else result.score
