from pathlib import Path

import click

from ardoise.authoring.checking import check_path
from ardoise.cli.terminal import progress_bar, unconfined_option
from ardoise_graders.sandbox.pool import Sandbox


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@unconfined_option
def check(path: Path, unconfined: bool) -> None:
    """Test the item or the course at PATH, and list every problem."""
    with Sandbox(confined=not unconfined) as sandbox, progress_bar("Checking") as progress:
        report = check_path(path, sandbox, progress)
    for problem in report.problems:
        click.secho(str(problem), fg="yellow" if problem.is_warning else "red")
    counts = {"error": len(report.errors), "warning": len(report.warnings)}
    found = " and ".join(_counted(count, noun) for noun, count in counts.items() if count)
    click.echo(f"Checked {_counted(report.item_count, 'item')}: {found or 'all is well'}.")
    if report.errors:
        raise click.exceptions.Exit(1)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
