"""The teacher's LMS tab."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.lms import links, report, roster_sync
from ardoise.lms.errors import Fault, LmsFailure
from ardoise.web.lms import launch
from ardoise.web.shared.current import current_site
from ardoise.web.shared.language import _
from ardoise.web.shared.login import viewer

blueprint = Blueprint("lms", __name__)
blueprint.register_blueprint(launch.blueprint)


TAB = "/courses/<course_id>/lms"
LINK = f"{TAB}/links/<int:link_id>"
COLUMN = f"{TAB}/columns/<int:column_id>"


@blueprint.get(TAB)
def index(course_id: str) -> str:
    return _tab(course_id, queued=request.args.get("queued", type=int))


@blueprint.post(f"{TAB}/code")
def make_code(course_id: str) -> str:
    return _tab(course_id, code=links.issue_link_code(current_site(), viewer(), course_id))


@blueprint.post(f"{LINK}/pull")
def pull(course_id: str, link_id: int) -> ResponseReturnValue:
    try:
        return _tab(
            course_id, pull=roster_sync.pull_class(current_site(), viewer(), course_id, link_id)
        )
    except LmsFailure as failure:
        return _tab(course_id, failure=failure), 502


@blueprint.post(f"{LINK}/send")
def send_again(course_id: str, link_id: int) -> ResponseReturnValue:
    column_id = request.form.get("column", type=int)
    count = report.send_again(current_site(), viewer(), course_id, link_id, column_id)
    return redirect(url_for(".index", course_id=course_id, queued=count), 303)


@blueprint.post(f"{LINK}/unlink")
def unlink(course_id: str, link_id: int) -> ResponseReturnValue:
    links.unlink(current_site(), viewer(), course_id, link_id)
    return redirect(url_for(".index", course_id=course_id), 303)


@blueprint.get(COLUMN)
def column(course_id: str, column_id: int) -> str:
    shown = report.column_report(current_site(), viewer(), course_id, column_id)
    return render_template("lms/column.html", context=shown.context, report=shown)


@blueprint.post(f"{COLUMN}/forget")
def forget_column(course_id: str, column_id: int) -> ResponseReturnValue:
    report.forget_column(current_site(), viewer(), course_id, column_id)
    return redirect(url_for(".index", course_id=course_id), 303)


def _tab(course_id: str, **outcome: object) -> str:
    shown = report.report(current_site(), viewer(), course_id)
    return render_template("lms/tab.html", context=shown.context, report=shown, **outcome)


@blueprint.app_template_global()
def fault_text(fault: Fault) -> str:
    return {
        Fault.UNREACHABLE: _("The LMS could not be reached."),
        Fault.TIMED_OUT: _("The LMS took too long to answer."),
        Fault.NO_TOKEN: _(
            "The LMS denied Ardoise access. Ask your administrator to check the tool."
        ),
        Fault.REFUSED: _("The LMS refused."),
        Fault.UNREADABLE: _("The LMS's reply could not be read."),
        Fault.TOO_LARGE: _("The LMS's reply is too long, or has no end."),
        Fault.FOREIGN_ADDRESS: _(
            "Nothing was sent to this address, which is not the registered LMS's."
        ),
        Fault.NOT_OFFERED: _(
            "The LMS does not share its class list. Ask your administrator to allow it, "
            "then open an activity once."
        ),
    }[fault]
