import sys
from pathlib import Path

import click

from ardoise.accounts.activation import issue_code
from ardoise.accounts.code_givers import shut_givers_out
from ardoise.accounts.enrolling import enrol, ensure_account
from ardoise.accounts.passwords import BadPassword, hash_password, store_password
from ardoise.base.errors import CannotProceed
from ardoise.cli.storing import data_option, site_in
from ardoise.policy.courses import published_course
from ardoise.storage.models import AccountRow, Role


@click.command()
@click.argument("login")
@click.option("--name", help="The person's full name.")
@click.option("--teaches", metavar="COURSE", multiple=True, help="Make them a teacher of it.")
@click.option(
    "--publisher/--no-publisher",
    default=None,
    help="Let them upload a first course in the browser. Whoever teaches one already may.",
)
@click.option("--code", is_flag=True, help="Print an activation code, and ask for no password.")
@data_option
def account(
    login: str,
    name: str | None,
    teaches: tuple[str, ...],
    publisher: bool | None,
    code: bool,
    data: Path,
) -> None:
    """Make the account LOGIN, or set its password.

    The password is asked for, or is the first line of standard input.
    """
    with site_in(data) as site:
        with site.database.reading() as session:
            course_ids = [published_course(site, session, each).id for each in teaches]
        password_hash = None if code else _ask_password_hash()
        with site.database.writing() as session:
            person, is_new = ensure_account(session, login, name)
            shut_givers_out(session, person.id)
            for course_id in course_ids:
                enrol(session, course_id, person.id, Role.TEACHER, overrules=True)
            if publisher is not None:
                session.get_one(AccountRow, person.id).may_publish = publisher
            if password_hash:
                store_password(session, person.id, password_hash)
            activation_code = issue_code(session, person.id, site.clock()) if code else None
    click.echo(f"{'Made' if is_new else 'Updated'} the account {person.login}.", err=True)
    if is_new and not teaches and publisher is None:
        click.echo("It has no course. With --publisher, it could upload one.", err=True)
    if activation_code:
        click.echo(activation_code)


def _ask_password_hash() -> str:
    if sys.stdin.isatty():
        password = click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    try:
        return hash_password(password)
    except BadPassword as error:
        raise CannotProceed(f"{error} Nothing was changed.") from error
