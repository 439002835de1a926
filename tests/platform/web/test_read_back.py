import json
import re

import pytest

from ardoise.accounts.passwords import set_password


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture
def post(client):
    token = re.search(r'name="csrf_token" value="(.+?)"', client.get("/login").text)[1]
    return lambda url, **fields: client.post(url, data={"csrf_token": token, **fields})


@pytest.fixture
def ask(client, post, site, people):
    set_password(site, people["ada"], "a sample password")
    post("/login", login="ada", password="a sample password")
    page = client.get("/", follow_redirects=True).text
    token = re.search(r'name="csrf_token" value="(.+?)"', page)[1]

    def ask(typed, **notation):
        notation = json.dumps({"language": "fr"} | notation)
        return post("/reading", csrf_token=token, notation=notation, field="q", q=typed)

    return ask


def test_the_reading_follows_the_courses_language_and_is_shown_in_the_visitors(ask, client):
    assert "−1,28×10⁻¹⁰" in ask("-1.28e-10").json["html"]
    client.set_cookie("language", "en")
    assert ask("4,303").json["html"] == 'Read as: <span class="reading">4.303</span>'
    assert ask("4,303", language="en").json["is_readable"] is False


def test_what_is_typed_stays_text(ask):
    assert "&lt;b&gt;" in ask("1", unit="<b>").json["html"]
    assert "<code>&lt;</code>" in ask("1<2").json["html"]


@pytest.mark.parametrize("shape", [[0], [1, 1, 1], [1000, 1000]])
def test_an_impossible_shape_is_refused(ask, shape):
    assert ask("1", shape=shape).status_code == 400


def test_a_stranger_is_sent_to_log_in(post):
    reply = post("/reading", notation='{"language": "fr"}', field="q", q="1")
    assert reply.location == "/login"
