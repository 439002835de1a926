from collections.abc import Iterator
from pathlib import Path

import click

from ardoise.authoring.importing import importer
from ardoise.authoring.importing.importer import ImportReport, LanguageSource
from ardoise.cli.terminal import progress_bar
from ardoise_graders.base.translations import LANGUAGES, Language
from ardoise_graders.sandbox.pool import Sandbox

_READINGS = {
    "en": "The course is in English, where an answer such as 4,303 is refused as ambiguous",
    "fr": "The course is in French, where an answer such as 4,303 is read as 4.303",
}
_LANGUAGE_SOURCES = {
    LanguageSource.COURSE: ", as it already was.",
    LanguageSource.OPTION: ".",
    LanguageSource.GUESS: ". That is a guess from the text: --language sets it.",
}
_FOR_ALL_QUESTIONS = (
    "Questions' names are now titles, which students see. "
    "Tags, ID numbers and penalties for further tries are not carried over."
)


@click.command("import")
@click.argument("bank", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--into",
    "folder",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="A new folder, a course, or a folder inside one. Nothing in it is overwritten.",
)
@click.option(
    "--language",
    type=click.Choice(LANGUAGES),
    help="That of a new course. By default, it is guessed from the text.",
)
@click.option("--dollar-maths", is_flag=True, help="Read $…$ as maths, which Moodle does not.")
def import_bank(bank: Path, folder: Path, language: Language | None, dollar_maths: bool) -> None:
    """Turn a Moodle XML or GIFT file into exercise files."""
    with Sandbox(confined=True) as sandbox, progress_bar("Importing") as progress:
        report = importer.import_bank(
            bank, folder, sandbox, language=language, reads_dollars=dollar_maths, progress=progress
        )
    for line in (*_changes(report, folder), *_omissions(report), *_summary(report, folder)):
        click.echo(line)
    if not report.kept:
        raise click.exceptions.Exit(1)


def _changes(report: ImportReport, folder: Path) -> Iterator[str]:
    for kept in report.kept:
        for note in kept.notes:
            yield f"Changed: {kept.path.relative_to(folder.resolve())}: {note}"


def _omissions(report: ImportReport) -> Iterator[str]:
    for one in report.left_out:
        place = f"line {one.line}" if one.line else f"question {one.position}"
        yield f'Left out: "{one.title}" ({place}): {one.reason}'


def _summary(report: ImportReport, folder: Path) -> Iterator[str]:
    total = len(report.kept) + len(report.left_out)
    known = sum(not kept.is_new for kept in report.kept)
    yield (
        f"Imported {len(report.kept)} of {total} question{'s' * (total > 1)} into {folder}"
        + (f" ({known} already there)." if known else ".")
    )
    if report.kept:
        yield _READINGS[report.language] + _LANGUAGE_SOURCES[report.language_source]
        yield _FOR_ALL_QUESTIONS
    if report.needs_listing:
        yield "Students will see the new items once an assignment in course.yaml lists them."
