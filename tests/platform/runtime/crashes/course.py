"""The course `algebra` as crashes need it: always open, with as many exams as they ask for."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from ardoise.accounts.logins import open_login
from ardoise.accounts.people import members_of
from ardoise.accounts.tokens import issue_tokens
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.site import open_site
from ardoise.storage.models import Role
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.web.app import create_app

STUDENTS = 50
ATTEMPTS = 3
EXAM_MINUTES = 60

_ITEMS = Path(__file__).parents[2] / "algebra"


@dataclass(frozen=True)
class Candidate:
    account_id: int
    cookie: str


def prepare(location, sandbox, folder, *, assignments=1, candidates=0):
    """Publishes `practice`, and that many of `homework-N` and `exam-N`.

    Returns the tokens of students who use the API, and others, logged in, to sit the exams.
    """
    course = folder / "algebra"
    course.mkdir(parents=True)
    for name in ("mean.md", "mean.py", "trace.md"):
        shutil.copy(_ITEMS / name, course)
    # An exam may share no item with homework.
    for suffix in ("md", "py"):
        shutil.copy(_ITEMS / f"mean.{suffix}", course / f"average.{suffix}")
    homework = {"mode": "homework", "attempts": ATTEMPTS, "items": ["mean", "trace"]}
    exam = {"mode": "exam", "duration": EXAM_MINUTES, "items": ["average"]}
    listed = [{"id": "practice", "items": ["mean", "trace"]}]
    for number in range(assignments):
        listed += [{"id": f"homework-{number}", **homework}, {"id": f"exam-{number}", **exam}]
    (course / "course.yaml").write_text(json.dumps({"language": "en", "assignments": listed}))
    with open_site(location.path, sandbox, url=location.url) as site:
        publish_folder(site, course)
        accounts = _students(site, STUDENTS + candidates)
        return issue_tokens(site, accounts[:STUDENTS]), _logged_in(site, accounts[STUDENTS:])


def enrol(location, sandbox):
    """In an `algebra` that is already published. Returns a token for each student."""
    with open_site(location.path, sandbox, url=location.url) as site:
        return issue_tokens(site, _students(site, STUDENTS))


def _students(site, count):
    people = [RosterPerson(n, f"sample-{n}", f"Sample {n}") for n in range(count)]
    import_people(site, "algebra", people)
    with site.database.reading() as session:
        members = members_of(session, "algebra")
    return [each.account for each in members if each.role is Role.STUDENT]


def _logged_in(site, accounts):
    app = create_app(site)
    cookies = app.session_interface.get_signing_serializer(app)
    secrets = {each.id: open_login(site, each, site.clock()).secret for each in accounts}
    return [
        Candidate(account_id, f"session={cookies.dumps({'_user_id': secret})}")
        for account_id, secret in secrets.items()
    ]
