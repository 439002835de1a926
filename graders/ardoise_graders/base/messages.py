"""Messages to students, from an author or from the grader."""

import html
import re
from collections.abc import Mapping
from pathlib import Path

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.translations import LANGUAGES, Language, load_translations

LOCALE_FOLDER = Path(__file__).parent.parent / "locale"
_CODE_SPAN = re.compile(r"`([^`]+)`")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Prose(Frozen):
    """Markdown, and the HTML made from it, which is safe to put in a page."""

    text: str
    html: str


class Message(Frozen):
    """Feedback, already worded in each language, so that a stored result never changes."""

    wordings: Mapping[Language, Prose]

    @classmethod
    def by_author(cls, prose: Prose) -> "Message":
        return cls(wordings=dict.fromkeys(LANGUAGES, prose))

    def to(self, language: Language) -> Prose:
        return self.wordings[language]


def storable(text: str) -> str:
    """Text without what databases and UTF-8 refuse: NUL and lone surrogates."""
    return _UNSTORABLE.sub("\ufffd", text)


def say(template: str, /, **values: object) -> Message:
    """Our own words: a gettext message with `{name}` fields and `code` between backticks.

    A value is plain text, a float (written as the language does), or another `Message`.
    """
    return Message(wordings={language: _word(template, values, language) for language in LANGUAGES})


def N_(template: str) -> str:
    """Marks for translation, as gettext's users do, a template that a table holds for `say`."""
    return template


def _word(template: str, values: Mapping[str, object], language: Language) -> Prose:
    translated = load_translations(LOCALE_FOLDER, language).gettext(template)
    markup = _CODE_SPAN.sub(r"<code>\1</code>", html.escape(translated, quote=False))
    fields = {name: _field(value, language) for name, value in values.items()}
    return Prose(
        text=translated.format_map({name: field.text for name, field in fields.items()}),
        html=markup.format_map({name: field.html for name, field in fields.items()}),
    )


def _field(value: object, language: Language) -> Prose:
    if isinstance(value, Message):
        return value.to(language)
    if isinstance(value, float):
        value = f"{value:.10g}".replace(".", "," if language == "fr" else ".")
    text = storable(str(value))
    return Prose(text=text, html=html.escape(text))
