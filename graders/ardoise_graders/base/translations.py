"""Gettext catalogues, read straight from their `.po` files so that none is ever stale."""

import gettext
import io
from functools import cache
from pathlib import Path
from typing import Literal, get_args

Language = Literal["en", "fr"]
LANGUAGES: tuple[Language, ...] = get_args(Language)


@cache
def load_translations(locale_folder: Path, language: Language) -> gettext.NullTranslations:
    """Every `LANGUAGE/*.po` under the folder, as one catalogue. English is the source."""
    # Imported late: grading a right answer words no message.
    from babel.messages.catalog import Catalog
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    merged = Catalog(locale=language, fuzzy=False)
    for path in sorted((locale_folder / language).glob("*.po")):
        with path.open("rb") as file:
            for message in read_po(file, locale=language):
                # The header too, for its rule of plurals.
                merged[message.id] = message
    compiled = io.BytesIO()
    write_mo(compiled, merged)
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
