"""Whether people may log in with a password of ours, or only through their campus or LMS."""

from sqlalchemy import delete
from sqlalchemy.orm import Session

from ardoise.accounts.code_givers import shut_givers_out_of_waiting
from ardoise.runtime.site import Site
from ardoise.storage.models.logins import LoginSettingRow

_NAME = "passwords"


def passwords_are_on(session: Session) -> bool:
    row = session.get(LoginSettingRow, _NAME)
    return row is None or row.value == "on"


def takes_passwords(site: Site) -> bool:
    with site.database.reading() as session:
        return passwords_are_on(session)


def switch_passwords(session: Session, *, on: bool) -> None:
    """Turning them off keeps passwords, except those that block an enrolment."""
    if not on:
        shut_givers_out_of_waiting(session)
    session.execute(delete(LoginSettingRow).filter_by(name=_NAME))
    session.add(LoginSettingRow(name=_NAME, value="on" if on else "off"))
