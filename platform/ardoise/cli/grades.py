from pathlib import Path

import click

from ardoise.catalog.lookup import published_course
from ardoise.cli.storing import data_option, print_utf8, site_in
from ardoise.cli.terminal import warn
from ardoise.gradebook.exports.sheets import grades_csv
from ardoise.gradebook.grid import whole_grid


@click.command()
@click.argument("course")
@data_option
def grades(course: str, data: Path) -> None:
    """Print the marks of COURSE as CSV."""
    with site_in(data) as site, site.database.reading() as session:
        grid = whole_grid(session, published_course(site, session, course))
    print_utf8(grades_csv(grid))
    if waiting := [row.student.account.login for row in grid.rows if row.marks.is_pending]:
        warn(f"these marks may yet change, as answers await a score: {', '.join(waiting)}.")
