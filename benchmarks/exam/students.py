"""Sample students, and their way from the login form to the first question of `final`."""

import html
import re

from benchmarks.exam.browser import Browser, form_with
from benchmarks.exam.page import Page
from benchmarks.rush.stage import COURSE_ID, Stage
from sqlalchemy import select, update

from ardoise.accounts.passwords import hash_password
from ardoise.storage.models import AccountRow

DOUBLE = (
    "from ardoise_graders import reference\n\n"
    "@reference(examples=[(1,)])\ndef double(x):\n    return 2 * x\n"
)
EXAM = f"/courses/{COURSE_ID}/assignments/final"
PASSWORD = "a sample password"


def give_passwords(stage: Stage) -> dict[int, str]:
    """Returns the logins, by account id. They share one hash, which costs as much to check."""
    password_hash = hash_password(PASSWORD)
    with stage.site.database.writing() as session:
        session.execute(update(AccountRow).values(password_hash=password_hash))
        return dict(session.execute(select(AccountRow.id, AccountRow.login)).all())


async def go_in(port: int, login: str) -> Page:
    """In a new browser, from a link to the exam, clicking as soon as each page has loaded."""
    browser = Browser(port)
    path, page = await browser.visit(EXAM)
    form, fields = form_with(page, 'name="password"')
    action = html.unescape(re.search(r'action="(.*?)"', form)[1])
    path, page = await browser.visit(action, fields | {"login": login, "password": PASSWORD})
    path, page = await browser.visit(path, form_with(page.partition("<main")[2], "<button")[1])
    return Page.read(browser, *await browser.visit(re.search(rf'"({EXAM}/items/\w+)"', page)[1]))
