import shutil
import threading
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from sqlalchemy import func, select

from ardoise.accounts.passwords import set_password
from ardoise.base.clock import utc_now
from ardoise.demo import assessed
from ardoise.demo.course import COURSE
from ardoise.demo.setup import claim_folder, more_work_arriving, set_up
from ardoise.demo.simulation import Interrupted, open_stage
from ardoise.policy.courses import courses_of
from ardoise.runtime.site import open_site
from ardoise.storage.data_folder import DEMO_MARK
from ardoise.storage.models import SubmissionRow
from ardoise.teaching.insight.lab import watch_lab
from ardoise.teaching.similarity.reports import course_report
from ardoise.teaching.similarity.running import advance_analyses
from ardoise.web.app import create_app

from tests.builders import PASSWORD
from tests.builders.pages import Visitor
from tests.builders.passwords import authenticate

ITEMS = ("variance-projetee", "composante-principale", "projeter-et-reconstruire", "quand-reduire")
EXTRAS = {"needs-a-package": "[not_installed]", "needs-nothing": "[]"}
OUTLINE = """language: fr
timezone: Europe/Paris
scale: 20
assignments:
  - {{id: first, items: [{}]}}
  - {{id: composantes-principales, items: [{}, {}, {}]}}
"""


@pytest.fixture(scope="module")
def demo(tmp_path_factory, bundled_course, sandbox):
    """On the few bundled items that its story names. CI runs the whole one, from the wheel."""
    exercises, data = tmp_path_factory.mktemp("exercises"), tmp_path_factory.mktemp("demo")

    def others(_, names):
        return [n for n in names if n.endswith((".md", ".py")) and n[:-3] not in ITEMS]

    folder = shutil.copytree(bundled_course, exercises / COURSE, ignore=others)
    (folder / "course.yaml").write_text(OUTLINE.format(*ITEMS), encoding="utf-8")
    for name, packages in EXTRAS.items():
        (exercises / name).mkdir()
        (exercises / name / "hello.md").write_text("---\ntype: lesson\n---\nHello.")
        (exercises / name / "course.yaml").write_text(f"packages: {packages}\n")
    claim_folder(data)
    with pytest.MonkeyPatch.context() as patch, open_site(data, sandbox) as site:
        patch.setattr("ardoise.demo.course.bundled", lambda _: exercises)
        patch.setattr("ardoise.demo.course.EXTRA_COURSES", tuple(EXTRAS))
        start(site, data)
        yield site, data


@pytest.fixture(scope="module")
def demo_app(demo):
    return create_app(demo[0], {"TESTING": True})


def start(site, data):
    ways_in = {way.login: way.password for way in set_up(site, data)}
    with more_work_arriving(site, data) as thread:
        thread.join()
    site.grader.wait_until_idle(60)
    return ways_in


def submissions(site):
    with site.database.reading() as session:
        return session.scalar(select(func.count(SubmissionRow.id)))


@pytest.mark.parametrize(
    ("login", "expected"),
    [
        (
            "teacher",
            {
                "insight": "Is the key of “Variance de quatre mesures” right?",
                "insight/devoir-1": "reversed",
                "insight/controle-1": "good",
                "insight/composantes-principales/composante-principale": "nombre de cases",
                "lab": "Stuck4",
                "grades": "Exemple Ada",
                "grades/devoir-1": "Excused",
                "marking": "Pourquoi centrer",
                "schedule/devoir-1": "Maladie",
                "regrades": "Variance de quatre mesures",
            },
        ),
        ("assistant", {"insight": "13 students", "marking": "Pourquoi centrer"}),
        ("student", {"/": "Vous êtes nombreux dans ce cas."}),
    ],
)
def test_each_visitor_finds_the_sample_class_at_work(demo, demo_app, login, expected):
    site, _ = demo
    set_password(site, open_stage(site, utc_now(), threading.Event()).accounts[login], PASSWORD)
    visitor = Visitor(demo_app)
    visitor.log_in(login)
    for path, text in expected.items():
        assert text in visitor.get(path if path == "/" else f"/courses/{COURSE}/{path}").text


def test_the_teacher_has_one_sample_cluster_to_look_at(demo):
    site, _ = demo
    assert advance_analyses(site)
    teacher = open_stage(site, utc_now(), threading.Event()).accounts["teacher"]
    _, report = course_report(site, teacher, COURSE)
    [cluster] = [cluster for each in report.exercises for cluster in each.clusters]
    assert len(cluster.authors) == 3
    assert all(pair.evidence.comments for pair in cluster.pairs)


def test_an_extra_course_is_left_out_with_a_word_until_its_needs_are_met(demo, caplog):
    site, _ = demo
    student = authenticate(site, "student", start(*demo)["student"])
    assert {context.course.id for context in courses_of(site, student)} == {COURSE, "needs-nothing"}
    assert "not_installed" in caplog.text


def test_a_second_start_sends_nothing_and_draws_new_passwords(demo):
    site, _ = demo
    before, first, second = submissions(site), start(*demo), start(*demo)
    assert submissions(site) == before
    assert authenticate(site, "teacher", second["teacher"])
    assert not authenticate(site, "teacher", first["teacher"])


def test_a_scene_stops_with_the_server_and_is_played_again_at_no_harm(demo):
    site, data = demo
    today = datetime.fromisoformat((data / DEMO_MARK).read_text().splitlines()[0])
    before, stage = submissions(site), open_stage(site, today, threading.Event())
    assessed.homework(stage)
    assert submissions(site) == before
    stage.stopping.set()
    with pytest.raises(Interrupted):
        assessed.exam(stage)


def test_a_lab_is_under_way_on_a_later_day_too(demo):
    site, data = demo
    later = replace(site, clock=lambda: utc_now() + timedelta(days=30))
    teacher = authenticate(site, "teacher", start(later, data)["teacher"])
    assert watch_lab(later, teacher, COURSE).count("stuck") == 4
