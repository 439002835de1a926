import html

import pytest

from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_course
from ardoise_graders.items.context import without_paragraph
from ardoise_graders.items.markup import Markup
from ardoise_graders.items.placeholders import ProseTemplate
from ardoise_graders.values.codec import decode

DOUBLE = "---\ntype: number\nvariants: 4\n---\nDouble <<n>>.\n"
DRAW = 'def draw(rng):\n    return {"n": int(rng.integers(3, 1000))}\n'


def solving(returned, draw=DRAW):
    return f'{draw}\ndef solve(parameters):\n    n = parameters["n"]\n    return {returned}\n'


def drawn(version):
    return [decode(variant.parameters)["n"] for variant in version.variants]


@pytest.mark.parametrize(
    "returned",
    [
        '2 * n, [(n * n, "Not <<n>> squared.")]',
        '2 * n, [{"answer": n * n, "say": f"Not {n} squared."}]',
        '{"answer": 2 * n, "mistakes": [(n * n, "Not <<m>> squared.")], "values": {"m": n}}',
    ],
)
def test_each_variant_has_its_own_statement_key_and_mistakes(compile_text, sandbox, returned):
    version = compile_text(DOUBLE, solving(returned))
    assert len(set(drawn(version))) == 4
    for n, variant in zip(drawn(version), version.variants, strict=True):
        assert variant.statement.html == f"<p>Double {n}.</p>"
        assert grade(variant.question, str(2 * n), sandbox).score == 1
        [part] = grade(variant.question, str(n * n), sandbox).parts
        assert part.message.to("en").text == f"Not {n} squared."


def test_the_variants_depend_on_the_items_id_alone(compile_text):
    first = drawn(compile_text(DOUBLE, solving("2 * n")))
    assert drawn(compile_text(DOUBLE + "More.", solving("3 * n"))) == first
    assert drawn(compile_text(DOUBLE.replace("4", "4\nid: other"), solving("2 * n"))) != first


def test_duplicates_are_dropped(compile_text):
    version = compile_text(DOUBLE, solving("2 * n", DRAW.replace("1000", "5")))
    assert sorted(drawn(version)) == [3, 4]


def test_editing_a_statement_keeps_the_variants(write_files, sandbox):
    unseeded = 'import os\ndef draw(rng):\n    return {"n": int.from_bytes(os.urandom(4))}\n'
    folder = write_files({"a.md": DOUBLE, "a.py": solving("2 * n", unseeded)})
    old = compile_course(folder, sandbox).versions
    new = compile_course(write_files({"a.md": DOUBLE + "More."}), sandbox, previous=old).versions
    assert drawn(new["a"]) == drawn(old["a"])
    assert new["a"].variants[0].statement.text.endswith("More.")


def test_parts_are_solved_by_id(compile_text, sandbox):
    parts = """
        ---
        type: parts
        variants: 2
        parts:
          - {id: twice, type: number, text: 'Double <<n>>.'}
          - {id: digits, type: text, text: 'Copy it.'}
          - {id: odd, type: choice, options: [{id: 0, text: Even}, {id: 1, text: Odd}]}
        ---
    """
    keys = '{"twice": 2 * n, "digits": n, "odd": n % 2}, {"twice": [(n, "Double it.")]}'
    version = compile_text(parts, solving(keys))
    for n, variant in zip(drawn(version), version.variants, strict=True):
        answer = {"twice": str(n), "digits": str(n), "odd": [str(n % 2)]}
        result = grade(variant.question, answer, sandbox)
        assert [part.score for part in result.parts] == [0, 1, 1]
        assert result.parts[0].message.to("en").text == "Double it."


@pytest.mark.parametrize(
    ("python", "told"),
    [
        (solving("n / 0"), "item.py:6: solve({'n': "),
        (solving("float('inf')"), "gives a key that is not finite"),
        (solving("n, [(float('nan'), 'x')]"), "gives a mistake that is not finite"),
        (solving("n, [(n, 'x')]"), "item.py:4: The mistake"),
        (solving("n, [n + 1]"), "must list its mistakes as"),
        (solving("None"), "returns nothing"),
        (solving("{'anwser': n}"), 'Did you mean "answer"?'),
        (solving("[n, n]"), 'item.py:4: "answer" must be a number'),
        (solving("n", DRAW.replace("1000", "4")), "item.py:1: draw always returns {'n': 3}"),
        (solving("n", "def draw(rng:\n"), "item.py:1: SyntaxError"),
        (DRAW, '"answer" is missing'),
    ],
)
def test_degenerate_variants_are_reported_once(problems_of, python, told):
    [problem] = problems_of(DOUBLE, python)
    assert told in problem


