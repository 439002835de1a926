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


def test_the_test_student_of_canvas_is_not_enrolled(prof, browser, roll):
    before = roll()
    assert "does not enrol a test student" in browser.launch("test", LEARNER, TEST_USER).text
    assert (roll(), browser.is_logged_in) == (before, False)


def test_a_role_follows_the_lms_unless_it_was_chosen_here():
    student, assistant, teacher = Role.STUDENT, Role.ASSISTANT, Role.TEACHER
    assert role_after(teacher, None, student) is teacher
    assert role_after(student, None, assistant) is assistant
    assert role_after(teacher, teacher, student) is student
    assert role_after(assistant, student, student) is assistant
    assert role_after(student, teacher, teacher) is student


def test_people_land_on_the_assignment_in_their_role(prof, browser, roll):
    assert browser.launch("zoe").path == HOMEWORK
    assert browser.launch("zoe").path == HOMEWORK
    assert browser.get("/courses/algebra/lms").status == 403
    browser.launch("yan", INSTRUCTOR, ASSISTANT)
    assert browser.get("/courses/algebra/lms").status == 403
    assert [roll()[each].role for each in ("Zoe", "Yan", "Prof")] == list(Role)
    browser.launch("yan", LEARNER)
    assert roll()["Yan"].role is Role.STUDENT
    assert "neither a student" in browser.launch("eve", f"{INSTITUTION}#Administrator").text
    assert "does not have" in browser.launch("zoe", assignment="-").text
    assert browser.launch("zoe", assignment="").path == "/"


def test_a_launch_does_not_undo_a_withdrawal(prof, site, people, new_browser, roll):
    new_browser().launch("zoe")
    change_people(
        site, people["teacher"], "algebra", [roll()["Zoe"].account.id], BulkAction.WITHDRAW
    )
    assert "have been withdrawn" in new_browser().launch("zoe").text
    assert roll()["Zoe"].is_withdrawn


def test_with_no_rule_nothing_that_the_lms_says_joins_an_account(prof, browser, roll, people):
    said = {"name": "Sample Eve", "email": "ada", "email_verified": True} | numbered("007")
    browser.launch("ada", more=said)
    eve = roll()["Eve"]
    assert eve.account.id != people["ada"].id
    assert (eve.account.login.startswith("user-"), eve.number, eve.email) == (True, "", "")


def test_a_user_name_joins_by_rule_and_a_look_alike_does_not(
    prof, browser, roll, configure, command
):
    configure(join_rule=JoinRule.USERNAME)

    def launch(subject, username, **more):
        return browser.launch(subject, more={f"{CLAIM}ext": {"user_username": username}} | more)

    assert "Sample Ada" in launch("17", "Ada").text
    assert "already joined" in launch("18", "ada").text
    assert "No account 'bob' is joined" in command("lms", "forget", "moodle", "bob").stderr
    command("lms", "forget", "moodle", "ada")
    assert not browser.is_logged_in
    assert "Sample Ada" in launch("18", "ada").text
    for unusable in ("b\u200bob", None):
        assert "did not send a user name" in launch("eve", unusable, email="bob").text
    assert "Sample Ada" in launch("18", None).text
    launch("zoe", "zoe.m")
    assert roll()["Zoe"].account.login == "zoe.m"
    assert set(roll()) == {"Ada", "Bob", "Assistant", "Teacher", "Prof", "Zoe"}


@pytest.mark.usefixtures("prof", "other_course")
def test_a_number_joins_by_rule_unless_one_teacher_alone_says_so(site, browser, roll, configure):
    configure(join_rule=JoinRule.NUMBER)
    made_up = [
        RosterPerson(1, "teacher", "Sample Teacher", "666"),
        RosterPerson(2, "bob", "Sample Bob", "667"),
    ]
    import_people(site, "other", made_up)
    assert "Sample Ada" in browser.launch("17", more=numbered("7")).text
    assert "Sample Eve" in browser.launch("eve", more=numbered("666")).text
    assert "Sample Yan" in browser.launch("yan", more=numbered("667")).text
    assert roll()["Eve"].number == "666"
    for subject in ("kim", "max"):
        assert browser.launch(subject, more=numbered("$Person.sourcedId")).path == HOMEWORK
    assert (roll()["Kim"].number, roll()["Max"].number) == ("", "")


@pytest.mark.usefixtures("other_course")
def test_teaching_in_the_lms_gives_no_right_here(browser, new_browser, roll):
    assert "not linked" in new_browser().launch("zoe").text
    assert "not linked" in new_browser().launch("yan", INSTRUCTOR, ASSISTANT).text
    form = browser.launch("eve", INSTRUCTOR)
    assert "Algebra" not in form.text
    for typed in ({"code": "AAAA-BBBB-CCCC"}, {"course": "algebra"}):
        refused = browser.press(form, "Link with this code", **typed)
        assert (refused.status, "unknown, used or expired" in refused.text) == (400, True)
    assert not browser.is_logged_in
    assert "Eve" not in roll()


