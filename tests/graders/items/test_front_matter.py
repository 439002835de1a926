import unicodedata
from decimal import Decimal

import pytest

from ardoise_graders.items.version import Version
from ardoise_graders.kinds.unanswered import Lesson


def item(*lines, statement="How much?"):
    return "\n".join(["---", *lines, "---", statement, ""])


def test_only_the_type_and_the_key_are_needed(compile_text):
    version = compile_text(item("type: number", "answer: 15"))
    assert (version.item_id, version.title, version.points) == ("item", "Item", 1)


def test_common_keys_reach_the_version(compile_text):
    keys = ("id: 007", "title: 1.50", "points: 0.1", "hints: [One, '*Two*']", "solution: So.")
    version = compile_text(item("type: number", "answer: 15", *keys))
    assert (version.item_id, version.title, version.points) == ("007", "1.50", Decimal("0.1"))
    assert [hint.html for hint in version.variants[0].hints] == [
        "<p>One</p>",
        "<p><em>Two</em></p>",
    ]
    assert Version.from_bytes(version.to_bytes()) == version


def test_what_takes_no_answer_is_worth_nothing(compile_text):
    assert compile_text(item("type: lesson", "points: 3")).points == 0


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("tolerence: 1", '"tolerence" is not a key of a number question. Did you mean "tolerance"'),
        ("titel: x", 'Did you mean "title"?'),
        ("mistakes: [{answer: 1, sai: x}]", 'key of an entry of "mistakes". Did you mean "say"'),
        ("mistakes: [{say: x}]", '"answer" is missing from an entry of "mistakes"'),
        ("answer: 2", '"answer" is given twice'),
        ("points: 0,5", "with a decimal point"),
        ("points: -1", "greater than or equal to 0"),
        ("points: .nan", "finite"),
        ("id: a/b", "cannot be an id"),
        ("hints: [Think : why]", "single quotes"),
        ("title: Note: this", "colon inside a text"),
        ("title: 'l'axe'", "double any apostrophe"),
        ("title: 'never closed", "not valid YAML"),
        ("title: !important", "single quotes"),
        (r'title: "$a \times b$"', r"\t becomes a control character"),
        (r'title: "$\frac12$"', r"\f becomes a control character"),
        (r'title: "$\nu$"', r"\n becomes a control character"),
        (r'title: "$\Lambda$"', r"\L becomes a control character"),
        (r'title: "$\lambda$"', "single quotes"),
        (r'title: "\u0000"', "control character"),
        ("hints: [0,8, 0,6]", "Write 0.8"),
        ("hints: [[1, 2], [-0,8, 1]]", "Write -0.8"),
        ("hints: [0,8; 0,6]", "Write 0.8"),
        ("mistakes: [{answer: 0,8, say: x}]", "Write 0.8"),
        ("mistakes: [{answer: 1, say: No, never}]", 'the comma before "never"'),
        ("title: Question #3", '"#3" starts a comment'),
        ("title:\u00a0Trace", "no-break space"),
        ("variants: 5", "needs a draw(rng)"),
    ],
)
def test_a_faulty_line_is_named_with_its_remedy(problems_of, line, told):
    [problem] = problems_of(item("type: number", "answer: 15", line))
    assert problem.startswith("item.md:4: ")
    assert told in problem


@pytest.mark.parametrize(
    "rows", ["[[10,6],[6,5]]", "[[10,6], [6,5]]", "[[10, 6], [6, 5]]", "[[1,-2, 3], [1.5,2, 3]]"]
)
def test_commas_that_cannot_be_decimal_are_accepted(compile_text, rows):
    assert compile_text(item("type: matrix", f"answer: {rows}")).kind == "matrix"


def test_escapes_that_were_meant_are_accepted(compile_text):
    version = compile_text(item("type: card", r'solution: "$a \\times b$\n\nnext"'))
    assert version.variants[0].solution.text == "$a \\times b$\n\nnext"


def test_every_problem_of_a_file_is_told_at_once(problems_of):
    problems = problems_of(item("type: number", "points: x", "anser: 1", statement="\n![](a.png)"))
    assert [problem.split(":")[1] for problem in problems] == ["1", "3", "4", "7"]


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (item("type: numbre"), 'item.md:2: "numbre" is not a type of item. Did you mean "number"?'),
        (item("title: x"), '"type" is missing. Use one of: card,'),
        (item("- a list"), "key: value"),
        ("---\ntype: lesson\nText", "never ends"),
        ("Only text", "not an item"),
        (item("type: lesson", "title: é").encode("latin-1"), "item.md:3: This file is not UTF-8"),
        (item("type: lesson").encode("utf-16"), "not UTF-8"),
        (item("type: lesson").encode("utf-16-le"), "UTF-8"),
        (item("type: lesson", statement="x" * 500_000), "limit of 500 kB"),
        (item("a: " + "[" * 40 + "]" * 40), "more than 30 deep"),
        (item("a:", "- " * 5000), "more than 30 deep"),
        (item("a: &a [*a]"), "more than 30 deep"),
        (
            item("a0: &a0 x", *(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}x]" for n in range(9))),
            "over 50,000 values",
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_unusable_file_gets_one_clear_message(problems_of, content, told):
    [problem] = problems_of(content)
    assert told in problem


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
    ],
    ids=["crlf", "cr", "bom"],
)
def test_the_way_a_file_is_saved_changes_nothing(compile_text, save):
    text = item("type: number", "title: Écart", "answer: 15")
    assert compile_text(save(text)) == compile_text(text)


def test_an_image_is_found_however_its_accents_are_encoded(compile_text):
    files = {unicodedata.normalize("NFD", "été.png"): b"png"}
    version = compile_text(item("type: lesson", statement="![](été.png)"), files=files)
    assert [asset.content for asset in version.assets.values()] == [b"png"]


def test_a_fault_of_ours_is_a_problem_and_not_a_traceback(problems_of, monkeypatch):
    monkeypatch.setattr(Lesson, "compile", lambda *_: 1 / 0)
    [problem] = problems_of(item("type: lesson"))
    assert "Ardoise failed on this item (ZeroDivisionError" in problem
