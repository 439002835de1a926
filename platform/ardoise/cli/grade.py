import json
from functools import partial
from pathlib import Path

import click

from ardoise.authoring.answers import grade_given, question_of
from ardoise.authoring.transcript import transcript
from ardoise.cli.terminal import unconfined_option
from ardoise_graders.base.results import verdict
from ardoise_graders.items.compiler import compile_item
from ardoise_graders.items.parallel import in_parallel
from ardoise_graders.sandbox.pool import Sandbox

_FILE = click.Path(exists=True, dir_okay=False, readable=False, path_type=Path)


@click.command()
@click.argument("exercise", type=_FILE)
@click.argument("files", nargs=-1, type=_FILE)
@click.option("--answer", "answers", multiple=True, help="An answer as typed, or JSON for ids.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each.")
@click.option("--variant", default=1, show_default=True, metavar="N", help="Grade on this one.")
@unconfined_option
def grade(
    exercise: Path,
    files: tuple[Path, ...],
    answers: tuple[str, ...],
    as_json: bool,
    variant: int,
    unconfined: bool,
) -> None:
    """Grade FILES, then each --answer, against EXERCISE, with no server or database."""
    submissions: list[Path | str] = [*files, *answers]
    with Sandbox(confined=not unconfined) as sandbox:
        version = compile_item(exercise, sandbox)
        work = partial(grade_given, question_of(version, variant), sandbox=sandbox)
        for given, result in zip(submissions, in_parallel(work, submissions), strict=True):
            if as_json:
                click.echo(json.dumps(verdict(result, version.language)))
            else:
                click.echo(transcript(str(given), result, version.language))
    if not submissions:
        click.echo("Nothing to grade: give files, or --answer.", err=True)
