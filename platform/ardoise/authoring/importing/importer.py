"""A whole bank: each question is kept or listed with the reason."""

import logging
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from ardoise.authoring.importing.bank import BankQuestion, NotCarried
from ardoise.authoring.importing.conversion import Converter, title_of
from ardoise.authoring.importing.destination import ImportFolder
from ardoise.authoring.importing.language import likely_language
from ardoise.authoring.importing.names import one_line
from ardoise.authoring.importing.readers.bank_file import read_bank
from ardoise.base.errors import CannotProceed
from ardoise_graders.base.translations import Language
from ardoise_graders.items.compiler import Progress
from ardoise_graders.items.course import Settings
from ardoise_graders.sandbox.pool import Sandbox

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Kept:
    path: Path
    is_new: bool
    notes: tuple[str, ...]
    """What differs from Moodle."""


@dataclass(frozen=True)
class LeftOut:
    position: int
    line: int | None
    title: str
    reason: str


class LanguageSource(Enum):
    COURSE = auto()
    OPTION = auto()
    GUESS = auto()


@dataclass(frozen=True)
class ImportReport:
    kept: tuple[Kept, ...]
    left_out: tuple[LeftOut, ...]
    language: Language
    language_source: LanguageSource
    needs_listing: bool
    """A `course.yaml` was there, and does not know of the new items."""


def import_bank(
    bank: Path,
    folder: Path,
    sandbox: Sandbox,
    *,
    language: Language | None = None,
    reads_dollars: bool = False,
    progress: Progress | None = None,
) -> ImportReport:
    questions = read_bank(bank)
    destination = ImportFolder(folder, sandbox)
    settings, source = _settings(destination, language, questions)
    converter = Converter(settings, sandbox, reads_dollars)
    outcomes = []
    for position, question in enumerate(questions, 1):
        outcomes.append(_carry(question, position, converter, destination))
        if progress:
            progress(position, len(questions))
    kept = tuple(one for one in outcomes if isinstance(one, Kept))
    # An English course needs no file, and without one it takes in later imports by itself.
    if kept and source is not LanguageSource.COURSE and settings.language != "en":
        destination.start_course(settings.language, [one.path for one in kept])
    left_out = tuple(one for one in outcomes if isinstance(one, LeftOut))
    needs_listing = destination.has_course_file and any(one.is_new for one in kept)
    return ImportReport(kept, left_out, settings.language, source, needs_listing)


def _settings(
    destination: ImportFolder, asked: Language | None, questions: list[BankQuestion]
) -> tuple[Settings, LanguageSource]:
    if (settings := destination.settings) is None:
        source = LanguageSource.OPTION if asked else LanguageSource.GUESS
        return Settings(asked or likely_language(questions), ()), source
    if asked not in (None, settings.language):
        raise CannotProceed(
            f'The course in that folder has the language "{settings.language}". '
            f'Set "language: {asked}" in its course.yaml, or import into a new folder.'
        )
    return settings, LanguageSource.COURSE


def _carry(
    question: BankQuestion, position: int, converter: Converter, destination: ImportFolder
) -> Kept | LeftOut:
    title = title_of(question)
    try:
        item = converter.convert(question)
    except NotCarried as reason:
        return LeftOut(position, question.line, title, one_line(str(reason)))
    except Exception as error:
        logger.debug("Failed on question %d", position, exc_info=error)
        cause = one_line(f"{type(error).__name__}: {error!s:.200}")
        fault = f"Ardoise failed on this question ({cause}). Please report it as a bug."
        return LeftOut(position, question.line, title, fault)
    return Kept(*destination.place(item, title, question.category), item.notes)
