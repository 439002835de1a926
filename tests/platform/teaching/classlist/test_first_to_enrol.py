"""A teacher who enrols a login first, and uses its code, enters nobody else's course by it."""

import csv
import shutil
from pathlib import Path

import pytest
from sqlalchemy import select

from ardoise.accounts.activation import activate
from ardoise.accounts.code_givers import doubted_accounts
from ardoise.accounts.identities import Identity, account_for_identity
from ardoise.accounts.password_setting import switch_passwords
from ardoise.accounts.people import find_account, members_of
from ardoise.lms.members import admit
from ardoise.lms.platforms import moodle_at
from ardoise.lms.registry import register
from ardoise.runtime.site import open_site
from ardoise.storage.models import Role
from ardoise.storage.models.deadlines import ExtraTimeRow
from ardoise.storage.models.lms import LmsLinkRow

from tests.builders import PASSWORD
from tests.builders.pages import CLASS_PAGE, Visitor
from tests.builders.passwords import authenticate

HOMEWORK = "/courses/algebra/assignments/homework"
NEWCOMER = {"first_name": "Sample", "last_name": "Zoe", "password": "her own one"}
NEWCOMER["again"] = NEWCOMER["password"]


def add(teacher, course, **person):
    return teacher.get(f"/courses/{course}/class/add").press("Add to the class", **person)


def paste(teacher, text):
    return teacher.get(f"{CLASS_PAGE}/import").press("Preview the list", pasted=text)


def activated(app, code):
    user = Visitor(app)
    user.get("/activate").press("Activate", code=code, password=PASSWORD, again=PASSWORD)
    return user


def join(user, code, **more):
    return user.get("/join").press("Join the class", code=code, **more)


def enters(user):
    return user.get(HOMEWORK).status == 200


@pytest.fixture
def code(rival):
    """For the login `zoe`, read by the teacher of another course."""
    return add(rival, "other", login="zoe", last_name="Zoe").press("Make a code").codes[0]


@pytest.fixture
def holder(app, code):
    """Whoever used it: Zoe, or that teacher."""
    return activated(app, code)


@pytest.fixture
def slip(teacher, holder):
    page = add(teacher, "algebra", login="zoe", number="42", group="A")
    return page.press("Make a code").codes[0]


@pytest.mark.parametrize("role", ["student", "teacher"])
@pytest.mark.parametrize("way", ["list", "one", "command"])
def test_an_enrolment_opens_nothing_to_them(teacher, holder, way, role, command, tmp_path):
    listed = f"login,role\nzoe,{role}\n"
    if way == "list":
        preview = paste(teacher, listed)
        assert "Will need a slip from you" in preview.text
        preview.press("Import this list")
    elif way == "one":
        add(teacher, "algebra", login="zoe", role=role)
    else:
        (file := tmp_path / "list.csv").write_text(listed)
        [row] = csv.DictReader(command("roster", "algebra", file).stdout.splitlines())
    assert {holder.get(path).status for path in (HOMEWORK, CLASS_PAGE)} == {404}
    assert "Algebra" not in holder.get("/").text
    assert holder.get("/publish").status == 403
    if way == "command":
        join(holder, row["code"])
        assert enters(holder)


def test_nor_does_a_code_that_they_use_later(app, teacher, code):
    add(teacher, "algebra", login="zoe")
    assert not enters(activated(app, code))


def test_nor_a_password_that_they_reset(app, teacher, rival, command):
    command("account", "leo", input=PASSWORD)
    [code] = add(rival, "other", login="leo").press("Reset the password").codes
    add(teacher, "algebra", login="leo")
    assert not enters(activated(app, code))


def test_nor_making_the_other_teacher_their_colleague(teacher, rival, holder):
    add(rival, "other", login="teacher", role="teacher")
    add(teacher, "algebra", login="zoe")
    assert not enters(holder)


@pytest.mark.parametrize("then", ["listed", "promoted"])
def test_nor_the_join_code(teacher, holder, page_of, then):
    [code] = teacher.get(f"{CLASS_PAGE}/codes").press("Make a join code").codes
    join(holder, code)
    assert enters(holder), "as anyone may, who has the code"
    if then == "listed":
        paste(teacher, "login\nzoe\n").press("Import this list")
    else:
        teacher.get(page_of("zoe")).press("Save", role="assistant")
    assert "personal code" in join(holder, code).text
    assert "ask them for your personal code" in holder.get("/").text
    assert "ask them for your personal code" not in teacher.get("/").text
    assert not enters(holder)


