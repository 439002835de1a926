import unicodedata
from datetime import UTC, datetime, time, timedelta

import pytest

from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.items import limits
from ardoise_graders.items.compiler import compile_course, compile_item
from ardoise_graders.items.course import Mode
from ardoise_graders.items.dates import read_moment

NUMBER = "---\ntype: number\nanswer: 15\n---\nHow much?\n"
COURSE = "timezone: Europe/Paris\nassignments:\n  - id: tp1\n    items: [trace]\n"


@pytest.fixture
def compiled(write_files, sandbox):
    return lambda files, **options: compile_course(write_files(files), sandbox, **options)


@pytest.fixture
def problems(compiled):
    def problems(files):
        with pytest.raises(BrokenFiles) as broken:
            compiled(files)
        return [str(problem) for problem in broken.value.problems]

    return problems


def with_rules(*lines):
    return {"trace.md": NUMBER, "course.yaml": COURSE + "".join(f"    {one}\n" for one in lines)}


def test_without_a_course_file_every_item_is_practice(compiled):
    ignored = {"README.md": "# Notes", ".old/q1.md": NUMBER, "test_q2.py": "import absent"}
    course = compiled({"q10.md": NUMBER, "q2.md": NUMBER, "z/deep/a.md": NUMBER} | ignored)
    [practice] = course.outline.assignments
    assert (course.outline.id, course.outline.has_course_file) == ("course", False)
    assert (practice.id, practice.items) == ("practice", ("q2", "q10", "a"))


def test_an_unlisted_item_is_compiled_but_in_no_assignment(compiled):
    course = compiled(with_rules() | {"spare.md": NUMBER})
    assert set(course.versions) == {"trace", "spare"}
    assert [one.items for one in course.outline.assignments] == [("trace",)]


def test_the_id_given_to_publish_wins_over_the_files(compiled):
    files = {"trace.md": NUMBER, "course.yaml": "id: written\n" + COURSE}
    assert compiled(files).outline.id == "written"
    assert compiled(files, course_id="next-year").outline.id == "next-year"


def test_a_name_from_macos_matches_the_one_that_was_typed(compiled):
    files = {"course.yaml": COURSE.replace("trace", "écart")}
    files[unicodedata.normalize("NFD", "écart.md")] = NUMBER
    assert compiled(files | {"écart.py": "x = 1"}).versions["écart"].python == "x = 1"


def test_dates_are_in_the_courses_zone_and_a_bare_one_ends_its_day(compiled):
    course = compiled(with_rules("opens: 2027-03-01 8:00", "due: 2027-03-28"))
    rules = course.outline.assignments[0].rules
    assert rules.opens == datetime(2027, 3, 1, 7, tzinfo=UTC)
    assert rules.due == rules.closes == datetime(2027, 3, 28, 21, 59, 59, 999999, tzinfo=UTC)
    assert course.warnings == ()


def test_a_bare_opening_starts_its_day_and_an_offset_is_obeyed(compiled):
    course = compiled(with_rules("opens: 2027-03-01", "closes: 2027-10-31T02:30:00+01:00"))
    rules = course.outline.assignments[0].rules
    assert rules.opens == datetime(2027, 2, 28, 23, tzinfo=UTC)
    assert (rules.due, rules.closes) == (None, datetime(2027, 10, 31, 1, 30, tzinfo=UTC))


@pytest.mark.parametrize("due", ["2027/03/01 18:00", "2027-3-1 18h", "2027-03-01\u00a018 h 00"])
def test_a_date_may_be_spelt_in_any_way_that_leaves_no_doubt(due):
    assert read_moment(due, UTC, time.max) == datetime(2027, 3, 1, 18, tzinfo=UTC)


