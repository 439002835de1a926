"""Sample students who are already sitting the exam `final`."""

from benchmarks.exam.page import Page
from benchmarks.rush.stage import COURSE_ID, Stage

from ardoise.accounts.logins import open_login
from ardoise.accounts.people import members_of
from ardoise.base.clock import utc_now
from ardoise.coursework.exams.sitting import start_exam
from ardoise.web.app import create_app

DOUBLE = (
    "from ardoise_graders import reference\n\n"
    "@reference(examples=[(1,)])\ndef double(x):\n    return 2 * x\n"
)
BEGINNING = "def double(x):\n    return 2 * x\n" + "# A line of reasoning.\n" * 40 + "# "


def seated(stage: Stage, item_id: str, count: int | None = None) -> dict[int, Page]:
    """By account id, each logged in, with their exam started."""
    site, app = stage.site, create_app(stage.site)
    cookies = app.session_interface.get_signing_serializer(app)
    with site.database.reading() as session:
        accounts = [member.account for member in members_of(session, COURSE_ID)]
    pages = {}
    for account in accounts[:count]:
        start_exam(site, account, COURSE_ID, "final")
        cookie = cookies.dumps({"_user_id": open_login(site, account, utc_now()).secret})
        pages[account.id] = Page(
            stage.port,
            f"session={cookie}",
            f"/courses/{COURSE_ID}/assignments/final/items/{item_id}",
            f"/courses/{COURSE_ID}/exams/final/clock",
            text=BEGINNING,
        )
    return pages
