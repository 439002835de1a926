from flask import Blueprint, abort

from ardoise.web.login import viewer

blueprint = Blueprint("publishing", __name__)


@blueprint.get("/courses/<course_id>/publish")
def index(course_id: str) -> str:
    viewer()
    abort(404)
