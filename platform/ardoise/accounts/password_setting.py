"""Whether people may log in with a password of ours, or only through their campus or LMS."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ardoise.accounts.code_givers import shut_givers_out_of_waiting
from ardoise.runtime.site import Site
from ardoise.storage.models.logins import LoginSettingRow
from ardoise.storage.statements import execute

_NAME = "passwords"
_SETTING = select(LoginSettingRow.value).filter_by(name=_NAME)


def passwords_are_on(session: Session) -> bool:
    return execute(session, _SETTING).scalar() in (None, "on")


def takes_passwords(site: Site) -> bool:
    with site.database.reading() as session:
        return passwords_are_on(session)


def switch_passwords(session: Session, *, on: bool) -> None:
    """Turning them off keeps passwords, except those that block an enrolment."""
    if not on:
        shut_givers_out_of_waiting(session)
    session.execute(delete(LoginSettingRow).filter_by(name=_NAME))
    session.add(LoginSettingRow(name=_NAME, value="on" if on else "off"))
