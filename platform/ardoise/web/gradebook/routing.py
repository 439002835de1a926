from flask import Blueprint

blueprint = Blueprint("gradebook", __name__, url_prefix="/courses/<course_id>")
