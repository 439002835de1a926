"""The semester's logins, sign-on and LMS. No address here exists, and none is called."""

from dataclasses import asdict
from datetime import timedelta

from ardoise.accounts.activation import issue_code
from ardoise.accounts.guess_limits import Limit, spend_try
from ardoise.accounts.identities import Identity, join_identity
from ardoise.accounts.logins import open_login
from ardoise.accounts.password_setting import switch_passwords
from ardoise.accounts.passwords import set_password
from ardoise.accounts.signon.providers import Protocol, Provider
from ardoise.accounts.tokens import issue_tokens
from ardoise.lms import registry
from ardoise.lms.links import issue_link_code
from ardoise.lms.platforms import moodle_at
from ardoise.storage.models import Role, lms
from ardoise.storage.models.logins import ProviderRow
from ardoise.teaching.classlist.joining import open_joining

from .observing import PASSWORD

MOODLE = "https://moodle.invalid"


def open_ways_in(site, teacher, ada, bob):
    set_password(site, ada, PASSWORD)
    open_joining(site, teacher, "algebra")
    spend_try(site, Limit("sample", tries=10, period=timedelta(minutes=5)), bob.id)
    cas = Provider("cas", "Sample", Protocol.CAS_3, "https://cas.invalid", creates_accounts=True)
    with site.database.writing() as session:
        session.add(ProviderRow(**asdict(cas)))
        issue_code(session, bob.id, site.clock())
        switch_passwords(session, on=True)
    tokens = issue_tokens(site, [teacher, ada])
    browser = open_login(site, ada, site.clock()).secret
    return {"teacher": tokens[0], "ada": tokens[1], "browser": browser}


def link_an_lms(site, teacher, ada):
    """With the rows that a launch and a sent mark leave."""
    now = site.clock()
    registry.register(site, moodle_at("moodle", MOODLE))
    issue_link_code(site, teacher, "algebra")
    context = {"platform_id": "moodle", "deployment_id": "1", "context_id": "2"}
    column = {"url": f"{MOODLE}/lineitems/3", "assignment_id": "homework", "title": "Homework"}
    score = {"progress": lms.GradingProgress.GRADED, "points": "3.5", "out_of": "4", "sent_at": now}
    with site.database.writing() as session:
        join_identity(session, Identity(MOODLE, "42"), ada)
        for row in (
            lms.LmsNonceRow(nonce="sample", expires_at=now),
            lms.LmsLinkRow(**context, course_id="algebra", linked_at=now),
            lms.LmsMemberRow(link_id=1, account_id=ada.id, role=Role.STUDENT),
            lms.LmsColumnRow(**column, link_id=1),
            lms.LmsScoreRow(**score, column_id=1, account_id=ada.id),
        ):
            session.add(row)
            session.flush()
