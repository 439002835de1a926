import pytest

from ardoise.accounts.logins import open_login
from ardoise.base.clock import utc_now
from ardoise.publishing.publish import publish_folder

from tests.platform.web.conftest import Visitor


def logged_in(app, site, account):
    """With no password to hash, which would take most of a test's time."""
    client = app.test_client()
    with client.session_transaction() as session:
        session["_user_id"] = open_login(site, account, utc_now()).secret
    return Visitor(client)


@pytest.fixture
def visit(app, site, people):
    return lambda login: logged_in(app, site, people[login])


@pytest.fixture
def rule(site, course_folder, edit):
    """Publishes `algebra` again, with other text in its `course.yaml`."""

    def rule(old, new):
        edit("course.yaml", old, new)
        publish_folder(site, course_folder, has_consent=True)

    return rule
