from datetime import timedelta
from decimal import Decimal

import jwt
import pytest

from ardoise.base.public_url import PublicUrl
from ardoise.lms.deep_linking import column_maximum
from ardoise.lms.links import issue_link_code
from ardoise.lms.roles import role_after, role_of
from ardoise.publishing.publish import publish_folder
from ardoise.storage.models import Role
from ardoise.storage.models.lms import JoinRule, Product
from ardoise.teaching.classlist.editing import BulkAction, change_people
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.web.app import create_app

from tests.builders.mock_lms import ASSISTANT, CLAIM, INSTRUCTOR, LEARNER, MEMBERSHIP, TEST_USER

HOMEWORK = "/courses/algebra/assignments/homework"
INSTITUTION = "http://purl.imsglobal.org/vocab/lis/v2/institution/person"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"


@pytest.fixture
def other_course(site, course_folder):
    publish_folder(site, course_folder, course_id="other")


def numbered(number):
    return {f"{CLAIM}lis": {"person_sourcedid": number}}


def picking(lms, **settings):
    usual = {
        "accept_types": ["ltiResourceLink"],
        "accept_presentation_document_targets": ["iframe"],
        "deep_link_return_url": f"{lms.url}/back?id=1",
    }
    return {
        f"{CLAIM}message_type": "LtiDeepLinkingRequest",
        f"{DEEP_LINKING}deep_linking_settings": usual | settings,
    }


@pytest.mark.parametrize(
    ("roles", "ours"),
    [
        ([LEARNER, f"{INSTITUTION}#Instructor", f"{INSTITUTION}#Administrator"], Role.STUDENT),
        ([f"{MEMBERSHIP}/Learner#Instructor"], Role.STUDENT),
        ([INSTRUCTOR, ASSISTANT], Role.ASSISTANT),
        ([INSTRUCTOR, f"{MEMBERSHIP}/Instructor#Grader"], Role.ASSISTANT),
        ([LEARNER, f"{MEMBERSHIP}/Instructor#Lecturer"], Role.TEACHER),
        (["Instructor"], Role.TEACHER),
        ([f"{MEMBERSHIP}#Mentor", f"{INSTITUTION}#Student"], None),
        (["https://other.example/membership#Instructor"], None),
        ([], None),
    ],
)
def test_only_a_role_in_the_course_counts(roles, ours):
    assert role_of(roles) is ours


def test_the_test_student_of_canvas_is_not_enrolled(prof, visitor, by_name):
    before = by_name()
    assert "does not enrol a test student" in visitor.launch("test", LEARNER, TEST_USER).text
    assert (by_name(), visitor.is_logged_in) == (before, False)


def test_a_role_follows_the_lms_unless_it_was_chosen_here():
    student, assistant, teacher = Role.STUDENT, Role.ASSISTANT, Role.TEACHER
    assert role_after(teacher, None, student) is teacher
    assert role_after(student, None, assistant) is assistant
    assert role_after(teacher, teacher, student) is student
    assert role_after(assistant, student, student) is assistant
    assert role_after(student, teacher, teacher) is student


def test_people_land_on_the_assignment_in_their_role(prof, visitor, by_name):
    assert visitor.launch("zoe").path == HOMEWORK
    assert visitor.launch("zoe").path == HOMEWORK
    assert visitor.get("/courses/algebra/lms").status == 403
    visitor.launch("yan", INSTRUCTOR, ASSISTANT)
    assert visitor.get("/courses/algebra/lms").status == 403
    assert [by_name()[each].role for each in ("Zoe", "Yan", "Prof")] == list(Role)
    visitor.launch("yan", LEARNER)
    assert by_name()["Yan"].role is Role.STUDENT
    assert "neither a student" in visitor.launch("eve", f"{INSTITUTION}#Administrator").text
    assert "does not have" in visitor.launch("zoe", assignment="-").text
    assert visitor.launch("zoe", assignment="").path == "/"


def test_a_launch_does_not_undo_a_withdrawal(prof, site, people, new_visitor, by_name):
    new_visitor().launch("zoe")
    change_people(
        site, people["teacher"], "algebra", [by_name()["Zoe"].account.id], BulkAction.WITHDRAW
    )
    assert "have been withdrawn" in new_visitor().launch("zoe").text
    assert by_name()["Zoe"].is_withdrawn


