"""What `check` makes of pools, `best`, `drop` and `requires`."""

import re

import pytest

from ardoise.authoring.checking import check_path
from ardoise_graders.items.compiler import compile_course
from ardoise_graders.items.course_file import CourseFile
from ardoise_graders.items.folder import Folder
from ardoise_graders.items.path_patterns import matches

from tests.builders import ROOT
from tests.builders.items import write_all

NUMBER = "---\ntype: number\nanswer: 1\npoints: {}\n---\nOne?\n"
FILES = {
    "a.md": NUMBER.format(1),
    "b.md": NUMBER.format(1),
    "007.md": NUMBER.format(1),
    "heavy.md": NUMBER.format(2),
    "text.md": "---\ntype: lesson\n---\nRead.\n\n![[a]]\n",
    "bank/svd/s1.md": NUMBER.format(1),
    "bank/svd/s2.md": "---\ntype: written\nid: essay\nsolution: So.\n---\nWhy?\n",
}
TWO = "[{id: x, items: [a]}, {id: y, items: [heavy]}]\n"


def course(tmp_path, assignments):
    return write_all(tmp_path / "course", FILES | {"course.yaml": f"assignments: {assignments}"})


@pytest.mark.parametrize(
    ("assignments", "said"),
    [
        ("[{id: x, items: [{draw: 3, from: [a, b]}]}]", "has only 2 to draw from"),
        ("[{id: x, items: [{draw: 1, from: []}]}]", "has only 0 to draw from"),
        ("[{id: x, items: [{draw: 0, from: [a, b]}]}]", '"draw" should be greater'),
        ("[{id: x, items: [{draw: 1}]}]", '"from" is missing'),
        ("[{id: x, items: [{draw: 1, from: [a], point: 1}]}]", 'Did you mean "points"?'),
        ("[{id: x, items: [{draw: 1, from: [a, heavi]}]}]", 'Did you mean "heavy"?'),
        ("[{id: x, items: [{draw: 1, from: bank/qr/*}]}]", 'file matches "bank/qr/*"'),
        ("[{id: x, items: [s1, {draw: 1, from: bank/svd/s1*}]}]", '"s1" is listed twice'),
        ("[{id: x, items: [{draw: 1, from: [a, heavy]}]}]", '"a" is worth 1 and "heavy" is'),
        ("[{id: x, items: [{draw: 1, from: [[a, b], s1]}]}]", '"a + b" is worth 2'),
        ("[{id: x, items: [a, {draw: 1, from: [text]}]}]", "must be drawn with this lesson"),
        (
            "[{id: x, items: [s1]}, {id: y, mode: exam, items: [{draw: 1, from: bank/**}]}]",
            "would give its answer away",
        ),
        ("[{id: x, best: 1, items: [a, heavy]}]", 'With "best", exercises must be worth'),
        ("[{id: x, best: 2, items: [{draw: 1, from: [a, b]}]}]", "has only 1 to answer"),
        ("[{id: x, requires: z, items: [a]}]", 'No assignment has the id "z"'),
        ("[{id: x, requires: x, items: [a]}]", "x requires x"),
        ("[{id: x, items: []}, {id: y, requires: [x], items: [a]}]", "nobody could pass it"),
        ("[{id: x, pass_mark: 12, items: [a]}]", "Write it like 60%"),
        (TWO + "drop: [{lowest: 2, of: [x]}]", "leaves no mark"),
        (TWO + "drop: [{lowest: 1, of: [x, z]}]", 'No assignment has the id "z"'),
        (TWO + "drop: [{lowest: 1, of: [x, y]}]", 'the same "points"'),
    ],
)
def test_each_fault_is_named(tmp_path, sandbox, assignments, said):
    [problem] = check_path(course(tmp_path, assignments), sandbox).errors
    assert said in problem.text


def test_a_pool_takes_ids_patterns_and_groups(tmp_path, sandbox):
    pools = "{draw: 1, from: [[text, a], 007]}, {draw: '2', from: [heavy, bank/svd/*], points: 3}"
    folder = course(tmp_path, f"[{{id: x, mode: exam, items: [b, {pools}]}}]")
    compiled = compile_course(folder, sandbox)
    [exam] = compiled.outline.assignments
    assert exam.items == ("b", "text", "a", "007", "heavy", "s1", "essay")
    assert exam.items_for(["essay", "007", "s1"]) == ("b", "007", "s1", "essay")
    assert exam.item_points == {"heavy": 3, "s1": 3, "essay": 3}
    assert compiled.versions["essay"].is_in_exam


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        *((each, [1]) for each in ("bank/svd/*", "./bank/svd/q?.md", "bank/svd", "bank\\svd\\*")),
        ("bank/*", [0]),
        ("bank/", [0]),
        ("bank/**", [0, 1, 2]),
        ("**/q1", [0, 1, 2]),
        ("../*", []),
    ],
)
def test_a_star_stays_in_its_folder(pattern, found):
    files = ["bank/q1.md", "bank/svd/q1.md", "bank/svd/hard/q1.md"]
    assert [index for index, file in enumerate(files) if matches(pattern, file)] == found


def test_the_manual_s_example_is_sound(tmp_path):
    page = (ROOT / "docs/teacher/pools.md").read_text(encoding="utf-8")
    [example] = re.findall(r"(?s)```yaml\n(.*?)```", page)
    file = CourseFile(Folder(write_all(tmp_path, {"course.yaml": example}).resolve()))
    ids = re.findall(r"\b(?:[abcq]\d|intro|text-\d)\b", example)
    outline = file.outline({each: f"{each}.md" for each in ids} | {"s": "bank/svd/s.md"}, "algebra")
    assert (file.problems, len(outline.assignments[-1].pools)) == ([], 3)
