import logging
import re

import pytest
from sqlalchemy import insert

from ardoise.base.logs import Formatter
from ardoise.storage.models.secrets import SecretRow
from ardoise.web.app import create_app

# In two halves, since a traceback quotes this file's lines.
SECRET = "s3cr3t" + "VALUE"


@pytest.fixture
def app(site):
    """Of its own, as a test adds a route to it."""
    return create_app(site, {"TESTING": True})


@pytest.fixture
def log(caplog, monkeypatch):
    monkeypatch.delenv("ARDOISE_TRACEBACK", raising=False)
    caplog.set_level(logging.INFO, "ardoise")
    monkeypatch.setattr(caplog.handler, "formatter", Formatter())
    return caplog


def test_a_failed_request_is_found_by_the_id_on_its_page(app, site, log):
    @app.post("/fails")
    def fails():
        try:
            with site.database.writing() as session:
                # PostgreSQL's own message quotes the key, whatever SQLAlchemy hides.
                session.execute(insert(SecretRow), [{"name": SECRET, "value": b""}] * 2)
        except Exception:
            return int(SECRET)

    app.config["TESTING"], fails.is_csrf_exempt = False, True
    reply = app.test_client().post(
        f"/fails?ticket={SECRET}",
        data={"password": SECRET},
        headers={"Authorization": f"Bearer {SECRET}", "X-Request-Id": SECRET},
    )
    request_id = reply.headers["X-Request-Id"]
    assert reply.status_code == 500
    assert f"<code>{request_id}</code>" in reply.text
    assert set(re.findall(r"(?m)^\S+ \S+ \w+ \[(.*?)\]", log.text)) == {f"request {request_id}"}
    for clue in ("POST /fails 500", "IntegrityError in INSERT", "ValueError", "test_logs.py"):
        assert clue in log.text
    assert SECRET not in log.text


def test_each_reply_has_an_id_of_its_own_and_none_has_metrics(app, log):
    client = app.test_client()
    replies = [client.get(path) for path in ("/login", "/metrics", "/api/v1/x", "/a%0Ab%C3%A9%FF")]
    assert [reply.status_code for reply in replies] == [200, 404, 404, 404]
    assert len({reply.headers["X-Request-Id"] for reply in replies}) == 4
    assert len(log.text.splitlines()) == 4


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("Error handling request GET /back?code={}&state=1", "GET /back"),
        ("Max retries exceeded with url: /cas/validate?service=x&ticket={} (refused)", "refused"),
        ("Cannot reach postgresql://ardoise:p@{}@db.example/ardoise", "db.example/ardoise"),
        ("host=db password={} port=1", "port=1"),
        ("Authorization: Bearer {}", "Authorization"),
        ("Invalid request from ip=::1: Invalid HTTP Header: 'Cookie {}'", "Invalid HTTP Header"),
    ],
)
def test_a_library_s_message_loses_its_secret(log, message, kept):
    logging.getLogger("library").error(message.format(SECRET))
    assert kept in log.text
    assert SECRET not in log.text


def test_quoted_text_cannot_pass_for_an_entry(log):
    logging.getLogger("library").error("one\r\x1b[2Ktwo\n2027-03-12 INFO three")
    assert log.text.endswith("library: one  [2Ktwo\n  2027-03-12 INFO three\n")
