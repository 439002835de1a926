from pathlib import Path

import click

from ardoise.accounts.activation import CODE_LIFETIME
from ardoise.base.errors import CannotProceed
from ardoise.base.spreadsheet import to_csv
from ardoise.cli.storing import data_option, print_utf8, site_in
from ardoise.teaching.classlist.roster.columns import RosterLayout, find_layout
from ardoise.teaching.classlist.roster.importing import Imported, import_people
from ardoise.teaching.classlist.roster.listing import Roster, list_people
from ardoise.teaching.classlist.roster.tables import (
    MAX_FILE_BYTES,
    BadRoster,
    NeedsEncoding,
    read_tables,
)
from ardoise.teaching.classlist.roster.titles import Field

ENCODING_REMEDY = (
    " Name its encoding with --encoding: cp1252 for Excel's CSV in Western Europe, "
    "utf-16 for its Unicode text."
)


@click.command()
@click.argument("course")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--encoding", metavar="NAME", help="Of a text file that is not UTF-8: cp1252, say.")
@click.option("--yes", is_flag=True, help="Accept changes to people who are already known.")
@data_option
def roster(course: str, file: Path, encoding: str | None, yes: bool, data: Path) -> None:
    """Enrol in COURSE the people of FILE, a CSV or xlsx file.

    Activation codes for those who have no password are printed as CSV.
    """
    with file.open("rb") as stream:
        content = stream.read(MAX_FILE_BYTES + 1)
    try:
        layout = find_layout(read_tables(content, file.name, encoding))
        listing = list_people(layout)
        with site_in(data) as site:
            imported = import_people(site, course, listing.people, has_consent=yes)
    except BadRoster as error:
        remedy = ENCODING_REMEDY if isinstance(error, NeedsEncoding) else ""
        raise CannotProceed(f"Nobody was enrolled from {file}.\n{error}{remedy}") from error
    click.echo("\n".join([*_reading(layout, listing), *_outcome(listing, imported)]), err=True)
    if imported.codes:
        rows = [(account.login, account.name, code) for account, code in imported.codes]
        print_utf8(to_csv([("login", "name", "code"), *rows]))


def _reading(layout: RosterLayout, listing: Roster) -> list[str]:
    titles = layout.header.cells
    whole = {} if Field.FIRST_NAME in layout.columns else {Field.LAST_NAME: Field.NAME}
    used = [f"{whole.get(field, field)} from {titles[i]!r}" for field, i in layout.columns.items()]
    unused = [repr(title) for i, title in enumerate(titles) if i not in layout.columns.values()]
    return [
        f"Read {', '.join(used)}.",
        *([f"Left out the columns {', '.join(unused)}."] if unused else []),
        *(
            f"Line {line.number} is nobody: {' '.join(line.cells).strip()[:60]}"
            for line in listing.skipped
        ),
    ]


def _outcome(listing: Roster, imported: Imported) -> list[str]:
    steps = imported.steps
    added = sum(step.member is None for step in steps)
    changed = sum(bool(step.member and step.changes) for step in steps)
    lines = [text for step in steps for text in step.overwrites]
    lines += [
        f"Line {listed.line} is recognised as {step.person.login}, who keeps that login."
        for listed, step in zip(listing.people, steps, strict=True)
        if listed.login != step.person.login
    ]
    withdrawn = [step.person.login for step in steps if step.member and step.member.is_withdrawn]
    if withdrawn:
        lines.append(
            f"Still withdrawn, until the Class page restores them: {', '.join(withdrawn)}."
        )
    lines.append(f"{added} enrolled, {changed} updated, {len(steps) - added - changed} unchanged.")
    if imported.codes:
        days = CODE_LIFETIME.days
        lines.append(f"Hand out these activation codes. Each works once, within {days} days.")
    return lines
