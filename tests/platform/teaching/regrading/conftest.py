import pytest

from ardoise.accounts.people import find_member
from ardoise.coursework.history import view_submission
from ardoise.policy.marks.calculation import assignment_mark
from ardoise.policy.marks.records import records_of
from ardoise.publishing.publish import publish_folder
from ardoise.teaching.regrading.confirming import confirm_regrade
from ardoise.teaching.regrading.effects import Options
from ardoise.teaching.regrading.previews import open_preview, start_preview
from ardoise.teaching.regrading.running import advance_regrades

from tests.platform.web.conftest import visit  # noqa: F401


@pytest.fixture
def fix(site, course_folder, edit):
    """Edits a file, and publishes the course."""

    def fix(*replacement):
        edit(*replacement)
        publish_folder(site, course_folder, has_consent=True)

    return fix


@pytest.fixture
def preview(site, people, at):
    """Starts an item's preview if need be, runs it to its end, and reads it with the options."""

    def preview(path, **options):
        regrade_id = start_preview(site, people["teacher"], at(path))
        while advance_regrades(site):
            pass
        return open_preview(site, people["teacher"], "algebra", regrade_id, Options(**options))

    return preview


@pytest.fixture
def confirm(site, people):
    def confirm(seen):
        options = seen.effect.options
        confirm_regrade(site, people["teacher"], "algebra", seen.id, options, seen.stamp)
        return seen

    return confirm


@pytest.fixture
def regrade(preview, confirm):
    return lambda path, **options: confirm(preview(path, **options))


@pytest.fixture
def mark(site, people):
    """A student's mark for an assignment, as the gradebook has it."""

    def mark(login, assignment_id):
        with site.database.reading() as session:
            course = site.course_cache.course(session, "algebra")
            member = find_member(session, "algebra", people[login].id)
            [record] = records_of(session, course, [member]).values()
        return assignment_mark(course, course.assignment(assignment_id), record)

    return mark


@pytest.fixture
def result_of(site, people):
    return lambda sent: view_submission(site, people["teacher"], sent.id).result
