"""`![[item-id]]` in a lesson."""

import pytest

from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.items.compiler import compile_course
from ardoise_graders.items.embeds import held_ids, split_at_held

NUMBER = "---\ntype: number\nanswer: 1\n---\nOne?"
LESSON = "---\ntype: lesson\n---\n"
FILES = {
    "course.yaml": "assignments:\n"
    "  - {id: one, items: [lesson, trace, _a_, é, other-lesson, double]}\n"
    "  - {id: two, items: [elsewhere]}",
    **dict.fromkeys(["trace.md", "_a_.md", "é.md", "elsewhere.md"], NUMBER),
    "other-lesson.md": LESSON + "Text",
    "double.md": "---\ntype: code\n---\nDouble it.",
    "double.py": "from ardoise_graders import reference\n"
    "@reference(examples=[(1,)])\ndef double(x): return 2 * x",
}


@pytest.fixture
def compile_lesson(write_files, sandbox):
    def compile_lesson(text, front_matter=LESSON):
        folder = write_files(FILES | {"lesson.md": (front_matter + text).encode()})
        return compile_course(folder, sandbox).versions["lesson"]

    return compile_lesson


def test_a_line_of_its_own_holds_an_item_even_with_no_blank_line(compile_lesson):
    lesson = compile_lesson("## Title\nBefore\n![[trace]]  \n![[ _a_ ]]\nAfter\n\n![[e\u0301]]")
    texts, ids = split_at_held(lesson.variants[0].statement.html)
    assert ids == ["trace", "_a_", "é"]
    expected = ["<h2>Title</h2>\n<p>Before</p>", "", "<p>After</p>", ""]
    assert [text.strip() for text in texts] == expected


def test_code_and_maths_hold_nothing(compile_lesson):
    assert held_ids(compile_lesson("`![[x]]` and $n![[x]]$\n\n```\n![[x]]\n```")) == []


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("Text\n\n![[trase]]", 6, 'is not an item of this course. Did you mean "trace"?'),
        ("![[elsewhere]]", 4, 'is not in "one", as this lesson is'),
        ("![[double]]", 4, "is a code exercise"),
        ("![[other-lesson]]", 4, "is a lesson"),
        ("![[lesson]]", 4, "is a lesson"),
        ("![[trace]]\n\nText\n\n![[trace]]", 8, "is already in this lesson"),
        ("Text\nSee ![[trace]] here.", 5, "must be on a line of its own"),
        ("!!! note\n    ![[trace]]", 5, "outside any list, quote or box"),
    ],
)
def test_what_cannot_be_held_is_an_error_at_its_line(compile_lesson, text, line, cause):
    with pytest.raises(BrokenFiles) as broken:
        compile_lesson(text)
    [problem] = broken.value.problems
    assert (problem.file, problem.line) == ("lesson.md", line)
    assert cause in problem.text


def test_only_a_lesson_holds_items(compile_lesson):
    with pytest.raises(BrokenFiles, match="only a lesson holds items"):
        compile_lesson("\n\n![[trace]]", NUMBER)


def test_an_unchanged_lesson_is_checked_against_a_changed_course(write_files, sandbox):
    folder = write_files(FILES | {"lesson.md": LESSON + "![[trace]]"})
    published = compile_course(folder, sandbox).versions
    write_files({"course.yaml": "assignments: [{id: one, items: [lesson]}]"})
    with pytest.raises(BrokenFiles, match=r'lesson.md:4: "trace" is not in "one"'):
        compile_course(folder, sandbox, previous=published)
