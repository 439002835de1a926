from flask import Blueprint, render_template

from ardoise import access
from ardoise.catalog.courses import open_course
from ardoise.current import current_site
from ardoise.lms.extra import INSTALL_COMMAND
from ardoise.web.login import viewer
from ardoise.web.security import csrf_exempt

blueprint = Blueprint("lms", __name__)


@blueprint.get("/courses/<course_id>/lms")
def index(course_id: str) -> str:
    seat = open_course(current_site(), viewer(), course_id)
    access.require_teacher(seat.member)
    return render_template("lms/missing_tab.html", seat=seat, command=INSTALL_COMMAND)


@blueprint.route("/lti/<path:_rest>", methods=["GET", "POST"])
@csrf_exempt
def any_launch(_rest: str) -> tuple[str, int]:
    return render_template("lms/missing.html", command=INSTALL_COMMAND), 501
