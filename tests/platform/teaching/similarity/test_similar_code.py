import os
import re
import subprocess
import sys
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from ardoise.accounts.people import members_of
from ardoise.coursework.submitting import submit
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.course import ItemRef
from ardoise.runtime.site import open_site
from ardoise.storage.models import Role
from ardoise.storage.models.similarity import DismissedPairRow, SimilarPairRow
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.teaching.similarity import child_process, running
from ardoise.teaching.similarity.reports import exercise_report
from ardoise.teaching.similarity.requesting import request_analysis

from tests.builders.courses import CLASS, COURSE, Clock
from tests.builders.sample_programs import disguised, sample_program

pytestmark = pytest.mark.site("copying")

MEAN, AGAIN = ItemRef("algebra", "homework", "mean"), ItemRef("algebra", "homework", "again")
PAGE = "similar/homework/mean"
COMMENT = "# calcualte the avrage of <b>them</b> all\n"
ADAS = COMMENT + sample_program("ada")
OTHERS = [f"s{number}" for number in range(6)]


def sender(site, course_id="algebra"):
    with site.database.reading() as session:
        people = {one.account.login: one.account for one in members_of(session, course_id)}

    def send(login, answer, item_id="mean", assignment_id="homework"):
        site.clock.now += timedelta(minutes=1)
        place = ItemRef(course_id, assignment_id, item_id)
        return submit(site, people[login], place, answer, wait_seconds=60)

    return send


@pytest.fixture(scope="session")
def copying_site(prepare_site, sandbox):
    """Cleo, of Ada's group, and Bob, of another, have Ada's `mean`. Bob has her `again` too."""
    outline = (COURSE / "course.yaml").read_text().replace("[trace, mean]", "[mean, again]")
    files = {f"again.{end}": (COURSE / f"mean.{end}").read_text() for end in ("md", "py")}
    files |= {"course.yaml": outline.replace("attempts: 2", "attempts: 3")}
    more = [RosterPerson(0, each, f"Sample {each}", "", ("A",)) for each in ("cleo", *OTHERS)]
    colleague = RosterPerson(0, "colleague", "Sample Colleague", role=Role.TEACHER)
    folder = prepare_site(files, people=(*CLASS, *more, colleague))
    with open_site(folder / "data", sandbox, clock=Clock()) as site:
        send = sender(site)
        for login in ("ada", "cleo"):
            send(login, "def mean(v):\n    return v[0] + 417\n")
        for login in ("ada", "cleo", *OTHERS[:2]):
            send(login, "def mean(v):\n    return v[-1] + 3\n")
        send("ada", ADAS)
        send("bob", disguised(sample_program("ada")))
        send("cleo", disguised(ADAS))
        send("teacher", ADAS)
        for login in ("ada", "bob"):
            send(login, sample_program("again"), "again")
        for login in OTHERS:
            send(login, sample_program(login))
            send(login, sample_program(f"{login} again"), "again")
    return folder


@pytest.fixture
def report(site, people):
    return lambda login="teacher", place=MEAN: exercise_report(site, people[login], place)[1]


def logins(report):
    return [[one.student.account.login for one in each.authors] for each in report.clusters]


def pair_of(report, *wanted):
    [pair] = [
        pair
        for cluster in report.clusters
        for pair in cluster.pairs
        if (pair.first.student.account.login, pair.second.student.account.login) == wanted
    ]
    return pair


def address(pair):
    return f"{PAGE}/{pair.work_ids[0]}-{pair.work_ids[1]}"


@pytest.mark.slow
def test_a_teacher_finds_copies_with_their_evidence_and_no_mark_changes(
    site, visit, report, command
):
    teacher, marks = visit("teacher"), command("grades", "algebra").stdout
    waiting = teacher.get(PAGE).press("Compare the answers")
    assert "are being compared" in waiting.words
    assert running.advance_analyses(site)
    assert not running.advance_analyses(site)

    assert logins(report()) == [["ada", "bob", "cleo"]]
    assert "3 answers are alike" in teacher.read(PAGE)
    with_cleo, with_bob = (pair_of(report(), "ada", each) for each in ("cleo", "bob"))
    assert (with_cleo.evidence.wrong_results, with_bob.evidence.wrong_results) == (1, 0)
    assert with_bob.evidence.comments == ()
    page = teacher.get(address(with_cleo))
    assert "calcualte the avrage of <b>them</b>" in page.soup.select_one(".evidence").text
    assert "with no earlier attempt" not in page.words
    attempts = [each["href"] for each in page.soup.select("a") if "same wrong" in each.text]
    assert len(set(attempts)) == 2
    assert all("v[0] + 417" in teacher.get(each).words for each in attempts)
    adas, bobs = teacher.get(address(with_bob)).soup.select(".side-by-side > section")
    assert "Sent first" in adas.text
    assert "2 earlier attempts" in adas.text
    assert "Right, with no earlier attempt" in bobs.text
    shared = [each.text for each in adas.select(".shared code")]
    assert len(shared) > 10
    assert [disguised(each)[2:] for each in shared] == [x.text for x in bobs.select(".shared code")]
    assert command("grades", "algebra").stdout == marks


