from datetime import UTC, datetime
from decimal import Decimal

import pytest

from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.items.compiler import compile_course
from ardoise_graders.items.course import Counts, Dates, Outline, Solutions

ITEMS = {
    "trace.md": "---\ntype: number\nanswer: 15\n---\nHow much?\n",
    "intro.md": "---\ntype: lesson\n---\nRead this.\n",
}
COURSE = "timezone: Europe/Paris\nassignments:\n  - id: tp1\n    items: [trace, intro]\n"
LATE = ("due: 2027-03-12 18:00", "closes: 2027-03-15")


def march(day, hour):
    return datetime(2027, 3, day, hour, tzinfo=UTC)


@pytest.fixture
def compiled(write_files, sandbox):
    def compiled(*lines, after=""):
        text = COURSE + "".join(f"    {line}\n" for line in lines) + after
        return compile_course(write_files(ITEMS | {"course.yaml": text}), sandbox)

    return compiled


@pytest.fixture
def assignment(compiled):
    return lambda *lines: compiled(*lines).outline.assignments[0]


@pytest.mark.parametrize(
    ("mode", "counts", "solutions"),
    [
        ("practice", Counts.BEST, Solutions.AFTER_ANSWER),
        ("homework", Counts.BEST, Solutions.AFTER_CLOSING),
        ("exam", Counts.LAST, Solutions.AFTER_CLOSING),
    ],
)
def test_each_mode_has_its_defaults(assignment, mode, counts, solutions):
    rules = assignment(f"mode: {mode}").rules
    assert (rules.counts, rules.solutions, rules.penalty_per_day) == (counts, solutions, 0)


def test_a_group_takes_the_dates_that_it_does_not_give(assignment):
    tp1 = assignment(
        "opens: 2027-03-01 08:00", "due: 2027-03-12 18:00", "groups: {B: {due: 2027-03-14 18:00}}"
    )
    assert tp1.rules.closes == march(12, 17)
    assert tp1.group_dates == {
        "B": Dates(opens=march(1, 7), due=march(14, 17), closes=march(14, 17))
    }


def test_a_student_in_no_group_cannot_open_an_exam_before_every_group_has(assignment):
    rules = assignment(
        "mode: exam",
        "groups:",
        "  1: {opens: 2027-03-01 08:00, due: 2027-03-01 10:00}",
        "  2: {opens: 2027-03-02 08:00, due: 2027-03-02 10:00}",
    ).rules
    assert (rules.opens, rules.closes) == (march(2, 7), march(2, 9))


def test_a_group_named_by_a_number_keeps_its_spelling(assignment):
    assert list(assignment("groups: {01: {due: 2027-03-12}}").group_dates) == ["01"]


@pytest.mark.parametrize(("typed", "share"), [("10%", "0.1"), ("12,5\u00a0%", "0.125")])
def test_a_penalty_is_an_exact_share(assignment, typed, share):
    assert assignment(*LATE, f"late_penalty: {typed}").rules.penalty_per_day == Decimal(share)


def test_with_one_weight_practice_weighs_nothing_and_the_rest_one(compiled):
    others = "  - {id: drill, items: [trace]}\n  - {id: tp2, mode: homework, items: [trace]}\n"
    outline = compiled("weight: 2.5", after=others + "scale: 20\n").outline
    assert [each.weight for each in outline.assignments] == [Decimal("2.5"), 0, 1]
    assert outline.scale == 20


