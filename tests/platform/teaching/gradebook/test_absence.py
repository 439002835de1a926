import pytest
from sqlalchemy import update

from ardoise.coursework.exams.sitting import start_exam
from ardoise.policy.marks.cancellations import cancel
from ardoise.storage.models.marks import CachedMarkRow
from ardoise.teaching.gradebook import cache
from ardoise.teaching.gradebook.exports.apogee import Absence, fill
from ardoise.teaching.gradebook.grid import staff_grid

from .test_cache import assert_cache_is_right

FILE = "Code_etudiant;Note;Bareme\n007;{}\n008;{}\n009;{}\n"


@pytest.fixture(autouse=True)
def points_for_all(site, at, clock):
    with site.database.writing() as session:
        cancel(session, at("exam/three"), None, clock.now, full_marks=True)


def test_a_cancelled_question_gives_its_points_only_to_those_who_sat_the_exam(
    site, people, store, teacher
):
    store("ada", "exam/three")
    cache.refresh(site, "algebra")
    start_exam(site, people["bob"], "algebra", "exam")
    assert_cache_is_right(site)
    grid = staff_grid(site, people["teacher"], "algebra")
    for column, note in [("exam", "3;3"), ("", "13.33;20")]:
        filled = fill(grid, FILE.format(*";;;").encode(), column, Absence.UNJUSTIFIED)
        assert filled.content.decode() == FILE.format(note, note, f"ABI;{filled.scale}")
    page = teacher.read(f"marks/{people['eve'].id}/exam/three")
    assert "Those who sat the exam get its points" in page


def test_an_upgrade_keeps_no_figure_of_the_first_release(site, monkeypatch):
    with monkeypatch.context() as released:
        released.setattr(cache, "FORMAT", 1)
        cache.refresh(site, "algebra")
    with site.database.writing() as session:
        session.execute(update(CachedMarkRow).values(points="3"))
    assert_cache_is_right(site)
