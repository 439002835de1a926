import pytest

from ardoise.authoring.proof import prove
from ardoise.teaching.regrading.running import own_question
from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_course
from ardoise_graders.items.folder import Folder
from ardoise_graders.items.source import Source
from ardoise_graders.values.codec import decode

IMPORT = "from ardoise_graders import *\n"
DRAW = "def draw(rng):\n    return {'k': int(rng.integers(3, 1000))}\n"
FUNCTION = "@reference(cases=[(1,), (5,)])\ndef f(x):\n    return k * x\n"


def item(statement="Multiply by <<k>>.", keys="variants: 3\n"):
    return f"---\ntype: code\n{keys}---\n{statement}\n"


def constant(variant):
    return decode(variant.parameters)["k"]


@pytest.mark.parametrize(
    ("python", "answer"),
    [
        (FUNCTION, "def f(x): return K * x"),
        ("@reference(cases=['solve(2)'])\ndef solve(x): return k * x", "def solve(x): return K*x"),
        ("@program(cases=['2'])\ndef main():\n    print(k * int(input()))", "print(K * 2)"),
        ("program('assigned.py', cases=['2'])", "print(K * 2)"),
        ("program('marked.py', cases=['2'])", "print(K * 2)"),
        ("@variables(cases=[(2,)])\ndef f(x):\n    return {'y': k * x}", "y = K * x"),
        (
            "j, k = (1,\n  2)\nTWICE = 2 * k\n@reference(cases=[(k,)])\ndef f(x): return TWICE + j",
            "def f(x): return x + K + 1",
        ),
    ],
    ids=["function", "script", "program", "file", "placeholder", "variables", "top level"],
)
def test_each_variant_has_its_constants_in_the_statement_and_the_reference(
    compile_text, sandbox, python, answer
):
    files = {"assigned.py": "k = 1\nprint(k * int(input()))", "marked.py": "print(<<k>> * 2)"}
    own, other, _ = compile_text(item(), IMPORT + DRAW + python, files=files).variants
    assert f"by {constant(own)}." in own.statement.text
    answer = answer.replace("K", str(constant(own)))
    assert grade(own.question, answer, sandbox).score == 1
    assert grade(other.question, answer, sandbox).score == 0


def test_placeholders_alone_ask_for_variants_and_fill_the_starter(compile_text):
    draw = "def draw(rng):\n    return {'k': int(rng.integers(2, 4))}\n"
    python = IMPORT + draw + FUNCTION.replace("    return", "    'Times <<k>>.'\n    return")
    variants = compile_text(item(keys=""), python).variants
    assert sorted(map(constant, variants)) == [2, 3]
    assert all(f"Times {constant(each)}." in each.question.starter for each in variants)


@pytest.mark.parametrize(
    ("python", "warning"),
    [
        ("@reference(cases=[(1,)])\ndef draw(x): return x\n", None),
        (
            "def draw(rng, size): return (size,)\n@reference(inputs=draw)\ndef f(x): return x",
            "uses",
        ),
    ],
    ids=["reference", "inputs"],
)
def test_a_function_that_is_used_may_be_named_draw(write_files, sandbox, python, warning):
    folder = write_files({"item.md": item("Shift: `a << n >> 1`.", ""), "item.py": IMPORT + python})
    course = compile_course(folder, sandbox)
    [variant] = course.versions["item"].variants
    assert "a << n >> 1" in variant.statement.text
    assert [warning in each.text for each in course.warnings] == [True] * bool(warning)


def test_a_constant_that_students_cannot_read_is_an_error(problems_of):
    [problem] = problems_of(item("Multiply."), IMPORT + DRAW + FUNCTION)
    assert "read the same but have different keys" in problem


def test_a_regrade_uses_the_new_reference_on_the_students_old_constants(compile_text, sandbox):
    shown = compile_text(item(), IMPORT + DRAW + FUNCTION).variants[0]
    corrected = (DRAW + FUNCTION).replace("3, 1000", "2000, 3000").replace("k * x", "k + x")
    question = own_question(compile_text(item(), IMPORT + corrected), shown, sandbox)
    assert grade(question, f"def f(x): return {constant(shown)} + x", sandbox).score == 1


def test_one_mistake_is_one_group_across_variants(compile_text, sandbox):
    python = IMPORT + DRAW + FUNCTION + "@mistake(f, 'Not plus <<k>>.')\ndef g(x): return k + x"
    groups = set()
    for variant in compile_text(item(), python).variants:
        [part] = grade(variant.question, f"f = lambda x: {constant(variant)} + x", sandbox).parts
        assert part.message.to("en").text == f"Not plus {constant(variant)}."
        groups.add(part.behaviour)
    assert len(groups) == 1


def test_check_proves_every_variant(compile_text, sandbox, tmp_path):
    keys = "variants: 4\nstarter: 'f = lambda x: 5 * x'\n"
    python = IMPORT + DRAW.replace("3, 1000", "3, 7") + FUNCTION
    version = compile_text(item(keys=keys), python)
    source = Source.read(Folder(tmp_path / "course"), tmp_path / "course/item.md")
    [problem] = prove(source, version, sandbox)
    assert "The starter already earns" in problem.text
    assert "In 1 of 4 variants" in problem.text
