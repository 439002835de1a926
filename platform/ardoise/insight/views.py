from flask import Blueprint, abort

from ardoise.web.login import viewer

blueprint = Blueprint("insight", __name__)


@blueprint.get("/courses/<course_id>/insight")
def index(course_id: str) -> str:
    viewer()
    abort(404)
