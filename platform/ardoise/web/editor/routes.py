"""The blueprint that the editor's views share."""

from flask import Blueprint

blueprint = Blueprint("editor", __name__)

EDITOR = "/courses/<course_id>/edit"