def test_with_no_rule_nothing_that_the_lms_says_joins_an_account(prof, visitor, by_name, people):
    said = {"name": "Sample Eve", "email": "ada", "email_verified": True} | numbered("007")
    visitor.launch("ada", more=said)
    eve = by_name()["Eve"]
    assert eve.account.id != people["ada"].id
    assert (eve.account.login.startswith("user-"), eve.number, eve.email) == (True, "", "")


def test_a_user_name_joins_by_rule_and_a_look_alike_does_not(
    prof, visitor, by_name, configure, command
):
    configure(join_rule=JoinRule.USERNAME)

    def launch(subject, username, **more):
        return visitor.launch(subject, more={f"{CLAIM}ext": {"user_username": username}} | more)

    assert "Sample Ada" in launch("17", "Ada").text
    assert "already joined" in launch("18", "ada").text
    assert "No account 'bob' is joined" in command("lms", "forget", "moodle", "bob").stderr
    command("lms", "forget", "moodle", "ada")
    assert not visitor.is_logged_in
    assert "Sample Ada" in launch("18", "ada").text
    for unusable in ("b\u200bob", None):
        assert "did not send a user name" in launch("eve", unusable, email="bob").text
    assert "Sample Ada" in launch("18", None).text
    launch("zoe", "zoe.m")
    assert by_name()["Zoe"].account.login == "zoe.m"
    assert set(by_name()) == {"Ada", "Bob", "Assistant", "Teacher", "Prof", "Zoe"}


@pytest.mark.usefixtures("prof", "other_course")
def test_a_number_joins_by_rule_unless_one_teacher_alone_says_so(site, visitor, by_name, configure):
    configure(join_rule=JoinRule.NUMBER)
    made_up = [
        RosterPerson(1, "teacher", "Sample Teacher", "666"),
        RosterPerson(2, "bob", "Sample Bob", "667"),
    ]
    import_people(site, "other", made_up)
    assert "Sample Ada" in visitor.launch("17", more=numbered("7")).text
    assert "Sample Eve" in visitor.launch("eve", more=numbered("666")).text
    assert "Sample Yan" in visitor.launch("yan", more=numbered("667")).text
    assert by_name()["Eve"].number == "666"
    for subject in ("kim", "max"):
        assert visitor.launch(subject, more=numbered("$Person.sourcedId")).path == HOMEWORK
    assert (by_name()["Kim"].number, by_name()["Max"].number) == ("", "")


@pytest.mark.usefixtures("other_course")
def test_teaching_in_the_lms_gives_no_right_here(visitor, new_visitor, by_name):
    assert "not linked" in new_visitor().launch("zoe").text
    assert "not linked" in new_visitor().launch("yan", INSTRUCTOR, ASSISTANT).text
    form = visitor.launch("eve", INSTRUCTOR)
    assert "Algebra" not in form.text
    for typed in ({"code": "AAAA-BBBB-CCCC"}, {"course": "algebra"}):
        refused = form.press("Link with this code", **typed)
        assert (refused.status, "unknown, used or expired" in refused.text) == (400, True)
    assert not visitor.is_logged_in
    assert "Eve" not in by_name()


@pytest.mark.usefixtures("other_course")
def test_a_code_gives_one_course_once_and_not_its_makers_account(site, user, visitor, new_visitor):
    import_people(site, "other", [RosterPerson(1, "teacher", "Sample Teacher", role=Role.TEACHER)])
    teacher = user("teacher")
    tab = teacher.get("/courses/algebra/lms").press("Make a link code")
    code = tab.soup.select_one(".lms-code").text
    form = visitor.launch("prof", INSTRUCTOR)
    assert form.press("Link with this code", code=f" {code.lower()} ").path == HOMEWORK
    assert visitor.get("/courses/algebra/lms").status == 200
    assert visitor.get("/courses/other/lms").status == 404
    assert form.press("Link with this code", code=code).status == 403
    eve = new_visitor()
    form = eve.launch("eve", INSTRUCTOR, course="c2")
    assert form.press("Link with this code", by=eve, code=code).status == 400


def test_a_code_lapses_with_time_or_with_its_makers_role(
    prof, site, people, visitor, clock, by_name
):
    def use(code):
        form = visitor.launch("eve", INSTRUCTOR, course="c2")
        return form.press("Link with this code", code=code).status

    code = issue_link_code(site, people["teacher"], "algebra")
    clock.now += timedelta(hours=1)
    assert use(code) == 400
    code = issue_link_code(site, people["teacher"], "algebra")
    change_people(
        site, by_name()["Prof"].account, "algebra", [people["teacher"].id], BulkAction.WITHDRAW
    )
    assert use(code) == 400


