from pathlib import Path

import click

from ardoise.cli.terminal import unconfined_option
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
        if exercise.with_suffix(".py").exists():
            sandbox.start_in_background()
        # Imported while the sandbox starts, which takes about as long.
        from ardoise.authoring.answers import printed_results

        for text in printed_results(exercise, submissions, variant, sandbox, as_json=as_json):
            click.echo(text)
    if not submissions:
        click.echo("Nothing to grade: give files, or --answer.", err=True)