def test_the_owner_opens_the_course_with_a_slip_once(holder, slip, stranger, site):
    assert activate(site, slip, "the teacher's choice") is None
    join(holder, slip)
    assert enters(holder)
    assert authenticate(site, "zoe", PASSWORD)
    assert join(stranger, slip, **NEWCOMER).status == 400


def test_someone_whose_login_was_taken_gets_their_place_and_nothing_else(
    teacher, holder, slip, stranger, members, account, site
):
    teacher.post("/courses/algebra/schedule", student=account("zoe").id, share="1/3")
    page = stranger.get("/activate").press("Activate", code=slip, **NEWCOMER)
    page.press("Join the class", **NEWCOMER)
    assert (enters(stranger), enters(holder)) == (True, False)
    [zoe] = [each for each in members().values() if each.number == "42"]
    assert zoe.groups == ("A",)
    assert zoe.account.login not in members("other")
    with site.database.reading() as session:
        assert session.scalars(select(ExtraTimeRow.account_id)).all() == [zoe.account.id]
    assert "1 unchanged" in paste(teacher, "login,name,number\nzoe,Sample Zoe,42\n").text


def test_a_place_is_never_parted_from_its_work(teacher, holder, slip, stranger, page_of):
    join(holder, slip)
    page = holder.get(f"{HOMEWORK}/items/trace")
    [box] = [name for name in page.fields if name.startswith("q")]
    page.press("Submit", **{box: "15"})
    teacher.get(page_of("zoe")).press("Save", role="assistant")
    [again] = teacher.get(page_of("zoe")).press("Make a code").codes
    assert "This code is for zoe" in join(stranger, again, **NEWCOMER).text


def test_no_slip_is_needed_where_the_same_teacher_gave_the_code(teacher, rival, holder):
    add(teacher, "algebra", login="rival", role="teacher")
    add(teacher, "algebra", login="zoe")
    assert enters(holder)


def test_a_waiting_teacher_is_not_the_last_one(teacher, holder, members):
    page = paste(teacher, "login,role\nzoe,teacher\nteacher,student\n").press("Import this list")
    assert "no teacher left" in page.text
    assert "zoe" not in members()


@pytest.mark.parametrize("by", ["command", "sign-on", "lms", "passwords off"])
def test_a_better_proof_of_the_owner_ends_that_password(holder, slip, site, command, account, by):
    zoe = account("zoe")
    if by == "command":
        command("account", "zoe", "--teaches", "algebra", "--code")
    elif by == "lms":
        register(site, moodle_at("moodle", "https://lms.example.org"))
    with site.database.writing() as session:
        if by == "sign-on":
            account_for_identity(session, Identity("campus", "1", login="zoe"), may_create=False)
        elif by == "lms":
            admit(session, sample_link(session, site), zoe, Role.STUDENT, "")
        elif by == "passwords off":
            switch_passwords(session, on=False)
        assert not any(each.awaits_code for each in members_of(session, "algebra"))
    assert authenticate(site, "zoe", PASSWORD) is None
    assert holder.get("/").path.startswith("/login")


def sample_link(session, site):
    place = {"platform_id": "moodle", "deployment_id": "1", "context_id": "1", "title": "Sample"}
    session.add(link := LmsLinkRow(**place, course_id="algebra", linked_at=site.clock()))
    session.flush()
    return link


def test_accounts_from_the_first_release_are_doubted_in_new_courses_only(tmp_path, sandbox):
    old = Path(__file__).parents[2] / "storage/old_data/schema-0001"
    with (
        open_site(shutil.copytree(old, tmp_path / "old"), sandbox) as site,
        site.database.reading() as session,
    ):
        assert find_account(session, "ada").id in doubted_accounts(session, "next-year")
        assert doubted_accounts(session, "algebra") == set()
        assert not any(each.awaits_code for each in members_of(session, "algebra"))