@pytest.mark.usefixtures("other_course")
def test_a_code_gives_one_course_once_and_not_its_makers_account(
    site, log_in, browser, new_browser
):
    import_people(site, "other", [RosterPerson(1, "teacher", "Sample Teacher", role=Role.TEACHER)])
    teacher = log_in("teacher")
    tab = teacher.press(teacher.get("/courses/algebra/lms"), "Make a link code")
    code = tab.soup.select_one(".lms-code").text
    form = browser.launch("prof", INSTRUCTOR)
    assert browser.press(form, "Link with this code", code=f" {code.lower()} ").path == HOMEWORK
    assert browser.get("/courses/algebra/lms").status == 200
    assert browser.get("/courses/other/lms").status == 404
    assert browser.press(form, "Link with this code", code=code).status == 403
    eve = new_browser()
    form = eve.launch("eve", INSTRUCTOR, course="c2")
    assert eve.press(form, "Link with this code", code=code).status == 400


def test_a_code_lapses_with_time_or_with_its_makers_role(prof, site, people, browser, clock, roll):
    def use(code):
        form = browser.launch("eve", INSTRUCTOR, course="c2")
        return browser.press(form, "Link with this code", code=code).status

    code = issue_link_code(site, people["teacher"], "algebra")
    clock.now += timedelta(hours=1)
    assert use(code) == 400
    code = issue_link_code(site, people["teacher"], "algebra")
    change_people(
        site, roll()["Prof"].account, "algebra", [people["teacher"].id], BulkAction.WITHDRAW
    )
    assert use(code) == 400


def test_a_copied_course_stays_shut_until_a_teacher_links_it(prof, new_browser):
    assert "not linked" in new_browser().launch("zoe", course="copy").text
    form = prof.launch("prof", INSTRUCTOR, course="copy")
    assert prof.press(form, "Link this course", course="algebra").path == HOMEWORK
    assert new_browser().launch("zoe", course="copy").path == HOMEWORK


def test_a_choice_goes_back_signed_with_its_column_and_needs_no_cookie(
    prof, lms, browser, configure
):
    answer = browser.answer(browser.claims("prof", INSTRUCTOR) | picking(lms, data="opaque"))
    browser.client.delete_cookie("lti")
    picker = browser.post("/lti/launch", answer)
    for faulty in ([], ["-"], ["exam", "homework"]):
        assert browser.press(picker, "Add to the LMS", assignment=faulty).status == 400
    page = browser.press(picker, "Add to the LMS", assignment="homework")

    assert page.soup.form["action"] == f"{lms.url}/back?id=1"
    [key] = browser.client.get("/lti/keys").json["keys"]
    assert "d" not in key
    token = page.soup.select_one("[name=JWT]")["value"]
    claims = jwt.decode(token, jwt.PyJWK(key), audience=lms.url, issuer="client")
    [item] = claims[f"{DEEP_LINKING}content_items"]
    assert claims[f"{DEEP_LINKING}data"] == "opaque"
    assert "url" not in item
    assert item["custom"] == {"ardoise_assignment": "homework"}
    assert (item["lineItem"]["scoreMaximum"], item["lineItem"]["resourceId"]) == (3, "homework")
    assert not browser.is_logged_in

    configure(product=Product.CANVAS)
    token = browser.press(picker, "Add to the LMS", assignment="exam").soup.form.input["value"]
    [item] = jwt.decode(token, jwt.PyJWK(key), audience=lms.url)[f"{DEEP_LINKING}content_items"]
    assert item["url"] == "http://localhost/lti/launch"


@pytest.mark.parametrize(("out_of", "in_moodle"), [("20.0", 20), ("7.5", 100), ("120", 100)])
def test_moodle_alone_gets_a_whole_maximum_of_100_at_most(out_of, in_moodle):
    assert column_maximum(Product.MOODLE, Decimal(out_of)) == in_moodle
    assert column_maximum(Product.CANVAS, Decimal(out_of)) == Decimal(out_of)


def test_only_staff_pick_and_only_for_the_registered_lms(prof, lms, browser):
    assert "Only a teacher" in browser.launch("zoe", more=picking(lms)).text
    elsewhere = picking(lms, deep_link_return_url="https://other.example/back")
    assert "not registered" in browser.launch("prof", INSTRUCTOR, more=elsewhere).text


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
