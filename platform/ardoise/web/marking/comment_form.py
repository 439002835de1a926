"""A comment on a line of code, as it is typed."""

from wtforms import IntegerField
from wtforms.validators import DataRequired, Length, NumberRange

from ardoise.teaching.marking.rubrics import MAX_COMMENT_CHARACTERS
from ardoise.web.shared.forms import Checkbox, PostedForm, TextField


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
