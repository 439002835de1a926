"""Behind a real nginx, over HTTPS, under a sub-path, set up as docs/administrator/index.md says."""

import socket
import time

import pytest
from playwright.sync_api import expect

from tests.builders.nginx import nginx
from tests.builders.processes import SERVE_ALONE, serving

FILES = {
    "course.yaml": "language: en\nassignments: [{id: practice, items: [lesson, one]}]",
    "lesson.md": "---\ntype: lesson\n---\n$x^2$\n\n![[one]]\n\n![A dot](dot.svg)\n\n![It](it.js)",
    "one.md": "---\ntype: number\nanswer: 0.5\n---\nA half?",
    "dot.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    "it.js": "export default (root) => { root.textContent = 'Drawn'; };",
}


@pytest.fixture
def public_url(server, tmp_path):
    with socket.socket() as reserved:
        # Bound but not listening: nginx can have the port, and nobody is handed it by chance.
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        url = f"https://127.0.0.1:{port}/ardoise"
        options = ("--public-url", url, "--trusted-proxies", "127.0.0.1", "--data", server.data)
        with serving(*SERVE_ALONE, *options) as upstream, nginx(tmp_path, port, upstream):
            yield url


def test_a_whole_visit_stays_under_the_sub_path(browser, public_url, classroom, audit, tmp_path):
    course = classroom(FILES)
    course.server.command("token", f"student-{course.id}")
    with browser.new_context(ignore_https_errors=True, locale="fr-FR") as context:
        page, replies = context.new_page(), []
        context.on("response", lambda reply: replies.append((reply.url, reply.status)))
        page.goto(course.item_url("lesson").replace(course.server.url, public_url))
        page.get_by_role("button", name="English").click()
        expect(page.get_by_role("heading")).to_have_text("Log in")
        course.fill_login(page)
        expect(page.get_by_title("It").content_frame.locator("body")).to_contain_text("Drawn")
        page.get_by_role("textbox").fill("1/2")
        page.get_by_role("textbox").press("Enter")
        expect(page.locator(".verdict")).to_contain_text("Correct")

        page.get_by_role("link", name="Account").click()
        page.wait_for_url("**/account")
        audit(page)
        page.get_by_role("button", name="Revoke").click()
        expect(page.get_by_role("status")).to_have_text("The token is revoked.")
        page.get_by_role("button", name="Log out", exact=True).click()
        page.wait_for_url(f"{public_url}/login")

        reply = page.goto(f"{public_url}/login?ticket=ST-1")
        cookies = {(c["name"], c["path"], c["secure"], c["httpOnly"]) for c in context.cookies()}
    assert cookies == {
        (name, "/ardoise", True, True) for name in ("browser", "language", "session")
    }
    ours = (f"{public_url}/", "data:")
    assert [url for url, status in replies if status >= 400 or not url.startswith(ours)] == []
    assert {".svg", ".woff2"} <= {"." + url.rpartition(".")[2] for url, _ in replies}
    log, deadline = tmp_path / "ardoise.log", time.monotonic() + 20
    while f"/ardoise/login 200 {reply.headers['x-request-id']}" not in log.read_text():
        assert time.monotonic() < deadline, "nginx did not log the request's id"
        time.sleep(0.01)
    assert "ST-1" not in log.read_text()