@pytest.mark.parametrize(
    ("comment", "wrong", "is_listed"),
    [(True, True, True), (True, False, False), (False, True, False)],
)
def test_a_rewritten_copy_is_listed_on_two_signs_and_not_on_one(
    send, compare, report, comment, wrong, is_listed
):
    place = ItemRef("algebra", "practice", "mean")
    for login in ("ada", "bob"):
        if wrong:
            send(login, "practice/mean", "def mean(v):\n    return v[0] - 9041\n")
        send(login, "practice/mean", COMMENT * comment + sample_program(login))
    compare(place)
    assert logins(report(place=place)) == ([["ada", "bob"]] if is_listed else [])


@pytest.mark.slow
def test_a_solution_that_students_were_shown_is_no_evidence(
    site, course_folder, crowd, compare, report
):
    solution = sample_program("reference")
    reference = "from ardoise_graders import reference\n\n\n@reference(examples=[([1, 2],)])\n"
    (course_folder / "mean.py").write_text(reference + solution)
    publish_folder(site, course_folder, has_consent=True)
    places = [ItemRef("algebra", each, "mean") for each in ("practice", "homework")]
    newcomers, send = crowd(2), sender(site)
    for place in places:
        for login in newcomers:
            send(login, solution, assignment_id=place.assignment_id)
        compare(place)
    assert [newcomers in logins(report(place=each)) for each in places] == [False, True]


def test_marking_without_names_is_not_undone_unawares(compare, report, visit):
    compare(MEAN)
    teacher = visit("teacher")
    teacher.get("marking").press("Hide names")
    url = address(pair_of(report(), "ada", "bob"))
    warning = teacher.get(url)
    assert "You are marking without names" in warning.words
    assert not {"Ada", "Bob", "values"} & set(re.findall(r"\w+", warning.html))
    assert "Sample Ada" in teacher.read(url + warning.link("?names"))
    assert "Download the answers, with names" in teacher.read(PAGE)
    assert "The zip tells who wrote" in teacher.read("exports")


def test_one_button_asks_for_every_exercise_and_an_unanswered_one_says_so(compare, visit):
    teacher = visit("teacher")
    waiting = teacher.get("similar").press("Compare every exercise")
    assert len(waiting.soup.select("[data-under-way]")) == 4
    compare(MEAN)
    assert "Too few answers to compare" in teacher.read("similar/practice/mean")
    assert "9 answers" in teacher.read(PAGE)


def test_an_assistant_sees_only_pairs_within_their_groups(compare, report, visit):
    compare(ItemRef("algebra", "homework", ""), by="assistant")
    assert logins(report("assistant")) == [["ada", "cleo"]]
    assistant, with_bob = visit("assistant"), address(pair_of(report(), "ada", "bob"))
    assert assistant.get(with_bob).status == 404
    assert assistant.post(f"/courses/algebra/{with_bob}").status == 404
    assert "Bob" not in assistant.read("similar") + assistant.read(PAGE)
    [recurring] = visit("teacher").get("similar").soup.select(".recurring > li")
    assert "Sample Ada (ada) · Sample Bob (bob)" in recurring.text
    assert "2 exercises" in recurring.text


def test_a_dismissal_outlasts_new_answers_and_can_be_undone(site, compare, report, visit, clock):
    compare(ItemRef("algebra", "homework", ""))
    teacher, url = visit("teacher"), address(pair_of(report(), "ada", "bob"))
    assert "1 dismissed pair" in teacher.get(url).press("Dismiss this pair").words
    assert "several exercises" not in teacher.read("similar")
    sender(site)("teacher", ADAS + "\n# Trying it out\n")
    assert not report().progress.is_out_of_date
    sender(site)("s5", disguised(sample_program("s4", ends_with="0")))
    assert "This is out of date" in teacher.read(PAGE)
    compare(MEAN)
    assert not report().progress.is_out_of_date
    assert [address(each) for each in report().dismissed] == [url]
    teacher.get(url).press("Bring this pair back")
    assert report().dismissed == []


