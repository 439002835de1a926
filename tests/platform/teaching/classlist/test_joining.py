import re

import pytest

from ardoise.accounts.guess_limits import Limit
from ardoise.accounts.password_setting import switch_passwords
from ardoise.teaching.classlist import joining

from .test_importing import everything_stored
from tests.builders import PASSWORD
from tests.builders.pages import CLASS_PAGE
from tests.builders.passwords import authenticate


@pytest.fixture
def code(teacher):
    return teacher.get(f"{CLASS_PAGE}/codes").press("Make a join code").codes[0]


@pytest.fixture
def join(stranger, code):
    def join(**typed):
        form = {"code": code, "first_name": "Zoé", "last_name": "Exemple"}
        form |= {"password": PASSWORD, "again": PASSWORD}
        return stranger.get("/join").press("Join the class", **form | typed)

    return join


def test_a_newcomer_is_given_a_login_and_the_role_of_student(join, code, members, site, stranger):
    page = join(code=code.lower().replace("-", " "), number="042", login="teacher", role="teacher")
    [login] = re.findall(r"zoe\.exemple\.\d{5}", page.text)
    assert (members()[login].role, members()[login].number) == ("student", "042")
    assert authenticate(site, login, PASSWORD).name == "Zoé Exemple"
    assert "Algebra" in stranger.get("/").text
    assert code[:4] + code[5:9] not in everything_stored(site).replace("-", "")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"number": "7"}, "already listed"),
        ({"code": "2222-2222-2222"}, "join code is unknown"),
        ({"again": "another password"}, "two passwords differ"),
        ({"password": "short", "again": "short"}, "A password takes"),
        ({"last_name": "\u200b"}, "Give your name"),
        ({"last_name": "a" * 101}, "at most 100 characters"),
    ],
)
def test_a_refused_newcomer_leaves_no_account(join, site, typed, cause):
    page = join(**typed)
    assert (page.status, cause in page.text, 'value="Zoé"' in page.html) == (400, True, True)
    assert "zoe." not in everything_stored(site)


def test_a_later_list_does_not_hand_its_login_to_a_newcomer(join, teacher, members):
    join(first_name="", last_name="zoe", number="42")

    def preview(text):
        return teacher.get(f"{CLASS_PAGE}/import").press("Preview the list", pasted=text)

    assert "Joined with the code, and is taken" in preview("name,number\nZoe,042").text
    preview("login\nzoe").press("Import this list")
    assert not members()["zoe"].is_self_enrolled
    assert len(members()) == 6


def test_joining_changes_no_role_and_undoes_no_withdrawal(teacher, rival, code, members, page_of):
    for someone in (teacher, rival):
        someone.get("/join").press("Join the class", code=code)
    assert (members()["teacher"].role, members()["rival"].role) == ("teacher", "student")
    teacher.get(page_of("rival")).press("Withdraw from the class")
    assert "You were withdrawn" in rival.get("/join").press("Join the class", code=code).text


@pytest.mark.parametrize("button", ["Revoke the join code", "Replace the join code", None])
def test_a_code_ends_when_revoked_replaced_or_old(teacher, join, clock, button):
    if button:
        teacher.get(f"{CLASS_PAGE}/codes").press(button)
    else:
        clock.now += joining.JOIN_LIFETIME
    assert "no longer works" in join().text


def test_guesses_are_throttled(user, join, code, clock, monkeypatch):
    page, limit = user("ada").get("/join"), joining.GUESSES_BY_ACCOUNT
    assert {page.press("Join the class", code="x").status for _ in range(limit.tries)} == {400}
    assert page.press("Join the class", code=code).status == 429
    monkeypatch.setattr(joining, "GUESSES_BY_ADDRESS", Limit("few", 1, limit.period))
    assert [join(code="x").status, join().status] == [400, 429]
    clock.now += limit.period
    assert join().status == 200


def test_self_enrolment_is_bounded(join, monkeypatch):
    monkeypatch.setattr(joining, "MAX_SELF_ENROLLED", 0)
    assert "This class is full" in join().text


def test_a_newcomer_must_sign_on_first_while_passwords_are_off(stranger, code, site, members):
    page = stranger.get("/join")
    with site.database.writing() as session:
        switch_passwords(session, on=False)
    typed = {"code": code, "last_name": "Exemple", "password": PASSWORD, "again": PASSWORD}
    assert page.press("Join the class", **typed).path.startswith("/login")
    assert len(members()) == 4