def test_rules_survive_being_stored(compiled):
    outline = compiled(
        *LATE,
        "late_penalty: 10%",
        "points: 20",
        "item_points: {trace: 0.1}",
        "solutions: 2027-04-01",
        "groups: {B: {due: 2027-03-13}}",
    ).outline
    assert outline.assignments[0].item_points == {"trace": Decimal("0.1")}
    assert Outline.model_validate_json(outline.model_dump_json()) == outline


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ((*LATE, "late_penalty: 0.1"), ':7: "0.1" is not a penalty'),
        ((*LATE, "late_penalty: 120%"), ':7: "120%" is not a penalty'),
        (("due: 2027-03-12", "late_penalty: 10%"), ":6: No answer can be late"),
        (("mode: exam", "late_penalty: 10%"), ":6: An exam takes no late answer"),
        (("mode: exam", "solutions: after_answer"), ':6: "solutions" cannot be "after_answer"'),
        (("solutions: 2027-13-01",), ':5: "2027-13-01" does not exist'),
        (("counts: first",), "should be 'best' or 'last'"),
        (("weight: 2",), ":5: Weights need a scale"),
        (("in_total: maybe",), "should be true or false"),
        (("attempts: true",), "should be a valid integer"),
        (("points: 0",), "greater than 0"),
        (("item_points: {trase: 2}",), 'Did you mean "trace"?'),
        (("item_points: {intro: 2}",), ':5: "intro" is not marked'),
        ((*LATE, "groups: {B: {due: 2027-03-20}}"), ':7: "closes" comes before "due"'),
        (("groups: {B: {dew: 2027-03-20}}",), '"dew" is not a key of "B"'),
        (("groups: {b: {due: 2027-03-20}, B: {due: 2027-03-21}}",), 'the group "b" again'),
    ],
)
def test_a_faulty_rule_is_named_with_its_line(compiled, lines, message):
    with pytest.raises(BrokenFiles) as broken:
        compiled(*lines)
    [problem] = broken.value.problems
    assert message in str(problem)


@pytest.mark.parametrize(
    ("lines", "message"),
    [(("counts: best",), "every possible answer"), (LATE, 'An exam ends at "closes"')],
)
def test_an_exam_that_may_not_do_as_meant_gets_a_warning(compiled, lines, message):
    [warning] = compiled("mode: exam", *lines).warnings
    assert message in str(warning)


@pytest.mark.parametrize(
    ("mode", "keys", "points", "warnings"),
    [
        ("exam", "type: written", 1, 0),
        ("exam", "type: written\nrubric: [Clear]", 1, 0),
        ("exam", "type: parts\nparts: [{id: a, type: written}]", 1, 0),
        ("exam", "type: written\nmarked_by: self", 0, 1),
        ("homework", "type: written", 0, 0),
    ],
)
def test_staff_mark_an_exams_written_item(write_files, sandbox, mode, keys, points, warnings):
    essay = f"---\n{keys}\nsolution: So.\n---\nWhy?\n"
    files = ITEMS | {"trace.md": essay, "course.yaml": f"{COURSE}    mode: {mode}\n"}
    course = compile_course(write_files(files), sandbox)
    assert course.versions["trace"].points == points
    assert sum("will not collect" in str(each) for each in course.warnings) == warnings


def test_an_unchanged_essay_follows_its_assignments_mode(write_files, sandbox):
    versions = {}
    for mode, points in (("practice", 0), ("exam", 1), ("practice", 0)):
        essay = "---\ntype: written\n---\nWhy?\n"
        files = ITEMS | {"trace.md": essay, "course.yaml": f"{COURSE}    mode: {mode}\n"}
        versions = compile_course(write_files(files), sandbox, previous=versions).versions
        assert versions["trace"].points == points


@pytest.mark.parametrize(
    ("lines", "mode", "counts"),
    [
        ((), "practice", True),
        ((), "homework", False),
        ((), "exam", False),
        (("weight: 2",), "exam", True),
        (("in_total: true",), "homework", True),
        (("in_total: true",), "homework, weight: 3", True),
        (("mode: homework", "in_total: false"), "homework, weight: 3", False),
    ],
)
def test_practice_leaves_the_total_once_there_is_other_work(compiled, lines, mode, counts):
    other = f"  - {{id: tp2, mode: {mode}, items: []}}\nscale: 20\n"
    first, second = compiled(*lines, after=other).outline.assignments
    assert (first.counts_in_total, second.counts_in_total) == (counts, True)


def test_dates_need_a_time_zone_and_one_is_suggested(write_files, sandbox):
    text = COURSE.replace("timezone: Europe/Paris", "language: fr") + "    due: 2027-03-12\n"
    with pytest.raises(BrokenFiles, match="timezone: Europe/Paris"):
        compile_course(write_files(ITEMS | {"course.yaml": text}), sandbox)
