from pathlib import Path

import click

from ardoise.cli.storing import data_option, site_in
from ardoise.runtime.course import ItemRef
from ardoise.storage.private_file import private_file
from ardoise.teaching.answers.archive import whole_archive, zip_chunks


@click.command()
@click.argument("course")
@click.argument("assignment")
@click.argument("exercise", default="")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="The zip to write. By default, it is named after the assignment.",
)
@click.option("--all-attempts", is_flag=True, help="Add the attempts that do not count.")
@data_option
def answers(
    course: str, assignment: str, exercise: str, output: Path | None, all_attempts: bool, data: Path
) -> None:
    """Save the answers to ASSIGNMENT, or to one EXERCISE of it, as a zip."""
    with site_in(data) as site:
        archive = whole_archive(site, ItemRef(course, assignment, exercise))
        path = output or Path(archive.name)
        with private_file(path) as file:
            file.writelines(zip_chunks(site, archive, with_attempts=all_attempts))
    count = len({each.student.account.id for each in archive.work})
    click.echo(f"Saved the answers of {count} student{'s' * (count != 1)} to {path}.", err=True)
