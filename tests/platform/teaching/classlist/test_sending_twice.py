"""What the second reply is worth. `security/test_sending_twice.py` tries every route."""

import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC

import pytest
from cryptography.fernet import Fernet
from sqlalchemy import update

from ardoise.accounts.activation import activate
from ardoise.accounts.idempotency.sent_forms import LONGEST_WAIT
from ardoise.runtime.site import open_site
from ardoise.storage.models import SentFormRow
from ardoise.web.app import create_app

from tests.builders import PASSWORD
from tests.builders.pages import CLASS_PAGE, Visitor
from tests.builders.passwords import authenticate
from tests.builders.rows import dump

CHOSEN = {"password": "a chosen password", "again": "a chosen password"}


@pytest.fixture
def newcomer(teacher):
    [code] = teacher.get(f"{CLASS_PAGE}/codes").press("Make a join code").codes
    return {"code": code, "first_name": "Sample", "last_name": "Zoe", **CHOSEN}


def with_cookie(app, cookie):
    user = Visitor(app)
    user.client.set_cookie("session", cookie)
    return user


@pytest.mark.parametrize("is_first_reply_lost", [True, False])
def test_joining_twice_makes_one_account_and_logs_it_in(
    stranger, newcomer, members, is_first_reply_lost
):
    form, before = stranger.get("/join"), len(members())
    cookie = stranger.client.get_cookie("session").value
    form.press("Join the class", **newcomer)
    if is_first_reply_lost:
        stranger.client.set_cookie("session", cookie)
    assert form.press("Join the class", **newcomer).path.startswith("/welcome")
    assert len(members()) == before + 1


def test_servers_that_share_a_database_make_one_account(
    stranger, newcomer, members, location, sandbox, clock
):
    form, before = stranger.get("/join"), len(members())
    cookie, fields = stranger.client.get_cookie("session").value, form.fields | newcomer

    def join(app):
        client = with_cookie(app, cookie).client
        return client.post("/join", data=fields, follow_redirects=True).request.path

    with ExitStack() as stack, ThreadPoolExecutor(3) as threads:
        where = {"url": location.url, "clock": clock}
        sites = [stack.enter_context(open_site(location.path, sandbox, **where)) for _ in range(3)]
        apps = [create_app(site, {"TESTING": True}) for site in sites]
        assert set(threads.map(join, apps)) == {"/welcome"}
    assert len(members()) == before + 1


def test_reloading_a_reset_slip_leaves_the_password_chosen_since(teacher, page_of, site):
    form = teacher.get(page_of("ada"))
    [code] = form.press("Make a code").codes
    activate(site, code, PASSWORD)
    assert form.press("Make a code").codes == [code]
    assert authenticate(site, "ada", PASSWORD)
    assert teacher.get(page_of("ada")).press("Reset the password").codes != [code]
    assert not authenticate(site, "ada", PASSWORD)


def test_no_code_is_stored_even_in_the_encrypted_reply(teacher, site, monkeypatch):
    plain, encrypt = [], Fernet.encrypt
    monkeypatch.setattr(Fernet, "encrypt", lambda *both: plain.append(both[1]) or encrypt(*both))
    form = teacher.get(f"{CLASS_PAGE}/codes")
    codes = form.press("Make the slips", with_unused="on").codes
    assert len(set(codes)) == 3
    assert form.press("Make the slips", with_unused="on").codes == codes
    [reply] = map(zlib.decompress, plain)
    assert b"Sample Ada" in reply
    stored = repr(dump(site.database)) + repr(reply)
    assert not any(code in stored for code in codes)


def test_a_reply_is_shown_again_to_nobody_else_nor_after_a_logout(teacher, user, app):
    form = teacher.get(f"{CLASS_PAGE}/codes")
    assert form.press("Make a join code").codes
    copy = with_cookie(app, teacher.client.get_cookie("session").value)
    others = [user("ada"), Visitor(app), teacher, copy]
    teacher.get("/").press("Log out")
    for other in others:
        form.client = other.client
        assert form.press("Make a join code").codes == []


def test_a_login_is_not_given_again_after_a_logout(stranger, newcomer):
    form = stranger.get("/join")
    form.press("Join the class", **newcomer).press("Log out")
    assert form.press("Join the class", **newcomer).status == 400
    assert stranger.get("/").path.startswith("/login")


def test_a_form_that_is_changed_or_changed_back_is_carried_out(teacher, page_of, members):
    form = teacher.get(page_of("ada"))
    for group in ("X", "Y", "X", "X"):
        assert form.press("Save", group=group).text.count("The changes are saved.") == 1
        assert members()["ada"].groups == (group,)


def test_a_refused_form_can_be_sent_again_unchanged(teacher, page_of, members):
    form = teacher.get(page_of("ada"))
    assert form.press("Save", number="008").status == 400
    teacher.get(page_of("bob")).press("Save", number="009")
    form.press("Save", number="008")
    assert members()["ada"].number == "008"


@pytest.mark.slow
def test_a_form_whose_server_died_is_not_carried_out_again(teacher, page_of, site):
    form = teacher.get(page_of("ada"))
    [code] = form.press("Make a code").codes
    long_ago = dump(site.database)["sent_forms"][0].sent_at - LONGEST_WAIT
    with site.database.writing() as session:
        unanswered = {"reply": None, "sent_at": long_ago.replace(tzinfo=UTC)}
        session.execute(update(SentFormRow).values(unanswered))
    assert "This form was already sent" in form.press("Make a code").text
    assert activate(site, code, PASSWORD)


def test_answers_and_drafts_pay_nothing_for_it(user, statements):
    ada = user("ada")
    page = ada.get("/courses/algebra/assignments/homework/items/trace")
    statements.clear()
    for button in ("Save the draft", "Submit"):
        assert page.press(button).status == 200
    assert statements
    assert not any("sent_forms" in each for each in statements)
