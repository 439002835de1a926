"""One student's marks, for them and for their staff."""

from typing import Any

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.base.errors import NotFound
from ardoise.base.wording import Declined
from ardoise.coursework.history import History, view_submission
from ardoise.policy.marks.inputs import WHOLE
from ardoise.runtime.course import ItemRef
from ardoise.teaching.gradebook import student_report
from ardoise.teaching.gradebook.overriding import MAX_REASON_LENGTH, TypedOverride, override
from ardoise.web.gradebook.routing import blueprint
from ardoise.web.question.block import QuestionBlock
from ardoise.web.question.stored import submission_block
from ardoise.web.shared.current import current_site
from ardoise.web.shared.forms import Checkbox, PostedForm, TextField
from ardoise.web.shared.language import language
from ardoise.web.shared.login import viewer


class OverrideForm(PostedForm):
    decision = TextField()
    points = TextField()
    reason = TextField()
    for_team = Checkbox()


@blueprint.get("/marks/<int:account_id>")
def student(course_id: str, account_id: int) -> str:
    report = student_report.report(current_site(), viewer(), course_id, account_id)
    return render_template("gradebook/student.html", **vars(report))


@blueprint.route("/marks/<int:account_id>/<assignment_id>", methods=["GET", "POST"])
@blueprint.route("/marks/<int:account_id>/<assignment_id>/<item_id>", methods=["GET", "POST"])
def explain(
    course_id: str, account_id: int, assignment_id: str, item_id: str = WHOLE
) -> ResponseReturnValue:
    place = ItemRef(course_id, assignment_id, item_id)
    if request.method != "POST":
        try:
            return _page(place, account_id, TypedOverride())
        except NotFound:
            member = student_report.member_behind(current_site(), viewer(), course_id, account_id)
        theirs: dict[str, Any] = dict(request.view_args or {}, account_id=member)
        return redirect(url_for(".explain", **theirs))
    form = TypedOverride(**OverrideForm().data)
    try:
        override(current_site(), viewer(), place, account_id, form)
    except Declined as declined:
        return _page(place, account_id, form, declined.reasons[0].to(language())), 422
    return redirect(url_for(".explain", **(request.view_args or {})), 303)


def _page(place: ItemRef, account_id: int, form: TypedOverride, problem: str = "") -> str:
    explanation = student_report.explain(current_site(), viewer(), place, account_id)
    return render_template(
        "gradebook/item.html" if explanation.item else "gradebook/assignment.html",
        **vars(explanation),
        q=_answer_shown(explanation),
        form=form,
        problem=problem,
        max_reason_length=MAX_REASON_LENGTH,
    )


def _answer_shown(explanation: student_report.Explanation) -> QuestionBlock | None:
    """The one that counts, or else the latest."""
    if not (explanation.item and explanation.answers):
        return None
    shown = explanation.item.counted or explanation.answers[0]
    submission = view_submission(current_site(), viewer(), shown.submission_id)
    return submission_block(submission, History(submission.author, ()))
