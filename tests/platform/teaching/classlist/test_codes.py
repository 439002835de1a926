import pytest

from ardoise.accounts.activation import activate
from ardoise.accounts.identities import Identity, join_identity
from ardoise.accounts.password_setting import switch_passwords
from ardoise.teaching.classlist.codes import LOAN_LIFETIME

from tests.builders import PASSWORD
from tests.builders.pages import CLASS_PAGE
from tests.builders.passwords import authenticate

LEND = "Let their other teacher give a code"


@pytest.fixture
def paste():
    def paste(user, course, text):
        page = user.get(f"/courses/{course}/class/import").press("Preview the list", pasted=text)
        return page.press("Import this list")

    return paste


def test_slips_go_once_to_those_with_no_way_in(teacher, paste, site):
    assert (
        "2 people cannot log in yet" in paste(teacher, "algebra", "login,group\nzoe,X\nleo,Y").text
    )
    form = teacher.get(f"{CLASS_PAGE}/codes")
    [zoe] = form.press("Make the slips", group="X").codes
    [leo] = form.press("Make the slips").codes
    assert teacher.post(f"{CLASS_PAGE}/codes").codes == []
    assert activate(site, zoe, PASSWORD).login == "zoe"
    assert activate(site, zoe, PASSWORD) is None
    assert form.press("Make the slips", group="X", with_unused="on").codes == []
    [again] = form.press("Make the slips", group="Y", with_unused="on").codes
    assert activate(site, leo, PASSWORD) is None
    assert activate(site, again, PASSWORD).login == "leo"


def test_a_reset_ends_the_password_logins_and_tokens(teacher, user, api, site, page_of):
    ada, script = user("ada"), api("ada")
    [code] = teacher.get(page_of("ada")).press("Reset the password").codes
    assert authenticate(site, "ada", PASSWORD) is None
    assert ada.get("/").path.startswith("/login")
    assert script.get("/api/v1/courses/algebra/grades").status_code == 401
    assert activate(site, code, "another password").login == "ada"


@pytest.mark.parametrize("login", ["teacher", "ada", "publisher", "campus"])
def test_importing_a_login_gives_no_hold_on_it(
    rival, paste, site, command, account, page_of, login
):
    command("account", "publisher", "--publisher", "--code")
    command("account", "campus", "--code")
    with site.database.writing() as session:
        join_identity(session, Identity("https://campus.example.org", "1"), account("campus"))
    before = account(login)
    paste(rival, "other", f"login,name\n{login},Renamed\n")
    page = page_of(login, "other")
    rival.post(page, first_name="Renamed")
    rival.post(f"{page}/lend")
    assert rival.post(f"{page}/reset").status == 403
    assert rival.post("/courses/other/class/codes", with_unused="on").codes == []
    assert account(login) == before


def test_nobody_outside_the_class_can_be_reached(rival, page_of, account, members):
    page, before = page_of("ada", "other"), members()
    assert {rival.post(path).status for path in (page, f"{page}/reset", f"{page}/lend")} == {404}
    rival.post("/courses/other/class", do="withdraw", person=account("ada").id)
    assert members() == before


def test_two_teachers_together_give_a_shared_student_one_code(
    teacher, rival, paste, page_of, clock
):
    paste(rival, "other", "login\nada\n")
    reset = f"{page_of('ada')}/reset"
    rival.get(page_of("ada", "other")).press(LEND)
    assert len(teacher.get(page_of("ada")).press("Make a code").codes) == 1
    assert teacher.post(reset).status == 403
    rival.get(page_of("ada", "other")).press(LEND)
    clock.now += LOAN_LIFETIME
    assert teacher.post(reset).status == 403


def test_a_class_that_two_teachers_imported_gets_its_slips(teacher, rival, paste):
    paste(teacher, "algebra", "login\nzoe\nleo\n")
    paste(rival, "other", "login\nzoe\nleo\n")
    assert teacher.post(f"{CLASS_PAGE}/codes").codes == []
    rival.get("/courses/other/class/codes").press(LEND)
    assert len(teacher.get(f"{CLASS_PAGE}/codes").press("Make the slips").codes) == 2


def test_no_code_is_made_while_passwords_are_off(teacher, site, page_of):
    with site.database.writing() as session:
        switch_passwords(session, on=False)
    assert teacher.post(f"{CLASS_PAGE}/codes", with_unused="on").codes == []
    assert teacher.post(f"{page_of('ada')}/reset").status == 403
