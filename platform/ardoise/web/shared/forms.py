"""What forms share. CSRF tokens and repeated forms are checked before any view runs."""

from flask import abort
from wtforms import Field, Form, StringField, ValidationError

from ardoise.accounts.passwords import MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH
from ardoise.web.shared.language import _


class TextField(StringField):
    """Empty if it was not sent."""

    data: str = ""

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = valuelist[0] if valuelist else ""


class SentField(TextField):
    """Our page always sends it, so a form without it is a bad request."""

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = valuelist[0] if valuelist else abort(400)


class NewPasswordForm(Form):
    password = SentField()
    again = SentField()

    def validate_again(self, again: Field) -> None:
        if again.data != self.password.data:
            raise ValidationError(_("The two passwords differ. Type them again."))


def first_error(form: Form) -> str | None:
    form.validate()
    return next((error for field in form for error in field.errors), None)


def password_length_error() -> str:
    limits = {"min": MIN_PASSWORD_LENGTH, "max": MAX_PASSWORD_LENGTH}
    return _("A password takes %(min)s to %(max)s characters.") % limits
