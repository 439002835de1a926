from pathlib import Path

import click

from ardoise.base.errors import CannotProceed
from ardoise.cli.storing import data_option, site_in
from ardoise.cli.terminal import progress_bar, unconfined_option
from ardoise.publishing.publish import Published, publish_folder
from ardoise_graders.base.problems import BrokenFiles


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--as", "course_id", metavar="ID", help="Publish it under this id.")
@click.option("--yes", is_flag=True, help="Accept its effects on marks, work and running exams.")
@unconfined_option
@data_option
def publish(folder: Path, course_id: str | None, yes: bool, unconfined: bool, data: Path) -> None:
    """Compile the course in FOLDER and make it live, all or nothing."""
    with site_in(data, confined=not unconfined) as site, progress_bar("Compiling") as report:
        try:
            published = publish_folder(
                site, folder, course_id=course_id, has_consent=yes, progress=report
            )
        except BrokenFiles as broken:
            raise CannotProceed(f"Nothing was published from {folder}.\n{broken}") from broken
    for line in (*published.warnings, *published.effects):
        click.echo(line, err=True)
    click.echo(_summary(published))


def _summary(published: Published) -> str:
    course = published.course
    if not published.has_changed:
        return f"{course.id} is already live as it is."
    count, hidden = len(course.items), course.unpublished.items
    summary = f"Published {course.id}: {count} item{'' if count == 1 else 's'}."
    if hidden:
        summary += f" In no assignment, so for staff only: {', '.join(hidden)}."
    return summary
