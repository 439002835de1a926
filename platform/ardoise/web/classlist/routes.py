from flask import Blueprint

blueprint = Blueprint("classlist", __name__)

CLASS = "/courses/<course_id>/class"
PERSON = f"{CLASS}/<int:account_id>"
