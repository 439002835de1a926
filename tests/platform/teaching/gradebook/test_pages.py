from datetime import timedelta

import pytest
from sqlalchemy import update

from ardoise.accounts.people import members_of
from ardoise.policy.access import sees_work_of
from ardoise.publishing.publish import publish_folder
from ardoise.storage.models import EnrolmentRow, Role
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.teaching.gradebook.listing import Query, listing
from ardoise.teaching.schedule.releases import release_marks
from ardoise_graders.base.results import Status


def names(rows):
    return [row[0].split()[1] for row in rows]


def test_the_grid_tells_zero_from_unsent_pending_excused_and_exempt(teacher, send, store, decide):
    send("ada", "homework/one", "0")
    store("bob", "homework/one")
    decide("bob", "homework/two", "excuse")
    decide("eve", "homework/one", "exempt")
    decide("eve", "homework/two", "set", "1,5")
    assert [row[2:] for row in teacher.rows("grades/homework")] == [
        ["0", "– Not submitted", "0"],
        ["Awaiting a mark", "Excused", "* Override Awaiting a mark / 1"],
        ["Exempt", "1.5 * Override", "1.5 * Override / 2"],
    ]
    for page in ("grades", "grades/homework", "exports"):
        assert "1 student has an answer that awaits its mark" in teacher.read(page)
    assert "awaits" not in teacher.read("grades/exam")
    assert names(teacher.rows("grades?only=pending")) == ["Bob"]


def test_the_grid_is_searched_filtered_and_sorted(teacher, decide):
    decide("bob", "homework/one", "set", "1")
    decide("eve", "homework/one", "set", "0")
    decide("eve", "exam", "set", "3")
    for address, expected in {
        "grades?order=desc": "Ève Bob Ada",
        "grades?sort=group": "Ève Ada Bob",
        "grades?sort=total&order=desc": "Ève Bob Ada",
        "grades?sort=mark.homework&order=desc": "Bob Ève Ada",
        "grades/homework?sort=mark.one": "Ada Ève Bob",
        "grades?sort=nonsense&page=99999999999999999999": "Ada Bob Ève",
        "grades?search=EVE+sample": "Ève",
        "grades?search=008": "Bob",
        "grades?search=%25": "",
        "grades?search=%00&group=%00": "",
        "grades?group=B": "Bob",
    }.items():
        assert names(teacher.rows(address)) == expected.split(), address
    assert teacher.get("grades/nothing").status == 404


