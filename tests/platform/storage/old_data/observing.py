"""What the users of a site would notice if an upgrade lost or changed it."""

from datetime import UTC, datetime

from ardoise.accounts.logins import find_login
from ardoise.web.app import create_app

from tests.builders.passwords import authenticate

TODAY = datetime(2027, 3, 15, 12, tzinfo=UTC)
PASSWORD = "a sample password"


def observe(site, ways_in, submissions):
    """Through the API's contract, which later releases may add to but never change."""
    client = create_app(site, {"TESTING": True}).test_client()

    def get(login, path):
        reply = client.get(f"/api/v1/{path}", headers={"Authorization": f"Bearer {ways_in[login]}"})
        assert reply.status_code == 200
        return reply.json

    def marks(login):
        students = get(login, "courses/algebra/grades")["students"]
        return [_only(row, "login name marks total") for row in students]

    return {
        "marks": marks("teacher"),
        "own marks": marks("ada"),
        "submissions": [
            _only(get("teacher", f"submissions/{number}"), "id answer status score")
            for number in range(1, submissions + 1)
        ],
        "password of": authenticate(site, "ada", PASSWORD).name,
        "browser of": find_login(site, ways_in["browser"], TODAY).account.name,
        "secret key": site.secret_key.hex(),
    }


def _only(row, names):
    return {name: row[name] for name in names.split()}
