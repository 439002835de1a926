from datetime import timedelta

import pytest

from ardoise.web.app import create_app

from tests.builders.mock_lms import CLAIM, KEY, Reply, new_key

OTHER_KEY = new_key()

pytestmark = pytest.mark.usefixtures("prof")


def test_a_faulty_launch_is_refused_with_its_cause(visitor, clock, by_name):
    now = int(clock().timestamp())
    faults = [
        ({"exp": now}, "has expired"),
        ({"exp": float("nan")}, "has expired"),
        ({"iat": now + 120, "exp": now + 180}, "has expired"),
        ({"nbf": now + 120}, "has expired"),
        ({"exp": None}, "incomplete"),
        ({"iat": None}, "incomplete"),
        ({"aud": "other"}, "another tool"),
        ({"aud": None}, "another tool"),
        ({"aud": ["client", "other"]}, "another tool"),
        ({"azp": "other"}, "another tool"),
        ({"iss": "https://other.example"}, "not registered"),
        ({"nonce": "of another launch"}, "already been used"),
        ({"nonce": None}, "already been used"),
        ({f"{CLAIM}deployment_id": "2"}, "deployment that Ardoise does not know"),
        ({f"{CLAIM}deployment_id": None}, "incomplete"),
        ({f"{CLAIM}version": "1.1"}, "incomplete"),
        ({f"{CLAIM}message_type": "DataPrivacyLaunchRequest"}, "incomplete"),
        ({f"{CLAIM}resource_link": "text"}, "incomplete"),
        ({f"{CLAIM}context": None}, "incomplete"),
        ({f"{CLAIM}roles": "Instructor"}, "incomplete"),
        ({"sub": None}, "incomplete"),
        ({"sub": "a\0b"}, "incomplete"),
        ({"name": "x" * 100_000}, "incomplete"),
    ]
    for change, cause in faults:
        page = visitor.launch("zoe", more=change)
        assert (page.status in (400, 403), cause in page.text) == (True, True), change
    assert not visitor.is_logged_in
    assert "Zoe" not in by_name()
    assert visitor.launch("zoe", more={"aud": ["client"], "iat": now + 30}).status == 200


def test_only_the_lms_key_signs(visitor):
    for signing in (
        {"key": OTHER_KEY},
        {"key": OTHER_KEY, "kid": "unknown"},
        {"key": None, "algorithm": "none"},
        {"key": "a secret of thirty-two characters", "algorithm": "HS256"},
    ):
        page = visitor.deliver("/lti/launch", visitor.answer(visitor.claims("zoe"), **signing))
        assert (page.status, "signature" in page.text) == (403, True), signing
    assert not visitor.is_logged_in


def test_a_launch_works_once_even_on_another_server(visitor, new_visitor, reopened):
    answer = visitor.answer(visitor.claims("zoe"))
    assert visitor.deliver("/lti/launch", answer).status == 200
    with reopened() as other_site:
        elsewhere = new_visitor(create_app(other_site))
        elsewhere.client.set_cookie("lti", visitor.client.get_cookie("lti").value)
        assert "already been used" in elsewhere.deliver("/lti/launch", answer).text
        assert not elsewhere.is_logged_in
        fresh = visitor.answer(visitor.claims("zoe"))
        assert elsewhere.deliver("/lti/launch", fresh).status == 200


def test_a_launch_cannot_be_finished_in_another_browser(visitor, new_visitor):
    answer, other = visitor.answer(visitor.claims("zoe")), new_visitor()
    assert "another browser" in other.deliver("/lti/launch", answer).text
    other.begin()
    assert "another browser" in other.deliver("/lti/launch", answer).text
    assert not other.is_logged_in


def test_a_long_lived_token_expires_with_its_state(visitor, clock):
    answer = visitor.answer(visitor.claims("zoe") | {"exp": 2**32})
    clock.now += timedelta(minutes=10)
    assert "has expired" in visitor.deliver("/lti/launch", answer).text


def test_what_is_no_launch_gets_a_page_that_says_so(visitor, lms):
    state = visitor.begin()["state"]
    for path, form, cause in (
        ("/lti/launch", {}, "incomplete"),
        ("/lti/launch", {"state": state + "x", "id_token": "a.b.c"}, "incomplete"),
        ("/lti/launch", {"state": state, "id_token": "é.\0."}, "signature"),
        ("/lti/launch", {"state": state, "error": "login_required"}, "login_required"),
        ("/lti/link", {"ticket": state, "code": "x"}, "incomplete"),
        ("/lti/login", {"iss": lms.url}, "login_hint"),
        ("/lti/login", {"iss": "<b>x</b>\0", "login_hint": "h"}, "<b>x</b>"),
        ("/lti/login", {"iss": lms.url, "login_hint": "h", "client_id": "other"}, "another tool"),
    ):
        page = visitor.deliver(path, form)
        assert (page.status in (400, 403), cause in page.text) == (True, True), form
        assert lms.url in page.headers["Content-Security-Policy"].partition("frame-ancestors")[2]


def test_an_unfinished_registration_lets_nobody_in(visitor, lms, configure):
    configure(deployment_ids=())
    assert "check the deployment id" in visitor.launch("zoe").text
    configure(client_id="")
    page = visitor.deliver("/lti/login", {"iss": lms.url, "login_hint": "h"})
    assert "not been given its client id" in page.text


def test_keys_are_fetched_once_and_again_when_they_change(visitor, lms, clock):
    def launch(key, kid):
        return visitor.deliver(
            "/lti/launch", visitor.answer(visitor.claims("zoe"), key=key, kid=kid)
        )

    lms.keys = {"second": OTHER_KEY}
    assert [launch(KEY, "first").status, launch(OTHER_KEY, "second").status] == [200, 403]
    assert lms.asked("certs.php") == 1
    clock.now += timedelta(seconds=10)
    assert [launch(OTHER_KEY, "second").status, launch(KEY, "first").status] == [200, 403]
    assert lms.asked("certs.php") == 2

    clock.now += timedelta(hours=1)
    lms.routes["/mod/lti/certs.php"] = lambda _: Reply("down", 503)
    assert "could not get the LMS's keys" in launch(OTHER_KEY, "second").text
