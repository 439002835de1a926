"""A marking and a comment on a line, as they are typed."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence

from werkzeug.datastructures import MultiDict
from wtforms import Field, Form, IntegerField
from wtforms.validators import DataRequired, Length, NumberRange

from ardoise.base.text import decimal_text, read_decimal
from ardoise.teaching.marking.rubrics import MAX_COMMENT_CHARACTERS, Marking, WrittenPart
from ardoise.web.shared.forms import Checkbox, PostedForm, TextField
from ardoise_graders.kinds.written import Criterion

_POINTS = re.compile(r"[0-9]{1,7}(?:[.,][0-9]{0,2})?|[.,][0-9]{1,2}")
_FITS = Length(max=MAX_COMMENT_CHARACTERS)


class PointsField(Field):
    """A blank is no zero: the marker may have skipped the line."""

    def process_formdata(self, valuelist: list[str]) -> None:
        text = unicodedata.normalize("NFKC", "".join(valuelist[:1])).strip()
        self.data = read_decimal(text) if _POINTS.fullmatch(text) else None


class CommentField(TextField):
    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = "".join(valuelist[:1]).replace("\r\n", "\n").strip()


class LineCommentForm(PostedForm):
    comment_id = IntegerField()
    line = IntegerField()
    text = CommentField(validators=[DataRequired(), _FITS])
    reused = CommentField()
    delete = Checkbox()

    def fits(self, lines: int) -> bool:
        self.text.data = "\n".join(filter(None, [self.text.data, self.reused.data]))
        return self.validate({"line": [NumberRange(1, lines)]})


class MarkingForm(Form):
    """`marking_form` adds a rubric's fields."""

    seen = IntegerField(default=0)

    def marking(self, parts: Sequence[WrittenPart]) -> Marking:
        given = {
            part.id: part.given(
                (self[field_name(part, each)].data for each in part.criteria),
                self[field_name(part)].data,
            )
            for part in parts
        }
        return Marking(parts=given)


def marking_form(parts: Sequence[WrittenPart], typed: MultiDict[str, str]) -> MarkingForm:
    fields: dict[str, Field] = {field_name(one): CommentField(validators=[_FITS]) for one in parts}
    for part in parts:
        for each in part.criteria:
            fields[field_name(part, each)] = PointsField(validators=[NumberRange(0, each.points)])
    form: MarkingForm = type("RubricForm", (MarkingForm,), fields)(typed)
    return form


def field_name(part: WrittenPart, criterion: Criterion | None = None) -> str:
    """Of the comment, or of a criterion's points: these never pass to one of another worth."""
    names = (part.id, criterion.id, criterion.points.normalize()) if criterion else (part.id,)
    return "f" + hashlib.sha256(repr(names).encode()).hexdigest()[:12]


def as_typed(parts: Sequence[WrittenPart], marking: Marking, language: str) -> dict[str, str]:
    """An earlier marking, as far as it fits the present rubric."""
    typed = {}
    for part in parts:
        if given := marking.parts.get(part.id):
            typed[field_name(part)] = given.comment
            for award in given.awards:
                points = decimal_text(award.points.normalize(), language)
                typed[field_name(part, award.criterion)] = points
    return typed
