import pytest

from ardoise.accounts.activation import issue_code
from ardoise.accounts.passwords import set_password

ITEM = "/courses/algebra/assignments/homework/items/trace"


@pytest.fixture
def code(site, people):
    with site.database.writing() as session:
        return issue_code(session, people["bob"].id, site.clock())


def test_logging_in_leads_to_the_page_that_was_asked_for(ada, stranger):
    assert stranger.log_in("ada", stranger.get(ITEM)).path == ITEM


@pytest.mark.parametrize("elsewhere", ["//a.example", "/\\a.example", "/%09/a.example", "http://a"])
def test_logging_in_never_leads_to_another_site(ada, stranger, elsewhere):
    assert stranger.log_in("ada", stranger.get(f"/login?next={elsewhere}")).path == "/"


@pytest.mark.parametrize("login", ["ada", "nobody"])
def test_wrong_password_and_unknown_login_look_alike(ada, stranger, login):
    page = stranger.send(stranger.get("/login"), login=login, password="not this one")
    assert (page.status, page.fields["login"]) == (400, login)
    assert "Wrong login or password" in page.text


def test_logging_out_ends_the_session(ada):
    ada.send(ada.get("/"))
    assert ada.get(ITEM).path == "/login"


def test_a_new_password_ends_the_session(ada, site, people):
    set_password(site, people["ada"], "another password")
    assert ada.get(ITEM).path == "/login"


def test_a_code_activates_once_and_tells_the_login(stranger, code):
    typed = {"code": code.lower(), "password": "long enough", "again": "long enough"}
    assert "next time: bob" in stranger.send(stranger.get("/activate"), **typed).text
    assert "already used" in stranger.send(stranger.get("/activate"), **typed).text


@pytest.mark.parametrize(
    ("password", "again", "reason"), [("short", "short", "8 to"), ("long enough", "typo", "differ")]
)
def test_a_bad_password_leaves_the_code_unspent(stranger, code, password, again, reason):
    page = stranger.send(stranger.get("/activate"), code=code, password=password, again=again)
    assert reason in page.text
    assert stranger.send(page, password="long enough", again="long enough").path == "/welcome"


def test_the_chosen_language_outlasts_the_session_and_keeps_the_page(ada):
    page = ada.send(ada.open("homework/trace"), form=0, language="fr")
    assert page.path == ITEM
    assert "2 tentatives restantes" in page.text
    assert "vendredi 12 mars 2027 à 18:00" in page.text
    assert "Mot de passe" in ada.send(ada.get("/")).text


def test_an_answer_outlives_its_login(ada):
    page = ada.open("practice/mean")
    source = 'def mean(values):\n    return "</textarea>é"\n'
    ada.client.delete_cookie("session")
    page = ada.log_in("ada", ada.send(page, source, do="submit"))
    assert ada.send(page, do="restore").answer == source


def test_an_answer_outlives_a_login_in_another_tab(ada):
    page = ada.open("homework/trace")
    ada.log_in("ada")
    page = ada.send(ada.send(page, "15", do="submit"), do="restore")
    assert page.answer == "15"
    assert "2 attempts left" in page.text


def test_another_site_can_neither_submit_nor_offer_an_answer(ada):
    forged = {"csrf_token": "", "headers": {"Sec-Fetch-Site": "cross-site"}}
    page = ada.send(ada.open("homework/trace"), "14", do="submit", **forged)
    assert page.status == 400
    assert "This form has expired" in page.text
    assert ada.open("homework/trace").answer == ""
