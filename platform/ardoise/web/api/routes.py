"""The routes under /api/v1."""

import json
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import wraps

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import JsonValue
from werkzeug import exceptions
from werkzeug.datastructures import WWWAuthenticate

from ardoise.accounts.people import Account
from ardoise.accounts.rate_limits import SUBMISSIONS
from ardoise.accounts.tokens import account_for_token
from ardoise.coursework.exams.sitting import start_exam
from ardoise.coursework.files.reading import submitted_files
from ardoise.coursework.files.submitting import TakesNoFile, submit_files
from ardoise.coursework.history import Submission, commented_code, view_submission
from ardoise.coursework.submitting import submit
from ardoise.policy.access import SubmissionState
from ardoise.policy.courses import open_course, own_items
from ardoise.runtime.course import ItemRef
from ardoise.teaching.gradebook.grid import Grid, GridRow, visible_grid
from ardoise.teaching.insight.remarks import remarks_json
from ardoise.web.api.errors import error_reply
from ardoise.web.files.receiving import is_multipart, make_room
from ardoise.web.files.serving import file_response
from ardoise.web.shared.current import current_site
from ardoise.web.shared.rate_limits import check_rate_limit
from ardoise.web.shared.request_time import received_at
from ardoise_graders.base.results import Result, Status, verdict
from ardoise_graders.question import Answer, Unreadable

blueprint = Blueprint("api", __name__, url_prefix="/api/v1")

View = Callable[..., ResponseReturnValue]


def _with_token(view: View) -> View:
    """Gives the view its caller, and keeps its errors from the pages' handlers."""

    @wraps(view)
    def guarded(**arguments: object) -> ResponseReturnValue:
        try:
            return view(_caller(), **arguments)
        except Exception as error:
            return error_reply(error)

    return guarded


@blueprint.get("/courses/<course_id>/assignments/<assignment_id>")
@_with_token
def get_assignment(caller: Account, course_id: str, assignment_id: str) -> ResponseReturnValue:
    items = own_items(current_site(), caller, course_id, assignment_id)
    return {
        "items": [
            {"id": item.id, "type": item.kind, "title": item.title, "points": float(item.points)}
            for item in items
        ]
    }


@blueprint.post("/courses/<course_id>/assignments/<assignment_id>/exercises/<item_id>/submissions")
@_with_token
def post_submission(
    caller: Account, course_id: str, assignment_id: str, item_id: str
) -> ResponseReturnValue:
    site, place = current_site(), ItemRef(course_id, assignment_id, item_id)
    check_rate_limit(SUBMISSIONS, caller)
    key = request.headers.get("Idempotency-Key")
    try:
        if is_multipart():
            submission = _submit_files(caller, place, key)
        else:
            submission = submit(
                site,
                caller,
                place,
                _posted_answer(),
                idempotency_key=key,
                received_at=received_at(),
            )
    except Unreadable as unreadable:
        language = open_course(site, caller, course_id).course.outline.language
        return verdict(Result(status=Status.INVALID, message=unreadable.message), language), 422
    status = 422 if submission.state is SubmissionState.INVALID else 201
    address = url_for(".get_submission", submission_id=submission.id)
    return _verdict(submission), status, {"Location": address}


@blueprint.post("/courses/<course_id>/assignments/<assignment_id>/sitting")
@_with_token
def post_sitting(caller: Account, course_id: str, assignment_id: str) -> ResponseReturnValue:
    ends_at = start_exam(current_site(), caller, course_id, assignment_id, _posted_access_code())
    return {"ends_at": ends_at and ends_at.isoformat()}


@blueprint.get("/submissions/<int:submission_id>")
@_with_token
def get_submission(caller: Account, submission_id: int) -> ResponseReturnValue:
    submission = view_submission(current_site(), caller, submission_id)
    fields = {**_verdict(submission), "answer": submission.answer}
    if listing := commented_code(current_site(), submission):
        fields["comments"] = [{"line": each.line, "text": each.text} for each in listing.comments]
    return fields


@blueprint.get("/submissions/<int:submission_id>/files/<int:number>")
@_with_token
def get_file(caller: Account, submission_id: int, number: int) -> ResponseReturnValue:
    return file_response(submitted_files(current_site(), caller, submission_id), number)


@blueprint.get("/courses/<course_id>/grades")
@_with_token
def get_grades(caller: Account, course_id: str) -> ResponseReturnValue:
    grid = visible_grid(current_site(), caller, course_id)
    return {"students": [_student(grid, row) for row in grid.rows]}


@blueprint.after_app_request
def _routing_errors_as_json(response: Response) -> Response:
    # A request that matches no route belongs to no blueprint, so the pages have answered it.
    error = request.routing_exception
    is_ours = request.path.startswith(f"{blueprint.url_prefix}/")
    return error_reply(error) if error and is_ours and response.status_code >= 400 else response


def _caller() -> Account:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer" and (account := account_for_token(current_site(), token.strip())):
        return account
    raise exceptions.Unauthorized(
        "Send the header `Authorization: Bearer TOKEN`, with a token from `ardoise token`.",
        www_authenticate=WWWAuthenticate("Bearer"),
    )


def _submit_files(caller: Account, place: ItemRef, key: str | None) -> Submission:
    try:
        make_room(caller, place)
    except TakesNoFile:
        raise exceptions.BadRequest(
            'This item takes no file. Send a JSON object, such as {"answer": "15"}.'
        ) from None
    at = received_at()
    sent = [(file.filename or "", file.stream) for _, file in request.files.items(multi=True)]
    return submit_files(current_site(), caller, place, sent, idempotency_key=key, received_at=at)


def _posted_answer() -> Answer:
    try:
        answer: Answer = json.loads(request.get_data())["answer"]
    except (ValueError, RecursionError, KeyError, TypeError) as error:
        raise exceptions.BadRequest('Send a JSON object, such as {"answer": "15"}.') from error
    return answer


def _posted_access_code() -> str:
    with suppress(ValueError, RecursionError, AttributeError):
        code = json.loads(request.get_data() or "{}").get("access_code", "")
        if isinstance(code, str):
            return code
    raise exceptions.BadRequest('Send a JSON object, such as {"access_code": "K7"}, or nothing.')


def _verdict(submission: Submission) -> dict[str, JsonValue]:
    fields: dict[str, JsonValue] = {"id": submission.id, "status": submission.state.value}
    if submission.version.kind == "file":
        fields |= {"received_at": submission.received_at.isoformat(), "files": submission.answer}
    if submission.result:
        remarks = remarks_json(current_site(), submission.place, submission.result)
        return fields | verdict(submission.result, submission.version.language) | remarks
    return (
        fields
        if submission.state is SubmissionState.RECEIVED
        else fields | {"score": None, "parts": []}
    )


def _student(grid: Grid, row: GridRow) -> JsonValue:
    fields: dict[str, JsonValue] = {
        "login": row.student.account.login,
        "name": row.student.account.name,
        "marks": {key: _number(points) for key, points in grid.points_of(row).items()},
        "total": _number(grid.total_of(row)),
    }
    if grid.course.outline.drop:
        fields["dropped"] = [
            each.assignment.id for each in row.marks.assignments if each.is_dropped
        ]
    return fields


def _number(points: Decimal | None) -> float | None:
    return None if points is None else float(points)
