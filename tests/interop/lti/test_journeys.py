import re
import time
from dataclasses import dataclass

import pytest
from flask import Flask
from playwright.sync_api import expect

from ardoise.publishing.publish import publish_folder
from ardoise.runtime.site import open_site

from .peer import CLIENT_ID, DEPLOYMENT_ID, Course, Peer, add_pages, add_services
from tests.builders.browser import PATIENCE_MS, Classroom, enrol
from tests.builders.interop import listening

FILES = {
    "course.yaml": """
title: Algebra
assignments:
  - {id: sheet, title: First sheet, items: [trace, rank]}
  - {id: more, title: Second sheet, items: [rank]}
""",
    "trace.md": "---\ntype: number\ntitle: Trace\nanswer: 15\n---\nThe trace?\n",
    "rank.md": "---\ntype: number\ntitle: Rank\nanswer: 2\n---\nThe rank?\n",
}
COOKIE_CONTROLS = (
    "enableThirdPartyCookieRestriction",
    "disableThirdPartyCookieMetadata",
    "disableThirdPartyCookieHeuristics",
)


@pytest.fixture(scope="session")
def peer(ardoise):
    """Registered in an administrator's order: the ids come last."""
    app = Flask("peer")
    with listening(app) as listener:
        url = f"http://localhost:{listener.server_port}"
        options = ("--moodle", url, "--join", "username", "--public-url", ardoise.url)
        printed = ardoise("lms", "add", "peer", *options)
        peer = Peer(url=url, tool=dict(re.findall(r"^  (\S.*?)  +(\S.*)$", printed, re.MULTILINE)))
        add_pages(app, peer)
        add_services(app, peer)
        ids = ("--client-id", CLIENT_ID, "--deployment-id", DEPLOYMENT_ID)
        assert "peer: ready" in ardoise("lms", "set", "peer", *ids)
        yield peer


@pytest.fixture
def new_profile(new_page):
    """A page whose Chromium blocks third-party cookies, or allows them."""

    def new_profile(*, blocks_cookies):
        page = new_page(hosts=("127.0.0.1", "localhost"), locale="en-GB")
        devtools = page.context.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.send("Network.setCookieControls", dict.fromkeys(COOKIE_CONTROLS, blocks_cookies))
        return page

    return new_profile


def wait_until(holds):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.05)


@dataclass
class Class:
    """A course on each side. Its student is on our class list already."""

    room: Classroom
    peer: Peer
    course: Course

    @property
    def student(self):
        return f"student-{self.room.id}"

    @property
    def tab(self):
        return f"{self.room.server.url}/courses/{self.room.id}/lms"

    def open(self, page, user, activity):
        page.goto(f"{self.peer.url}/framed/open/{self.room.id}/{user}/{activity}")
        return page.frame_locator("iframe")

    def set_up(self, page):
        """The teacher gets a code here, then links and picks in the LMS's frame."""
        self.room.log_in(page, "teacher")
        page.goto(self.tab)
        page.get_by_role("button", name="Make a link code").click()
        code = page.locator(".lms-code").inner_text()
        frame = self.open(page, f"prof-{self.room.id}", "new")
        frame.get_by_label("Link code").fill(code)
        frame.get_by_role("button", name="Link with this code").click()
        frame.get_by_label("First sheet").check()
        frame.get_by_label("Second sheet").check()
        frame.get_by_role("button", name="Add to the LMS").click()
        expect(frame.locator("body")).to_have_text("Added: 2")

    def await_grades(self, grades):
        wait_until(lambda: self.course.grades == grades)
        assert (self.course.grades, self.course.conflicts) == (grades, 0)


@pytest.fixture
def linked(ardoise, peer, sandbox, tmp_path_factory):
    folder = tmp_path_factory.mktemp("algebra")
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    with open_site(ardoise.data, sandbox) as site:
        publish_folder(site, folder)
        enrol(site, folder.name)
    roles = {f"prof-{folder.name}": "Instructor", f"student-{folder.name}": "Learner"}
    peer.courses[folder.name] = Course(roles | dict.fromkeys(("yan", "zoe", "max"), "Learner"))
    return Class(Classroom(ardoise, folder), peer, peer.courses[folder.name])


