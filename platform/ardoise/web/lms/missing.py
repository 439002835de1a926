from flask import Blueprint, render_template

from ardoise.base.lms_extra import INSTALL_COMMAND
from ardoise.policy import access
from ardoise.policy.courses import open_course
from ardoise.web.shared.current import current_site
from ardoise.web.shared.login import viewer
from ardoise.web.shared.security import csrf_exempt

blueprint = Blueprint("lms", __name__)


@blueprint.get("/courses/<course_id>/lms")
def index(course_id: str) -> str:
    context = open_course(current_site(), viewer(), course_id)
    access.require_teacher(context.member)
    return render_template("lms/missing_tab.html", context=context, command=INSTALL_COMMAND)


@blueprint.route("/lti/<path:_rest>", methods=["GET", "POST"])
@csrf_exempt
def any_launch(_rest: str) -> tuple[str, int]:
    return render_template("lms/missing.html", command=INSTALL_COMMAND), 501
