from flask import Blueprint, abort

from ardoise.web.login import viewer

blueprint = Blueprint("lms", __name__)


@blueprint.get("/courses/<course_id>/lms")
def index(course_id: str) -> str:
    viewer()
    abort(404)
