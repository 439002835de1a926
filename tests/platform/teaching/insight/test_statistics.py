import numpy as np
import pytest

from ardoise.teaching.insight.discrimination import FEWEST_STUDENTS, Discrimination, discriminations
from ardoise.teaching.insight.findings import casts_doubt
from ardoise.teaching.insight.groups import Group
from ardoise.teaching.insight.overviews import assignment_overview


@pytest.mark.parametrize("seed", range(5))
def test_discrimination_is_numpys_correlation_with_the_rest(seed):
    rng = np.random.default_rng(seed)
    answered = rng.random((40, 6)) < 0.85
    points = rng.choice([0, 1 / 3, 0.5, 1], answered.shape) * rng.integers(1, 5, 6) * answered
    told = discriminations(
        {str(q): {s: points[s, q] for s in np.flatnonzero(answered[:, q])} for q in range(6)}
    )
    for q in range(6):
        rows = points[answered[:, q]]
        expected = np.corrcoef(rows[:, q], np.delete(rows, q, axis=1).sum(axis=1))[0, 1]
        assert told[str(q)].value == pytest.approx(expected, abs=1e-12)
        assert told[str(q)].students == len(rows)


@pytest.mark.parametrize(
    ("own", "other", "reading"),
    [
        ([0, 1] * 4 + [1], [0, 1] * 4 + [1], "too_few"),
        ([0, 1] * 5, [0, 1] * 5, "good"),
        ([0, 1] * 5, [1, 0] * 5, "reversed"),
        ([1] * 10, [0, 1] * 5, "no_spread"),
        ([0.1, 0.7] * 5, [0.2] * 10, "no_spread"),
    ],
)
def test_discrimination_is_withheld_where_it_means_nothing(own, other, reading):
    told = discriminations({"own": dict(enumerate(own)), "other": dict(enumerate(other))})["own"]
    assert told.reading == reading
    assert (told.value is None) == (reading in ("too_few", "no_spread"))


def test_a_reading_agrees_with_the_figure_shown():
    readings = [Discrimination(20, value).reading for value in (0.296, 0.294, 0.14, -0.004)]
    assert readings == ["good", "fair", "weak", "weak"]


@pytest.mark.parametrize(("assignment", "expected"), [("homework", 1), ("exam", -1)])
def test_the_first_try_tells_students_apart_or_the_last_in_an_exam(
    site, people, crowd, send, fix, assignment, expected
):
    fix("course.yaml", "[mean, double, welcome]", "[mean]")
    fix("course.yaml", "[trace, mean]", "[mean]")
    fix("course.yaml", "[determinant, largest]", "[largest]")
    old = "[largest]" if assignment == "exam" else "attempts: 2\n    items: [mean]"
    fix("course.yaml", old, old.partition("[")[0] + "[trace, determinant]")
    for number, login in enumerate(crowd(FEWEST_STUDENTS)):
        send(login, f"{assignment}/determinant", "14" if number % 2 else "1")
        for answer in ("15", "1") if number % 2 else ("1", "15"):
            send(login, f"{assignment}/trace", answer)
    _, lines = assignment_overview(site, people["teacher"], "algebra", assignment)
    assert lines[0].discrimination == Discrimination(FEWEST_STUDENTS, pytest.approx(expected))


@pytest.mark.parametrize(
    ("cause", "students", "still", "answered", "is_doubt"),
    [
        ("alike", 6, 0, 11, True),
        ("multiple", 6, 0, 11, True),
        ("alike", 6, 6, 12, False),
        ("alike", 4, 4, 4, False),
        ("declared", 11, 5, 11, False),
        ("declared", 11, 6, 11, True),
        ("failure", 11, 11, 11, False),
        ("secret", 11, 11, 11, False),
    ],
)
def test_only_a_value_that_most_agree_on_casts_doubt(
    at, cause, students, still, answered, is_doubt
):
    group = Group(at("homework/trace"), f"{cause}-0", students, still, 1)
    assert casts_doubt(group, answered) is is_doubt
