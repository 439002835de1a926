from flask import Blueprint, abort

from ardoise.web.login import viewer

blueprint = Blueprint("marking", __name__)


@blueprint.get("/courses/<course_id>/marking")
def index(course_id: str) -> str:
    viewer()
    abort(404)
