"""Messages from feature code, rendered later: in English for commands, translated for pages."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from pathlib import Path

from babel.dates import format_date, format_time

from ardoise.base.errors import CannotProceed
from ardoise.base.text import decimal_text
from ardoise_graders.base.translations import Language, load_translations

_LOCALE_FOLDER = Path(__file__).parent.parent / "locale"


@dataclass(frozen=True)
class Wording:
    template: str
    values: Mapping[str, object] = field(default_factory=dict)
    """For its `{fields}`. A value may be a `Wording` too, a tuple, which is listed, or a
    time in the reader's zone."""
    plural: tuple[str, int] | None = None

    def to(self, language: Language) -> str:
        catalogue = load_translations(_LOCALE_FOLDER, language)
        if self.plural:
            text = catalogue.ngettext(self.template, *self.plural)
        else:
            text = catalogue.gettext(self.template)
        return text.format_map({name: _word(each, language) for name, each in self.values.items()})

    def __str__(self) -> str:
        return self.to("en")


class Declined(CannotProceed):
    """Nothing was changed, for these reasons."""

    def __init__(self, *reasons: Wording) -> None:
        super().__init__("\n".join(map(str, reasons)))
        self.reasons = reasons


def say(template: str, /, **values: object) -> Wording:
    return Wording(template, values)


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> Wording:
    """`say`, with a `{count}`. Extraction knows it by this name."""
    return Wording(singular, {"count": count, **values}, (plural, count))


def _word(value: object, language: Language) -> object:
    match value:
        case Wording():
            return value.to(language)
        case tuple():
            return ", ".join(str(_word(each, language)) for each in value)
        case datetime():
            day = format_date(value, "medium", locale=language)
            return f"{day}, {format_time(value, 'short', locale=language)}"
        case Decimal():
            return decimal_text(value, language)
    return value
