"""What forms share. CSRF tokens and repeated forms are checked before any view runs."""

from enum import StrEnum
from typing import Any, Generic, TypeVar

from flask import abort, request
from wtforms import BooleanField, Field, Form, StringField, ValidationError

from ardoise.web.shared.language import _

_Choice = TypeVar("_Choice", bound=StrEnum)


class PostedForm(Form):
    """Filled in from the request."""

    def __init__(self) -> None:
        super().__init__(request.form)


class TextField(StringField):
    """Empty if it was not sent."""

    data: str = ""

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = valuelist[0] if valuelist else ""


class SentField(TextField):
    """Our page always sends it, so a form without it is a bad request."""

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = valuelist[0] if valuelist else abort(400)


class Checkbox(BooleanField):
    """Also a button: true if it was sent, whatever its value."""

    false_values = ()


class ChoiceField(Field, Generic[_Choice]):
    """Our page offers these values only, so any other is a bad request."""

    data: _Choice

    def __init__(self, choices: type[_Choice], **options: Any) -> None:
        super().__init__(**options)
        self._choices = {each.value: each for each in choices}

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = self._choices.get(valuelist[0] if valuelist else self.data) or abort(400)


class NewPasswordForm(PostedForm):
    password = SentField()
    again = SentField()

    def validate_again(self, again: Field) -> None:
        if again.data != self.password.data:
            raise ValidationError(_("The two passwords differ. Type them again."))


def first_error(form: Form) -> str | None:
    form.validate()
    return next((error for field in form for error in field.errors), None)
