from datetime import timedelta

import pytest

from ardoise.accounts.people import members_of
from ardoise.coursework.submitting import submit
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.teaching.regrading.running import advance_regrades
from ardoise.teaching.schedule.releases import release_marks

TAB = "/courses/algebra/regrades"
EXPORTS = "/courses/algebra/exports"
TRACE = "homework/trace"
NEW_KEY = ("trace.md", "answer: 15", "answer: 16")


def form_at(page, ending):
    return next(index for index, (action, _) in enumerate(page.forms) if action.endswith(ending))


def decide(teacher, page, *ticked, **button):
    """Sends the decision's form with those boxes alone."""
    action, fields = page.forms[-3]
    page.forms[-3] = action, {name: fields[name] for name in ("csrf_token", "stamp")}
    return teacher.send(page, form=-3, **dict.fromkeys(ticked, "on"), **button)


def test_a_teacher_goes_from_the_home_page_to_a_confirmed_regrade(site, visit, send, fix, mark):
    teacher, ada = visit("teacher"), visit("ada")
    assert "nothing to regrade" in teacher.get(TAB).text
    send("ada", TRACE, "16")
    send("bob", TRACE, "15")
    fix(*NEW_KEY)
    assert "Regrade 1 item" in teacher.get("/").text
    assert "graded on an earlier version" in teacher.get(EXPORTS).text
    running = teacher.send(teacher.get(TAB))
    assert "Answers graded: 0 of 2" in running.text
    advance_regrades(site)
    page = teacher.get(running.path)
    assert "Marks up 1 ↑ Marks down 1" in page.text
    unseen = decide(teacher, page, "nobody_loses", confirm="yes")
    assert (unseen.status, mark("ada", "homework").points) == (409, 0)
    assert "Marks down 0" in unseen.text
    done = decide(teacher, unseen, "nobody_loses", confirm="yes")
    assert "1 student kept points" in done.text
    assert "Regrade 1 item" not in teacher.get("/").text
    assert "graded on an earlier version" not in teacher.get(EXPORTS).text

    home = ada.get("/")
    assert "“Trace” has been regraded. Your mark for it went from 0 to 2." in home.text
    assert "Its score was 0% before." in ada.open(TRACE).text
    assert "regraded" not in ada.send(home, form=form_at(home, "/read")).text
    assert "this answer kept its result" in visit("bob").open(TRACE).text


def test_a_dropped_preview_leaves_nothing(visit, send, preview):
    send("ada", TRACE, "16")
    teacher, address = visit("teacher"), f"{TAB}/{preview(TRACE).id}"
    assert "No answer awaits a regrade" in teacher.send(teacher.get(address)).text
    assert teacher.get(address).status == 404


def test_nobody_hears_of_an_exams_regrade_before_its_release(
    site, people, visit, send, regrade, clock, fix
):
    sent, ada = send("ada", "exam/determinant", "14"), visit("ada")
    paths = ("/", f"/submissions/{sent.id}", "/courses/algebra/assignments/exam/items/determinant")
    clock.now += timedelta(days=1)
    fix("determinant.md", "answer: 14", "answer: 41")

    def read():
        return [ada.get(path).text for path in paths]

    before = read()
    regrade("exam/determinant")
    assert read() == before
    # Students are told that a question is cancelled, but not whether they get its points.
    regrade("exam/determinant", cancels=True)
    before = read()
    seen = regrade("exam/determinant", cancels=True, nobody_loses=True)
    assert (read(), "regraded" in "".join(before)) == (before, False)
    token = ada.get("/").forms[0][1]["csrf_token"]
    ada.client.post(f"{TAB}/{seen.id}/read", data={"csrf_token": token})
    release_marks(site, people["teacher"], "algebra", "exam", has_consent=True)
    for path in paths:
        assert (
            "The question was cancelled, and those who sat the exam get its points."
            in ada.get(path).text
        )
    assert "Your mark for it" not in ada.get("/").text


def test_a_student_who_never_answered_hears_of_a_cancellation_alone(visit, send, regrade):
    send("ada", TRACE, "15")
    bob = visit("bob")
    regrade(TRACE)
    assert "regraded" not in bob.get("/").text
    regrade(TRACE, cancels=True)
    assert "no longer counts" in bob.get("/").text


@pytest.mark.parametrize("login", ["ada", "assistant"])
def test_only_a_teacher_regrades(login, visit, send, preview):
    send("ada", TRACE, "16")
    seen, other = preview(TRACE), visit(login)
    form = other.get("/").forms[0][1] | {"assignment": "homework", "item": "trace"}
    form |= {"confirm": "yes", "stamp": seen.stamp}
    paths = [TAB, *(f"{TAB}/{seen.id}{action}" for action in ("", "/retry", "/drop"))]
    assert [other.client.post(path, data=form).status_code for path in paths] == [403] * 4
    assert [other.get(path).status for path in paths[:2]] == [403] * 2


def test_no_page_takes_more_queries_for_a_larger_class(
    site, at, visit, send, fix, preview, regrade, statements
):
    teacher = visit("teacher")

    def queries():
        paths = ("/", TAB, f"{TAB}/{regrade(TRACE).id}", f"{TAB}/{preview(TRACE).id}")
        statements.clear()
        assert {teacher.get(path).status for path in paths} == {200}
        return len(statements)

    send("ada", TRACE, "16")
    fix(*NEW_KEY)
    few = queries()
    import_people(site, "algebra", [RosterPerson(n, f"s{n}", f"Sample {n}") for n in range(5)])
    with site.database.reading() as session:
        students = [member for member in members_of(session, "algebra") if not member.is_staff]
    for student in students:
        submit(site, student.account, at(TRACE), "16", wait_seconds=60)
    assert queries() == few


def test_the_staffs_home_leads_to_an_exam_until_it_is_released(site, people, visit, clock):
    teacher = visit("teacher")
    assert "Watch the exam “Exam”" in teacher.get("/").text
    clock.now += timedelta(days=1)
    assert "Release the marks of “Exam”" in teacher.get("/").text
    release_marks(site, people["teacher"], "algebra", "exam", has_consent=True)
    assert "Waiting for you" not in teacher.get("/").text
