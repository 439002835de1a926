"""Files that would compile to something other than what their author meant."""

import pytest

from ardoise_graders.base.problems import BrokenFiles

LESSON = "---\ntype: lesson\n---\nFirst.\n\n{}\n"


def item(keys):
    return f"---\n{keys}\n---\nWhich?\n"


@pytest.mark.parametrize(
    ("keys", "decimal", "whole"),
    [
        ("type: vector\nanswer: [0,8]", "[0.8]", "[0, 8]"),
        ("type: text\nanswer: [-1,5]", "[-1.5]", "[-1, 5]"),
        ("type: vector\nanswer: [0,8,0,6]", "[0.8, 0.6]", "[0, 8, 0, 6]"),
        ("type: matrix\nanswer: [[0,8],[0,6]]", "[0.8]", "[0, 8]"),
        ("type: parts\nparts: [{id: a, type: vector, answer: [2,5]}]", "[2.5]", "[2, 5]"),
    ],
)
def test_a_french_comma_that_may_be_decimal_is_refused(problems_of, keys, decimal, whole):
    problem = problems_of(item(keys), language="fr")[0]
    assert problem.startswith("item.md:3:")
    assert f"Write {decimal} with a decimal point, or {whole} with a space" in problem


@pytest.mark.parametrize(
    ("language", "kind", "answer", "values"),
    [
        ("en", "vector", "[0,8]", (0, 8)),
        ("fr", "vector", "[0, 8]", (0, 8)),
        ("fr", "vector", "[1,2,3]", (1, 2, 3)),
        ("fr", "matrix", "[[10,6],[6,5]]", (10, 6, 6, 5)),
    ],
)
def test_a_comma_that_can_only_separate_is_accepted(compile_text, language, kind, answer, values):
    version = compile_text(item(f"type: {kind}\nanswer: {answer}"), language=language)
    assert version.variants[0].question.marking.key.values == values


@pytest.mark.parametrize(
    "link",
    [
        "[Lab](lab.ipynb)",
        "[Start](start.py)",
        "[Key](item.py#.txt)",
        "[Next](other.md)",
        "[Build](Makefile)",
        '<a href="gone%20data.zip">Data</a>',
        "[Site](www.example.org)",
    ],
)
def test_a_link_to_a_file_that_is_not_served_is_an_error(problems_of, link):
    files = dict.fromkeys(("lab.ipynb", "start.py", "item.py", "Makefile"), "pass")
    [problem] = problems_of(LESSON.format(link), files=files)
    assert problem.startswith("item.md:6:")
    assert "is not served" in problem


@pytest.mark.parametrize(
    "address", ["#top", "other", "tp1.b", "../", "/", "https://example.org/lab.ipynb"]
)
def test_a_link_to_a_page_is_kept(compile_text, address):
    version = compile_text(LESSON.format(f"[Go]({address})"), files={"tp1.b.md": ""})
    assert f'href="{address}"' in version.variants[0].statement.html


def test_a_reference_is_not_served_under_another_name(compile_text, write_files):
    (write_files({"other.py": "KEY = 1"}) / "start.txt").symlink_to("other.py")
    with pytest.raises(BrokenFiles, match="cannot be shown"):
        compile_text(LESSON.format("[Start](start.txt)"))