def test_a_copied_course_stays_shut_until_a_teacher_links_it(prof, new_visitor):
    assert "not linked" in new_visitor().launch("zoe", course="copy").text
    form = prof.launch("prof", INSTRUCTOR, course="copy")
    assert form.press("Link this course", course="algebra").path == HOMEWORK
    assert new_visitor().launch("zoe", course="copy").path == HOMEWORK


def test_a_choice_goes_back_signed_with_its_column_and_needs_no_cookie(
    prof, lms, visitor, configure
):
    answer = visitor.answer(visitor.claims("prof", INSTRUCTOR) | picking(lms, data="opaque"))
    visitor.client.delete_cookie("lti")
    picker = visitor.deliver("/lti/launch", answer)
    for faulty in ([], ["-"], ["exam", "homework"]):
        assert picker.press("Add to the LMS", assignment=faulty).status == 400
    page = picker.press("Add to the LMS", assignment="homework")

    assert page.soup.form["action"] == f"{lms.url}/back?id=1"
    [key] = visitor.client.get("/lti/keys").json["keys"]
    assert "d" not in key
    token = page.soup.select_one("[name=JWT]")["value"]
    claims = jwt.decode(token, jwt.PyJWK(key), audience=lms.url, issuer="client")
    [item] = claims[f"{DEEP_LINKING}content_items"]
    assert claims[f"{DEEP_LINKING}data"] == "opaque"
    assert "url" not in item
    assert item["custom"] == {"ardoise_assignment": "homework"}
    assert (item["lineItem"]["scoreMaximum"], item["lineItem"]["resourceId"]) == (3, "homework")
    assert not visitor.is_logged_in

    configure(product=Product.CANVAS)
    token = picker.press("Add to the LMS", assignment="exam").soup.form.input["value"]
    [item] = jwt.decode(token, jwt.PyJWK(key), audience=lms.url)[f"{DEEP_LINKING}content_items"]
    assert item["url"] == "http://localhost/lti/launch"


@pytest.mark.parametrize(("out_of", "in_moodle"), [("20.0", 20), ("7.5", 100), ("120", 100)])
def test_moodle_alone_gets_a_whole_maximum_of_100_at_most(out_of, in_moodle):
    assert column_maximum(Product.MOODLE, Decimal(out_of)) == in_moodle
    assert column_maximum(Product.CANVAS, Decimal(out_of)) == Decimal(out_of)


def test_only_staff_pick_and_only_for_the_registered_lms(prof, lms, visitor):
    assert "Only a teacher" in visitor.launch("zoe", more=picking(lms)).text
    elsewhere = picking(lms, deep_link_return_url="https://other.example/back")
    assert "not registered" in visitor.launch("prof", INSTRUCTOR, more=elsewhere).text


def test_a_frame_without_cookies_offers_a_tab_before_the_lms_is_asked(app, lms):
    client = app.test_client(use_cookies=False)
    fields = {"iss": lms.url, "login_hint": "h", "lti_message_hint": "m"}
    headers = {"Sec-Fetch-Dest": "iframe"}
    page = client.post("/lti/login", data=fields, headers=headers, follow_redirects=True)
    address = page.text.partition('class="button primary" href="')[2].partition('"')[0]
    onward = client.get(address.replace("&amp;", "&"), headers={"Sec-Fetch-Dest": "document"})
    assert onward.location.startswith(f"{lms.url}/mod/lti/auth.php?")
    assert onward.location.endswith("&login_hint=h&lti_message_hint=m")


def test_addresses_and_cookies_are_those_of_the_public_sub_path(site, lms):
    app = create_app(site, {"PUBLIC_URL": PublicUrl.parse("https://maths.example/ardoise")})
    fields = {"iss": lms.url, "login_hint": "h"}
    reply = app.test_client().post(
        "/lti/login", data=fields, headers={"Sec-Fetch-Dest": "document"}
    )
    assert "redirect_uri=https%3A%2F%2Fmaths.example%2Fardoise%2Flti%2Flaunch&" in reply.location
    assert "Path=/ardoise;" in reply.headers["Set-Cookie"]
