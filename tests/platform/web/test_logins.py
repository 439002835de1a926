"""When a login ends, and what its owner can do about it."""

from datetime import timedelta

import pytest

from ardoise.accounts.activation import activate, issue_code
from ardoise.accounts.logins import open_login
from ardoise.accounts.signon.administration import allow_passwords
from ardoise.accounts.tokens import account_for_token, issue_tokens
from ardoise.base.clock import utc_now

OLD, NEW = "a sample password", "a newer password"


@pytest.fixture
def copy_of(app):
    """Another browser, with a copy of the visitor's cookie."""

    def copy(visitor):
        twin = type(visitor)(app)
        twin.client.set_cookie("session", visitor.client.get_cookie("session").value)
        assert is_in(twin)
        return twin

    return copy


@pytest.fixture
def after(monkeypatch):
    def move(**span):
        monkeypatch.setattr(
            "ardoise.web.shared.login.utc_now", lambda: utc_now() + timedelta(**span)
        )

    return move


def is_in(visitor):
    return visitor.get("/account").path == "/account"


def change(visitor, current=OLD, password=NEW, again=NEW):
    page = visitor.get("/account")
    return visitor.send(page, form=2, current=current, password=password, again=again)


def test_logging_out_kills_a_copied_cookie_and_no_other_login(ada, stranger, copy_of):
    thief = copy_of(ada)
    stranger.log_in("ada")
    ada.send(ada.get("/account"), form=1)
    assert (is_in(ada), is_in(thief), is_in(stranger)) == (False, False, True)


def test_logging_out_everywhere_does(ada, stranger):
    stranger.log_in("ada")
    ada.send(ada.get("/account"))
    assert (is_in(ada), is_in(stranger)) == (False, False)


def test_a_login_lapses_when_idle_and_at_last_even_in_use(ada, stranger, after):
    stranger.log_in("ada")
    after(hours=11)
    assert is_in(ada)
    after(hours=13)
    assert not is_in(stranger)
    for hours in range(22, 30 * 24, 11):
        after(hours=hours)
        assert is_in(ada)
    after(days=30, minutes=1)
    assert not is_in(ada)


def test_changing_the_password_keeps_this_browser_only(ada, stranger, copy_of):
    thief = copy_of(ada)
    assert "Your password is changed" in change(ada).text
    assert (is_in(ada), is_in(thief)) == (True, False)
    assert stranger.log_in("ada").status == 400
    assert stranger.send(stranger.get("/login"), login="ada", password=NEW).path == "/"


def test_a_refused_change_says_why_and_changes_nothing(ada, stranger):
    assert "not your current password" in change(ada, current="a guess").text
    assert "differ" in change(ada, again="a typo").text
    assert "8 to 1000" in change(ada, password="x" * 1001, again="x" * 1001).text
    assert stranger.log_in("ada").path == "/"


def test_a_reset_ends_logins(ada, site, people):
    with site.database.writing() as session:
        code = issue_code(session, people["ada"].id, site.clock())
    activate(site, code, NEW)
    assert not is_in(ada)


def test_one_revokes_ones_own_tokens_and_no_others(ada, site, people):
    tokens = issue_tokens(site, [people["ada"], people["ada"], people["bob"]])
    page = ada.get("/account")
    assert page.text.count("Made on Mar 10, 2027") == 2
    assert "The token is revoked" in ada.send(page, form=3).text
    for token_id in (3, 10**30):
        reply = ada.client.post(f"/account/tokens/{token_id}/revoke", data=page.forms[3][1])
        assert reply.status_code == 404
    owners = [account_for_token(site, token) for token in tokens]
    assert owners == [None, people["ada"], people["bob"]]


def test_the_command_revokes_all_of_someones_tokens_or_none(command, site, people):
    tokens = command("token", "ada", "ada", "bob").stdout.split()
    assert "no token was revoked" in command("token", "--revoke", "bob", "nobody").stderr
    assert command("token", "--revoke", "ADA").stdout == "ada: 2 revoked\n"
    assert [account_for_token(site, token) for token in tokens] == [None, None, people["bob"]]


def test_with_passwords_off_no_form_takes_one(ada, stranger, site, people):
    with site.database.writing() as session:
        code = issue_code(session, people["bob"].id, site.clock())
    login, activation, account = (
        stranger.get("/login"),
        stranger.get("/activate"),
        ada.get("/account"),
    )
    allow_passwords(site, on=False)
    assert 'type="password"' not in stranger.get("/login").html + ada.get("/account").html
    assert stranger.log_in("ada", login).status == 404
    assert stranger.send(activation, code=code, password=NEW, again=NEW).path == "/login"
    assert ada.send(account, form=2, current=OLD, password=NEW, again=NEW).status == 404
    allow_passwords(site, on=True)
    assert stranger.log_in("ada").path == "/"


def test_an_answer_outlives_a_login_that_no_password_can_renew(ada, site, people):
    page = ada.open("homework/trace")
    allow_passwords(site, on=False)
    ada.client.delete_cookie("session")
    page = ada.send(page, "15", do="submit")
    with ada.client.session_transaction() as from_another_tab:
        from_another_tab.clear()
        from_another_tab["_user_id"] = open_login(site, people["ada"], utc_now()).secret
    assert ada.send(ada.send(page, do="restore"), do="restore").answer == "15"


def test_too_many_guesses_say_how_long_to_wait_and_keep_the_form(ada, stranger, clock):
    page = stranger.get("/login")
    for number in range(10):
        spoofed = {"X-Forwarded-For": f"192.0.2.{number}"}
        assert stranger.send(page, login="ada", password="guess", headers=spoofed).status == 400
    page = stranger.log_in("ada", page)
    assert (page.status, page.headers["Retry-After"], page.fields["login"]) == (429, "120", "ada")
    assert "Try again in 2 minutes" in page.text
    ada.send(ada.get("/account"), form=1)
    assert ada.log_in("ada").path == "/", "her own browser is known"
    clock.now += timedelta(minutes=2)
    assert stranger.log_in("ada", page).path == "/"


def test_a_teachers_own_token_ends_with_their_logins_and_the_administrators_does_not(
    visit, site, people
):
    [given] = issue_tokens(site, [people["teacher"]])
    teacher = visit("teacher")
    made = teacher.get("/account").press("Make a token").soup.select_one(".new-token").text
    assert account_for_token(site, made) == people["teacher"]
    assert made not in teacher.get("/account").html
    teacher.get("/account").press("Log out everywhere")
    assert [account_for_token(site, each) for each in (made, given)] == [None, people["teacher"]]
