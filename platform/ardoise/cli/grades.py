from pathlib import Path

import click

from ardoise.cli.storing import data_option, print_utf8, site_in
from ardoise.cli.terminal import warn
from ardoise.policy.courses import published_course
from ardoise.policy.terms_loader import load_terms
from ardoise.teaching.gradebook import cache
from ardoise.teaching.gradebook.exports.sheets import grades_csv
from ardoise.teaching.gradebook.grid import whole_grid


@click.command()
@click.argument("course")
@click.option(
    "--rebuild", is_flag=True, help="Also rebuild the cache behind the gradebook's pages."
)
@data_option
def grades(course: str, rebuild: bool, data: Path) -> None:
    """Print the marks of COURSE as CSV."""
    with site_in(data) as site:
        with site.database.reading() as session:
            grid = whole_grid(session, published_course(site, session, course))
            being_sat = load_terms(session, grid.course).uncollected
        if rebuild:
            cache.rebuild(site, grid.course.id)
    print_utf8(grades_csv(grid))
    if waiting := [row.student.account.login for row in grid.rows if row.marks.is_pending]:
        warn(f"these marks may yet change, as answers await a score: {', '.join(waiting)}.")
    for exam_id in sorted(being_sat):
        warn(f"{exam_id} is still being sat, or awaits its collection by `ardoise serve`.")