@pytest.mark.parametrize("duration", ["90", "1h30", "1H30", "90 min"])
def test_an_exam_may_have_a_duration_and_a_code(compiled, duration):
    course = compiled(with_rules("mode: exam", f"duration: {duration}", "access_code: 0042"))
    rules = course.outline.assignments[0].rules
    assert (rules.mode, rules.duration) == (Mode.EXAM, timedelta(minutes=90))
    assert rules.access_code == "0042"


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        (["due: 12/03/2027"], "could be two dates"),
        (["due: 2027-02-30"], "does not exist"),
        (["due: 2027-03-28 02:30"], "clocks change"),
        (["due: 2027-10-31 02:30"], "clocks change"),
        (["opens: 2027-03-02", "due: 2027-03-01"], '"due" comes before "opens"'),
        (["due: 2027-03-02", "closes: 2027-03-01"], '"closes" comes before "due"'),
        (["attempts: 0"], "greater than or equal to 1"),
        (["atempts: 3"], 'Did you mean "attempts"?'),
        (["mode: test"], "'practice', 'homework' or 'exam'"),
        (["duration: 90"], "is for exams"),
        (["mode: exam", "duration: 1:30"], "is not a duration"),
    ],
)
def test_a_faulty_rule_is_named_at_its_line(problems, lines, told):
    [problem] = problems(with_rules(*lines))
    assert problem.startswith(f"course.yaml:{4 + len(lines)}: ")
    assert told in problem


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (COURSE.replace("[trace]", "[trase]"), ':4: No item has the id "trase". Did you mean'),
        (COURSE.replace("[trace]", "[trace, trace]"), "listed twice"),
        (COURSE + "  - {id: tp1, items: []}", ':5: "tp1" already names an assignment'),
        (COURSE + "  - {id: total, items: []}", "a column of the gradebook"),
        (COURSE + "  - {id: final, mode: exam, items: [trace]}", ':5: "trace" is in an exam'),
        (COURSE.replace("Paris", "Pari"), 'Did you mean "Europe/Paris"?'),
        (COURSE + "language: de", "'en' or 'fr'"),
        (COURSE + "packages: [../x]", "not the name of a package"),
        (COURSE + "packages: [no_such_package]", '"no_such_package" is not installed'),
    ],
)
def test_a_faulty_course_file_is_named_at_its_line(problems, text, told):
    [problem] = problems({"trace.md": NUMBER, "course.yaml": text})
    assert told in problem


def test_problems_of_all_files_come_together_and_cause_no_false_ones(problems):
    files = with_rules("due: soon") | {"trace.md": "---\ntype: [\n---", "b/c.md": "---\n---"}
    assert [one.split(":")[0] for one in problems(files)] == ["b/c.md", "course.yaml", "trace.md"]


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"z.md": NUMBER.replace("15", "15\nid: a")}, 'z.md:4: a.md has the id "a" too'),
        ({"course.yml": COURSE}, "Rename this file to course.yaml"),
        ({"course.yaml.txt": COURSE}, "Rename this file to course.yaml"),
        ({"inner/course.yaml": COURSE}, "a course inside another folder"),
        ({"a.md": "No front matter."}, "There is no item here"),
    ],
)
def test_a_faulty_layout_is_an_error(problems, files, told):
    [problem] = problems({"a.md": NUMBER} | files)
    assert told in problem


def test_the_number_of_items_is_bounded(problems, monkeypatch):
    monkeypatch.setattr(limits, "ITEMS", 1)
    assert "Split the course" in problems({"a.md": NUMBER, "b.md": NUMBER})[0]


@pytest.mark.parametrize(("link", "target"), [("b.md", "b.md"), ("a.py", "b.md"), ("more", ".")])
def test_a_link_cannot_bring_in_outside_files(write_files, problems, link, target):
    folder = write_files({"a.md": NUMBER, "../outside/b.md": NUMBER})
    (folder / link).symlink_to(folder.parent / "outside" / target)
    [problem] = problems({})
    assert problem.startswith(f"{link}:1:")
    assert "outside the course's folder" in problem


def test_a_lone_item_takes_the_settings_of_the_nearest_course(write_files, sandbox):
    folder = write_files({"course.yaml": "language: fr", "a/b/trace.md": NUMBER})
    assert compile_item(folder / "a/b/trace.md", sandbox).language == "fr"


def test_progress_counts_every_file(compiled):
    calls = []
    compiled({"a.md": NUMBER, "b.md": NUMBER}, progress=lambda *counts: calls.append(counts))
    assert calls == [(1, 2), (2, 2)]


@pytest.mark.parametrize(
    ("edit", "recompiled"),
    [
        ({}, set()),
        ({"course.yaml": COURSE + "title: Other"}, set()),
        ({"trace.md": NUMBER + "More."}, {"trace"}),
        ({"trace.py": "x = 1"}, {"trace"}),
        ({"a.png": b"new"}, {"kept"}),
        ({"course.yaml": COURSE + "language: fr"}, {"trace", "kept"}),
    ],
)
def test_only_what_changed_is_compiled_again(compiled, edit, recompiled):
    pictured = NUMBER.replace("15", "15\nid: kept") + "![](a.png)"
    old = compiled(with_rules() | {"renamed.md": pictured, "a.png": b"old"}).versions
    new = compiled(edit, previous=old).versions
    assert {name for name in new if new[name] is not old[name]} == recompiled
    assert {name for name in new if new[name].id != old[name].id} == recompiled


def test_editing_a_statement_keeps_the_cases(compiled):
    python = """
        import os
        from ardoise_graders import reference

        @reference(inputs=lambda rng, size: (os.urandom(4),))
        def first(data):
            return data[0]
    """
    old = compiled({"a.md": "---\ntype: code\n---\nOld.", "a.py": python}).versions
    edited = {"a.md": "---\ntype: code\n---\nNew."}
    [kept] = compiled(edited, previous=old).versions["a"].variants
    [fresh] = compiled(edited).versions["a"].variants
    assert kept.statement.text == "New."
    assert kept.question == old["a"].variants[0].question != fresh.question