@pytest.mark.slow
def test_another_year_shows_only_to_those_who_teach_it(
    site, course_folder, compare, report, visit, clock
):
    publish_folder(site, course_folder, course_id="last-year")
    listed = [RosterPerson(0, each, f"Sample {each}") for each in ("elder", "friend", "twin", "s1")]
    import_people(site, "last-year", [*listed, CLASS[-1]])
    clock.now -= timedelta(days=1)
    for login, seed in {"elder": "s0", "s1": "s1", "friend": "old", "twin": "old"}.items():
        sender(site, "last-year")(login, sample_program(seed))
    colleague = visit("colleague")
    refused = colleague.post("/courses/algebra/similar", assignment="homework", years="last-year")
    assert refused.status == 404
    assert "Include Algebra (last-year)" in visit("teacher").read(PAGE)

    compare(MEAN, "last-year")
    compare(MEAN, by="colleague")
    assert sorted(logins(report())) == [["ada", "bob", "cleo"], ["elder", "s0"]]
    assert logins(report("colleague")) == [["ada", "bob", "cleo"]]
    assert colleague.get(address(pair_of(report(), "elder", "s0"))).status == 404
    assert "last-year" not in colleague.get(PAGE).html + colleague.get("similar").html
    compare(MEAN)
    assert len(report().clusters) == 1


def test_a_short_exercise_flags_nobody_and_says_so(send, compare, report, visit):
    place = ItemRef("algebra", "practice", "mean")
    for login in ("ada", "bob", "cleo"):
        send(login, "practice/mean", "def mean(v):\n    return sum(v) / len(v)\n")
    compare(place)
    assert report(place=place).clusters == []
    assert "too short for likeness" in visit("teacher").read("similar/practice/mean")


def test_erasure_takes_a_person_s_pairs_and_an_export_has_none(
    site, compare, report, visit, command
):
    compare(MEAN)
    visit("teacher").get(address(pair_of(report(), "ada", "bob"))).press("Dismiss this pair")
    assert "_pairs" not in command("person", "export", "bob").stdout
    command("person", "erase", "bob", "--yes")
    with site.database.reading() as session:
        counts = [select(func.count()).select_from(t) for t in (SimilarPairRow, DismissedPairRow)]
        assert list(map(session.scalar, counts)) == [1, 0]


class Killed(BaseException):
    pass


def test_one_process_holds_an_analysis_and_another_resumes_it_if_it_dies(
    site, people, compare, report, clock, monkeypatch
):
    def die(site, _request, goes_on):
        clock.now += running.CLAIM_LASTS * 0.9
        assert goes_on()
        clock.now += running.CLAIM_LASTS * 0.9
        assert not running.advance_analyses(site)
        raise Killed

    monkeypatch.setattr(running, "analyse_in_child", die)
    request_analysis(site, people["teacher"], MEAN)
    with pytest.raises(Killed):
        running.advance_analyses(site)
    compare(MEAN)
    assert report().progress.is_under_way
    clock.now += running.CLAIM_LASTS
    compare(MEAN)
    assert logins(report()) == [["ada", "bob", "cleo"]]


def test_a_stop_ends_the_child_and_costs_no_try_but_a_fault_is_given_up(
    site, people, report, monkeypatch
):
    started, real = [], subprocess.Popen

    def stand_in(code):
        monkeypatch.setattr(child_process, "_COMMAND", (sys.executable, "-S", "-c", code))

    def note(*arguments, **options):
        started.append(real(*arguments, **options))
        return started[-1]

    def stop(_child):
        assert os.getpriority(os.PRIO_PROCESS, started[-1].pid) == 19
        site.tasks.is_closing = True

    monkeypatch.setattr(subprocess, "Popen", note)
    request_analysis(site, people["teacher"], MEAN)
    stand_in("import time; time.sleep(60)")
    with monkeypatch.context() as patch:
        patch.setattr(child_process, "_has_ended", stop)
        assert not running.advance_analyses(site)
    assert started.pop().returncode == -9

    site.tasks.is_closing = False
    stand_in("raise SystemExit(1)")
    for _ in range(running.MAX_TRIES + 2):
        running.advance_analyses(site)
    assert len(started) == running.MAX_TRIES
    assert report().progress.has_failed
