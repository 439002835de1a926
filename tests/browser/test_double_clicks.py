"""A double click does its work once, and Enter on a tick box does nothing, with no script."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from .clicks import fill, follow, press, sees

OPTIONS = "[{text: '2', correct: true}, {text: '4', correct: true}, '5']"
ITEM = {
    "one.md": f"---\ntype: choice\ntitle: One\nmultiple: true\noptions: {OPTIONS}\n---\nEven?\n"
}
NO_SCRIPT = {"locale": "en-GB", "java_script_enabled": False}


@pytest.fixture
def course(classroom):
    return classroom(ITEM)


@pytest.fixture
def teacher(course, new_page):
    course.admit(page := new_page(**NO_SCRIPT), "teacher")
    page.goto(f"{course.server.url}/courses/{course.id}/class")
    return page


def double_click(page, name):
    """The server gets the form twice at once, and the browser only one of the replies.

    On loopback, a real second click would come after the first reply, and land on another page.
    """
    cookies = "; ".join(f"{each['name']}={each['value']}" for each in page.context.cookies())
    lost = []

    def send(url, body, headers):
        with closing(HTTPConnection(url.netloc)) as connection:
            connection.request("POST", url.path, body, headers | {"cookie": cookies})
            return connection.getresponse().status

    def copy(route, request):
        if request.method == "POST":
            form = urlsplit(request.url), request.post_data_buffer, request.headers
            lost.append(threads.submit(send, *form))
        route.continue_()

    with ThreadPoolExecutor(1) as threads, page.expect_navigation():
        page.route("**/*", copy, times=1)
        press(page, name)
    assert [reply.result() < 400 for reply in lost] == [True]


def test_double_clicks_show_codes_that_work_and_make_one_account(course, teacher, new_page):
    tab, student = teacher.url, new_page(**NO_SCRIPT)
    passwords = dict.fromkeys(("#password", "#again"), "a chosen password")

    def arrive(path, code, button, fields):
        student.context.clear_cookies()
        student.goto(course.server.url + path)
        for box, text in (passwords | fields | {"#code": code}).items():
            student.fill(box, text)
        double_click(student, button)
        expect(student).to_have_url(f"{course.server.url}/welcome")

    teacher.goto(f"{tab}/add")
    fill(teacher, {"Login": f"leo-{course.id}"})
    double_click(teacher, "Add to the class")
    teacher.goto(f"{tab}/codes")
    double_click(teacher, "Make the slips")
    arrive("/activate", teacher.inner_text(".slip-code"), "Activate", {})

    teacher.goto(f"{tab}/codes")
    double_click(teacher, "Make a join code")
    code = teacher.inner_text(".slip-code")
    teacher.reload()
    assert teacher.inner_text(".slip-code") == code
    arrive("/join", code, "Join the class", {"#last_name": "Sample Zoe"})
    follow(teacher, "Class")
    sees(teacher, "3 students")


def test_enter_on_a_tick_box_changes_no_group(teacher):
    box = teacher.get_by_role("checkbox", name="Sample student")
    box.check()
    teacher.fill("#to", "TP 7")
    press(teacher, "Change group")
    sees(teacher, "1 person was moved.")
    box.check()
    box.press("Enter")
    expect(box).to_be_checked()
    teacher.reload()
    expect(teacher.get_by_role("cell", name="TP 7")).to_be_visible()


def test_enter_on_a_ticked_answer_saves_it_and_submits_nothing(course, page):
    course.open(page, "one")
    box = page.get_by_role("checkbox", name="2")
    box.check()
    box.press("Enter")
    expect(page.locator("[data-when=saved]")).to_be_visible()
    page.reload()
    expect(box).to_be_checked()
    expect(page.locator("a[href*='/submissions/'], .verdict")).to_have_count(0)