def test_pages_hold_everyone_once_and_keep_their_query_count(
    site, teacher, people, send, decide, statements
):
    own = f"marks/{people['ada'].id}"
    pages = [
        "grades?sort=total",
        "grades/homework",
        "overrides",
        "exports",
        "exports/file?layout=grades.csv",
    ]
    pages += [own, f"{own}/homework", f"{own}/homework/one", "exports/file?layout=canvas.csv"]

    def counts_with(size):
        added = [RosterPerson(n, f"s{n}", f"Sample {n}", groups=(f"G{n}",)) for n in range(size)]
        import_people(site, "algebra", added)
        with site.database.reading() as session:
            people.update(
                {each.account.login: each.account for each in members_of(session, "algebra")}
            )
        teacher.get("grades")
        for each in added[-size // 10 :]:
            send(each.login, "homework/one", "1")
            decide(each.login, "homework/two", "excuse")
        counts = []
        for page in pages:
            statements.clear()
            reply = teacher.get(page)
            assert (reply.status, reply.redirects) == (200, [])
            counts.append(len(statements))
        return counts

    send("ada", "homework/one", "1")
    teacher.get(f"{own}/homework/one")
    assert counts_with(2) == counts_with(60)
    first, second = (names(teacher.rows(f"grades?sort=total&page={page}")) for page in (1, 2))
    assert (len(first), len(second), len({*first, *second})) == (50, 13, 63)
    assert "sort=total&amp;page=2" in teacher.get("grades?sort=total").html


def test_the_grid_shows_assistants_those_whose_work_they_may_see(site, people):
    helpers = [RosterPerson(0, "none", "Sample None", role=Role.ASSISTANT)]
    helpers.append(RosterPerson(1, "both", "Sample Both", groups=("A", "B"), role=Role.ASSISTANT))
    import_people(site, "algebra", helpers)
    with site.database.reading() as session:
        members = members_of(session, "algebra")
    for staff in (each for each in members if each.is_staff):
        shown = [
            line.student for line in listing(site, staff.account, "algebra", None, Query()).lines
        ]
        assert shown == [one for one in members if not one.is_staff and sees_work_of(staff, one)]


def test_others_marks_are_closed_to_students_and_other_groups(visit, people, decide, store):
    store("bob", "homework/one")
    decide("bob", "homework/two", "excuse", reason="A private matter")
    ada, assistant, bob = visit("ada"), visit("assistant"), f"marks/{people['bob'].id}"
    for path in (bob, f"{bob}/homework", f"{bob}/homework/one", f"marks/{10**30}"):
        assert {each.get(path).status for each in (ada, assistant)} == {404}
    for path in ("grades", "overrides", "exports", "exports/file?layout=moodle.csv"):
        assert ada.get(path).status == 403
        assert not {"Bob", "private", "awaits"} & set(
            assistant.read(path).replace(",", " ").split()
        )
    form = {"decision": "excuse", "reason": "None"}
    assert assistant.post(f"{bob}/homework", **form).status == 404
    assert ada.post(f"marks/{people['ada'].id}/homework", **form).status == 403
    assert ada.post("exports/apogee").status == 403
    assert assistant.post(f"marks/{people['ada'].id}/homework", **form).redirects == [303]


def test_a_mark_explains_itself(visit, people, clock, store, decide):
    store("ada", "homework/two", Status.GRADED, 0.25)
    clock.now += timedelta(days=3)
    store.result(store("ada", "homework/two", Status.GRADED, 0.0), Status.GRADED, 1.0)
    page = f"marks/{people['ada'].id}/homework/two"
    for login in ("teacher", "ada"):
        text = visit(login).read(page)
        for shown in ("Mark 1.5 / 2", "Best answer 100%", "−25% · 1 day late", "Type it."):
            assert shown in text
        assert text.index("Counts") < text.index("Earlier result: 0%") < text.rindex("25% ·")
        assert "(the current one)" in text
        assert ("Change this mark" in text) == (login == "teacher")
    decide("ada", "homework/two", "set", "2", reason="The bus was late")
    text = visit("ada").read(page)
    for shown in ("Mark 2 / 2", "Set to 2 / 2 Sample Teacher", "The bus was late"):
        assert shown in text


def test_an_exam_mark_reaches_its_student_only_once_released(
    site, visit, people, store, decide, api, clock
):
    own, ada = f"marks/{people['ada'].id}", visit("ada")

    def seen():
        pages = [ada.read(path) for path in (own, f"{own}/exam", f"{own}/exam/three")]
        return pages, api("ada").get("/api/v1/courses/algebra/grades").json["students"]

    store("ada", "homework/two", Status.GRADED, 1.0)
    submission_id = store("ada", "exam/three")
    before = seen()
    store.result(submission_id, Status.GRADED, 1.0)
    decide("ada", "exam/three", "set", "1.5")
    assert seen() == before
    assert "Total so far 13.33 / 20" in before[0][0]
    assert "Total 11.11 / 20" in visit("teacher").read(own)
    clock.now += timedelta(days=1)
    release_marks(site, people["teacher"], "algebra", "exam", has_consent=True)
    pages, [row] = seen()
    assert "Total 11.11 / 20" in pages[0]
    assert (row["marks"], row["total"]) == ({"homework": 2, "exam": 1.5}, 11.11)


def test_a_faulty_override_is_refused_and_comes_back_filled_in(teacher, people):
    page = f"marks/{people['ada'].id}/homework/two"
    for decision, points, reason, cause in [
        ("set", "1", " ", "Give a reason"),
        ("set", "1", "x" * 501, "at most 500"),
        ("set", "2.01", "Why", "more points than"),
        *(("set", typed, "Why", "as a number") for typed in ("", "-1", "nan", "1e0", "1/2")),
        ("excuse", "1", "Why", "Empty the points"),
        ("undo", "", "Why", "no override to undo"),
        ("bless", "", "Why", "Choose what to do"),
    ]:
        reply = teacher.post(page, decision=decision, points=points, reason=reason)
        assert reply.status == 422
        for shown in (cause, f'value="{reason}"', f'name="points" value="{points}"'):
            assert shown in reply.html
    assert "No mark has been overridden" in teacher.read("overrides")


@pytest.mark.parametrize("path", ["nothing", "homework/three", "-", "%00/one"])
def test_only_published_work_takes_an_override(teacher, people, path):
    page = f"marks/{people['ada'].id}/{path}"
    assert teacher.post(page, decision="excuse", reason="Why").status == 404


def test_an_undone_override_stays_in_the_log(teacher, people, send):
    send("ada", "homework/two", "2")
    page = f"marks/{people['ada'].id}/homework"
    teacher.post(page, decision="set", points=" 0,5 ", reason="<b>Copied</b>")
    assert "Mark 0.5 / 3" in teacher.read(page)
    teacher.post(page, decision="undo", reason="Cleared on appeal")
    assert "Mark 2 / 3" in teacher.read(page)
    log = teacher.read("overrides")
    order = ["Override undone", "Cleared on appeal", "Set to 0.5 / 3", "<b>Copied</b>"]
    assert sorted(order, key=log.index) == order


def test_a_withdrawn_student_leaves_the_grid_and_keeps_their_page(
    site, teacher, people, send, clock
):
    send("ada", "homework/two", "2")
    with site.database.writing() as session:
        theirs = update(EnrolmentRow).filter_by(account_id=people["ada"].id)
        session.execute(theirs.values(withdrawn_at=clock.now))
    assert names(teacher.rows()) == ["Bob", "Ève"]
    assert "Mark 2 / 2" in teacher.read(f"marks/{people['ada'].id}/homework/two")


def test_the_grid_says_which_columns_are_not_in_the_total(site, edit, course_folder, teacher):
    edit("course.yaml", "weight: 1", "weight: 0")
    publish_folder(site, course_folder, has_consent=True)
    assert "Homework / 3 Not in the total Exam / 3 Total" in teacher.read("grades")
