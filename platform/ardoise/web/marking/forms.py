"""A marking, and a comment on a line of code, as they are typed into forms."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence

from werkzeug.datastructures import MultiDict
from wtforms import Field, IntegerField
from wtforms.fields.core import UnboundField
from wtforms.form import BaseForm
from wtforms.validators import DataRequired, Length, NumberRange

from ardoise.base.text import decimal_text
from ardoise.teaching.marking.rubrics import MAX_COMMENT_CHARACTERS, Marking, WrittenPart
from ardoise.web.shared.forms import Checkbox, PostedForm, TextField
from ardoise_graders.base.decimals import read_decimal
from ardoise_graders.question import Criterion

_POINTS = re.compile(r"[0-9]{1,7}(?:[.,][0-9]{0,2})?|[.,][0-9]{1,2}")


class CommentField(TextField):
    validators = (Length(max=MAX_COMMENT_CHARACTERS),)

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = "".join(valuelist[:1]).replace("\r\n", "\n").strip()


class LineCommentForm(PostedForm):
    comment_id = IntegerField()
    line = IntegerField()
    text = CommentField()
    reused = CommentField()
    delete = Checkbox()

    def fits(self, lines: int) -> bool:
        """A reused comment is added to what is typed."""
        self.text.data = "\n".join(filter(None, [self.text.data, self.reused.data]))
        return self.validate({"line": [NumberRange(1, lines)], "text": [DataRequired()]})


class PointsField(Field):
    def process_formdata(self, valuelist: list[str]) -> None:
        text = unicodedata.normalize("NFKC", "".join(valuelist[:1])).strip()
        # A blank is no zero: the marker may have skipped the line.
        self.data = read_decimal(text) if _POINTS.fullmatch(text) else None


class MarkingForm(BaseForm):
    def __init__(self, parts: Sequence[WrittenPart], typed: MultiDict[str, str]) -> None:
        super().__init__([("seen", UnboundField(IntegerField, default=0))])
        for part in parts:
            self[field_name(part)] = UnboundField(CommentField)
            for line in part.criteria:
                within = [NumberRange(0, line.points)]
                self[field_name(part, line)] = UnboundField(PointsField, validators=within)
        self.process(typed)

    def marking(self, parts: Sequence[WrittenPart]) -> Marking:
        given = {}
        for part in parts:
            points = (self[field_name(part, line)].data for line in part.criteria)
            given[part.id] = part.given(points, self[field_name(part)].data)
        return Marking(parts=given)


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
