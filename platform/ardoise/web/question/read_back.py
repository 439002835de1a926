"""Says how an answer is read, as it is typed. It is told the notation, and never sees a key."""

from dataclasses import asdict, dataclass
from typing import TypeVar

from flask import Blueprint, Response, abort, current_app, jsonify, request
from markupsafe import Markup, escape
from pydantic import ValidationError

from ardoise.web.shared.language import _, language
from ardoise.web.shared.login import viewer
from ardoise_graders.formulas.latex import latex
from ardoise_graders.formulas.notation import FormulaNotation
from ardoise_graders.question import Answer, Unreadable
from ardoise_graders.typed.grid import boxes_of, text_in_form
from ardoise_graders.typed.measurements import read_measurement
from ardoise_graders.typed.notation import Notation
from ardoise_graders.typed.number_text import show_number

Model = TypeVar("Model", Notation, FormulaNotation)

blueprint = Blueprint("read_back", __name__)


@dataclass(frozen=True)
class ReadBack:
    html: str
    is_readable: bool


@blueprint.app_template_global()
def read_back(notation: Notation, answer: Answer) -> ReadBack:
    if answer is None or (isinstance(answer, str) and not answer.strip()):
        return ReadBack("", is_readable=False)
    try:
        if notation.asks_unit:
            typed = read_measurement(notation, answer)
            unit = typed.unit_text.replace("*", "·")
            return _read_as(f"{show_number(typed.value, language())}\u00a0{unit}")
        values = notation.read(answer)
    except Unreadable as unreadable:
        return ReadBack(unreadable.message.to(language()).html, is_readable=False)
    texts = [show_number(value, language()) for value in values]
    reading = notation.join(texts) if notation.shape else texts[0]
    if notation.unit:
        reading += notation.unit if notation.unit == "°" else f"\u00a0{notation.unit}"
    return _read_as(reading)


@blueprint.app_template_global()
def read_formula(notation: FormulaNotation, answer: Answer) -> ReadBack:
    if answer is None or (isinstance(answer, str) and not answer.strip()):
        return ReadBack("", is_readable=False)
    try:
        node = notation.read(answer)
    except Unreadable as unreadable:
        return ReadBack(unreadable.message.to(language()).html, is_readable=False)
    typeset = Markup('<span class="arithmatex">\\({}\\)</span>')
    return _read_as(typeset.format(latex(node, language())))


def _read_as(reading: str) -> ReadBack:
    markup = Markup('<span class="reading">{}</span>').format(reading)
    return ReadBack(escape(_("Read as: %(reading)s")) % {"reading": markup}, is_readable=True)


@blueprint.post("/reading")
def of_boxes() -> Response:
    notation = _notation(Notation)
    answer = text_in_form(notation, request.form, request.form["field"])
    return jsonify(asdict(read_back(notation, answer)))


@blueprint.post("/reading/paste")
def of_paste() -> Response:
    """The boxes that a text fills, or null if it is not a whole answer."""
    notation, text = _notation(Notation), request.form["text"]
    is_whole = read_back(notation, text).is_readable
    return jsonify(boxes=boxes_of(notation, text) if is_whole else None)


@blueprint.post("/reading/formula")
def of_formula() -> Response:
    notation = _notation(FormulaNotation)
    return jsonify(asdict(read_formula(notation, request.form.get(request.form["field"], ""))))


def _notation(model: type[Model]) -> Model:
    # An author's preview has no accounts.
    if hasattr(current_app, "login_manager"):
        viewer()
    try:
        return model.model_validate_json(request.form["notation"])
    except ValidationError:
        abort(400)
