"""What staff do to marks, and how tests read them back."""

import pytest
from sqlalchemy import insert
from werkzeug.datastructures import MultiDict

from ardoise.accounts.people import find_member
from ardoise.coursework.history import view_submission
from ardoise.coursework.work import find_work
from ardoise.policy.marks.calculation import assignment_mark
from ardoise.policy.marks.records import records_of
from ardoise.runtime.course import ItemRef
from ardoise.runtime.grading.results import latest_result, pack_result
from ardoise.storage.models import ResultRow, SubmissionRow, WorkRow
from ardoise.teaching.gradebook.overriding import TypedOverride, override
from ardoise.teaching.insight.exercise import exercise_report
from ardoise.teaching.insight.remarks import write_remark
from ardoise.teaching.marking.answers import mark_answer, open_answer
from ardoise.teaching.marking.queue import open_queue
from ardoise.teaching.regrading.confirming import confirm_regrade
from ardoise.teaching.regrading.effects import Options
from ardoise.teaching.regrading.previews import open_preview, start_preview
from ardoise.teaching.regrading.running import advance_regrades
from ardoise.teaching.similarity import running
from ardoise.teaching.similarity.analysis import analyse
from ardoise.teaching.similarity.requesting import request_analysis
from ardoise.web.marking.forms import MarkingForm, field_name
from ardoise_graders.base.results import Result


@pytest.fixture
def decide(site, people):
    """`decide("ada", "homework/one", "set", "0,5")`; a path may stop at the assignment."""

    def decide(login, path, decision, points="", reason="A sample reason", by="teacher"):
        place = ItemRef("algebra", *path.partition("/")[::2])
        override(site, people[by], place, people[login].id, TypedOverride(decision, points, reason))

    return decide


@pytest.fixture
def store(site, people, clock):
    """Stores an answer and its result without grading it. With no status, it has no result."""

    def store(login, path, status=None, score=None):
        place, account_id = ItemRef("algebra", *path.split("/")), people[login].id
        with site.database.writing() as session:
            version_id = (
                site.course_cache.course(session, "algebra").items[place.item_id].version_id
            )
            work = find_work(session, account_id, place)
            work = work or WorkRow(**vars(place), account_id=account_id)
            row = SubmissionRow(work=work, account_id=account_id, version_id=version_id)
            row.variant_index, row.received_at, row.answer = 0, clock.now, '"0"'
            session.add(row)
        if status:
            append_result(row.id, status, score)
        return row.id

    def append_result(submission_id, status, score):
        with site.database.writing() as session:
            latest = latest_result(session, submission_id)
            values = {
                "submission_id": submission_id,
                "number": latest.number + 1 if latest else 1,
                "version_id": session.get(SubmissionRow, submission_id).version_id,
                "content": pack_result(Result(status=status, score=score)),
            }
            row = insert(ResultRow).values(
                **values, status=status, score=score, graded_at=clock.now
            )
            session.execute(row)

    store.result = append_result
    return store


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
def stored_result(site, people):
    return lambda sent: view_submission(site, people["teacher"], sent.id).result


@pytest.fixture
def give(site, people):
    """Marks an answer's one written part: points for each criterion, as typed."""

    def give(sent, *points, comment="", by="teacher"):
        asked = (site, people[by], "algebra", sent.id)
        written = open_answer(*asked)
        [part] = written.parts
        typed = {field_name(part, one): p for one, p in zip(part.criteria, points, strict=True)}
        typed[field_name(part)] = comment
        form = MarkingForm([part], MultiDict(typed))
        if not form.validate():
            raise ValueError(form.errors)
        mark_answer(*asked, form.marking([part]), markings_seen=len(written.markings))

    return give


@pytest.fixture
def report(site, people, at):
    def report(path, login="teacher", group="", **options):
        return exercise_report(site, people[login], at(path), group, **options)

    return report


@pytest.fixture
def write(site, people):
    """Writes to those who err as a submission does, and returns the behaviour."""

    def write(sent, text, login="teacher"):
        behaviour = sent.result.parts[0].behaviour
        write_remark(site, people[login], sent.place, behaviour, text)
        return behaviour

    return write


@pytest.fixture
def waiting(site, people):
    """The ids of the submissions in someone's marking queue."""

    def waiting(login="teacher"):
        piles = open_queue(site, people[login], "algebra").piles
        return [paper.submission_id for pile in piles for paper in pile.waiting]

    return waiting


@pytest.fixture
def compare(site, people, monkeypatch):
    """Looks for similar code in this process, which is quicker."""

    def here(site, request, _goes_on):
        return analyse(site.database, site.sandbox, request, in_background=False)

    def compare(place, *years, by="teacher"):
        request_analysis(site, people[by], place, years)
        with monkeypatch.context() as patch:
            patch.setattr(running, "analyse_in_child", here)
            while running.advance_analyses(site):
                pass

    return compare
