from datetime import timedelta

import pytest

from ardoise.accounts.activation import activate, issue_code
from ardoise.accounts.logins import find_login, open_login
from ardoise.accounts.passwords import BadPassword, set_password
from ardoise.accounts.tokens import account_for_token, issue_tokens

from tests.builders.passwords import authenticate


@pytest.fixture
def code(site, people):
    with site.database.writing() as session:
        return issue_code(session, people["ada"].id, site.clock())


def test_only_the_right_password_logs_in(site, people):
    set_password(site, people["ada"], "caf\u00e9 au lait")
    assert authenticate(site, " ADA ", "cafe\u0301 au lait") == people["ada"]
    wrong = [("ada", "Café au lait"), ("bob", ""), ("nobody", "x"), ("a\0\ud800", "\0\ud800")]
    assert [authenticate(site, *attempt) for attempt in wrong] == [None] * 4


def test_a_new_password_ends_logins(site, people):
    set_password(site, people["ada"], "first password")
    login = open_login(site, people["ada"], site.clock())
    assert find_login(site, login.secret, site.clock()) == login
    set_password(site, people["ada"], "second password")
    assert find_login(site, login.secret, site.clock()) is None


def test_a_code_works_once_however_it_is_typed(site, people, code):
    assert activate(site, code.lower().replace("-", " "), "my password") == people["ada"]
    assert activate(site, code, "another password") is None
    assert authenticate(site, "ada", "my password") == people["ada"]


def test_a_short_password_leaves_the_code_unspent(site, people, code):
    with pytest.raises(BadPassword):
        activate(site, code, "short")
    assert activate(site, code, "long enough") == people["ada"]


def test_a_code_expires(site, clock, code):
    clock.now += timedelta(days=61)
    assert activate(site, code, "my password") is None


def test_no_secret_is_stored_as_it_is(site, data, people, code):
    [token] = issue_tokens(site, [people["bob"]])
    set_password(site, people["bob"], "my password")
    assert account_for_token(site, token) == people["bob"]
    login = open_login(site, people["bob"], site.clock())
    stored = b"".join(path.read_bytes() for path in data.iterdir())
    assert b"$argon2id$" in stored
    for secret in (token, code, code.replace("-", ""), "my password", login.secret):
        assert secret.encode() not in stored