def answer(place, item, text):
    place.get_by_role("link", name=item).first.click()
    field = place.locator("[data-ready] .typed input")
    field.fill(text)
    field.press("Enter")
    expect(place.locator(".verdict")).to_contain_text("Correct")


def test_in_a_frame_marks_go_back_and_a_refusal_is_shown(linked, new_profile, audit):
    page = new_profile(blocks_cookies=False)
    linked.set_up(page)
    for user in ("zoe", linked.student):
        frame = linked.open(page, user, 0)
        expect(frame.get_by_role("heading", level=1)).to_have_text("First sheet")
        linked.course.roles.pop("zoe", None)
        answer(frame, "Trace", "15")
    assert len(page.context.pages) == 1
    page.goto(f"{linked.peer.url}/framed/again")
    expect(frame.locator("main")).to_contain_text("This launch has already been used")
    linked.await_grades({(0, linked.student): 1})

    page.context.clear_cookies()
    linked.room.log_in(page, "teacher")
    wait_until(lambda: "lms-deliveries" in page.goto(linked.tab).text())
    expect(page.locator(".lms-deliveries")).to_contain_text("400 Incorrect score received")
    audit(page)
    linked.course.roles["zoe"] = "Learner"
    page.get_by_role("button", name="Send these again").click()
    linked.await_grades({(0, linked.student): 1, (0, "zoe"): 1})

    page.get_by_role("button", name="Fetch the class list").click()
    expect(page.get_by_role("status")).to_contain_text("The LMS lists 5 people. Newly enrolled: 2")
    expect(page.locator(".lms-columns tbody a")).to_have_text(["First sheet", "Second sheet"])
    page.get_by_role("link", name="First sheet").click()
    expect(page.locator(".lms-deliveries li")).to_have_count(2)
    audit(page)
    column = page.url
    # Scores that follow one another closely, which Moodle refuses within one second.
    for _ in range(2):
        linked.course.grades.clear()
        page.goto(column)
        page.get_by_role("button", name="Send all again").click()
        linked.await_grades({(0, linked.student): 1, (0, "zoe"): 1})
    rows = linked.room.server("grades", linked.room.id).splitlines()[1:]
    assert sorted(row.partition(",")[0] for row in rows) == ["max", linked.student, "yan", "zoe"]


def test_with_cookies_blocked_a_teacher_picks_and_a_student_gets_a_tab(linked, new_profile, audit):
    page = new_profile(blocks_cookies=True)
    linked.set_up(page)
    with page.context.expect_page() as opened:
        frame = linked.open(page, "zoe", 0)
    expect(opened.value.get_by_role("heading", level=1)).to_have_text("First sheet")
    expect(frame.get_by_role("status")).to_have_text("Ardoise has opened in another tab.")

    # As a pop-up blocker does, which a driven Chromium lacks.
    page.add_init_script("window.open = () => null")
    frame = linked.open(page, "yan", 1)
    with page.context.expect_page() as opened:
        frame.get_by_role("link", name="Open Ardoise in a new tab").click()
    tab = opened.value
    expect(tab.get_by_role("heading", level=1)).to_have_text("Second sheet")
    answer(tab, "Rank", "2")
    linked.await_grades({(1, "yan"): 1})

    # Outside a frame, with a copy of the course, which this teacher can now link with no code.
    linked.peer.courses["copy"] = linked.course
    page.goto(f"{linked.peer.url}/open/copy/yan/0")
    expect(page.locator("main")).to_contain_text("not linked to Ardoise yet")
    audit(page)
    page.goto(f"{linked.peer.url}/open/copy/prof-{linked.room.id}/new")
    expect(page.get_by_label("A course that you teach")).to_have_value(linked.room.id)
    audit(page)
    page.get_by_role("button", name="Link this course").click()
    page.get_by_label("First sheet").check()
    audit(page)