def test_a_fault_of_some_variants_comes_with_their_parameters(problems_of):
    [problem] = problems_of(
        DOUBLE, solving("2 * n, [(n * n, 'x')]", DRAW.replace("3, 1000", "1, 4"))
    )
    assert "In 1 of 3 variants" in problem
    assert "{'n': 2}" in problem


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (
            "<<n>>.",
            "<<n>>.\n<<nn>>",
            'item.md:6: <<nn>> is not a value of this item. Did you mean "n"',
        ),
        ("<<n>>", "<<n>> <<n:bold>>", "unknown style"),
        ("<<n>>", "<<n>> [x](<<n>>)", "An address cannot hold a placeholder"),
        ("<<n>>", "it", "read the same but have different keys"),
        ("4", "4\ntitle: About <<n>>", "cannot hold a placeholder"),
        ("4", "4\nanswer: 3", "Keep one"),
    ],
)
def test_a_file_that_does_not_fit_its_python_is_an_error(problems_of, old, new, told):
    [problem] = problems_of(DOUBLE.replace(old, new), solving("2 * n"))
    assert told in problem


def test_an_item_that_is_not_randomised_keeps_its_chevrons(compile_text):
    version = compile_text("---\ntype: lesson\n---\n<<p>> <<b>> and 1 << 2.")
    assert (
        version.variants[0].statement.html
        == "<p>&lt;&lt;p&gt;&gt; &lt;&lt;b&gt;&gt; and 1 &lt;&lt; 2.</p>"
    )


def maths(tex):
    return rf'<span class="arithmatex">\({html.escape(tex)}\)</span>'


@pytest.mark.parametrize(
    ("text", "value", "french", "english"),
    [
        ("<<x>>", -2.5, "−2,5", "−2.5"),
        ("<<x>>", 0.1 + 0.2, "0,3", "0.3"),
        ("<<x>>", 3.0, "3", "3"),
        ("<<x>>", 10**20, str(10**20), str(10**20)),
        ("<<x:.2f>>", -0.001, "0,00", "0.00"),
        ("<<x:.1f>>", 3, "3,0", "3.0"),
        ("<<x>>", 1.5e-7, maths(r"1{,}5\times 10^{-7}"), maths(r"1.5\times 10^{-7}")),
        ("$<<x>>$", 2.5, maths("2{,}5"), maths("2.5")),
        ("$2^<<x>>$", 12, maths("2^{12}"), None),
        ("$y <<x:+>>$", 3, maths("y +3"), None),
        ("$<<x:()>>^2$", -3, maths("(-3)^2"), None),
        ("<<x>>", [1, 2], maths(r"\begin{pmatrix}1 \\ 2\end{pmatrix}"), None),
        ("$<<x>>$", [[1, 2], [3, 4]], maths(r"\begin{pmatrix}1 & 2 \\ 3 & 4\end{pmatrix}"), None),
        ("<<x:row>>", [0.5, 2], "0,5\u00a0; 2", "0.5, 2"),
        ("`f(<<x>>)`", [0.5, 2], "<code>f([0.5, 2])</code>", None),
        ("<<x>>", "<b>*$a$*<<x>>", "&lt;b&gt;*$a$*&lt;&lt;x&gt;&gt;", None),
        ("$<<x>>$", r"5% \x", maths(r"\text{5\% \textbackslash{}x}"), None),
        ('<abbr title="<<x>>">a</abbr>', '"b', '<abbr title="&quot;b">a</abbr>', None),
    ],
)
def test_values_are_typeset_in_the_courses_style_and_stay_text(text, value, french, english):
    template = ProseTemplate.of(text, lambda marked: Markup().render(marked, None).html)
    for language, expected in (("fr", french), ("en", english or french)):
        prose = template.fill({"x": value}, language, pytest.fail)
        assert without_paragraph(prose.html) == expected
