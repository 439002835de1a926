import pytest

from ardoise_graders.kinds.numeric import NumberQuestion

NUMBER = "---\ntype: number\nanswer: 15\n---\nHow much?\n"
MISSPELT = NUMBER.replace("15", "15\ntolerence: 1")
COURSE = "assignments: [{id: tp, items: [a]}]\n"
CODE = "---\ntype: code\n---\nWrite it.\n"
REFERENCE = "from ardoise_graders import reference\n\n@reference(examples=[(3,)])\ndef f(n):\n"


def places(reply):
    return [line.split(": ")[0] for line in reply.stdout.splitlines()[:-1]]


def test_a_broken_file_does_not_hide_what_grading_finds_in_another(run):
    twins = "15\nmistakes: [{answer: 3, say: One}, {answer: 3, say: Two}]"
    files = {"c/a.md": MISSPELT, "c/tp/b.md": NUMBER.replace("15", twins)}
    reply = run("check", "c", files=files | {"c/course.yaml": COURSE.replace("[a]", "[a, z]")})
    assert (reply.exit_code, places(reply)) == (1, ["c/a.md:4", "c/course.yaml:1", "c/tp/b.md:4"])
    assert 'is taken for "mistake_1"' in reply.stdout
    assert reply.stdout.endswith("Checked 2 items: 3 errors.\n")


def test_mistakes_that_meet_in_one_variant_are_shown_with_its_parameters(run):
    python = (
        'def draw(rng):\n    return {"n": rng.integers(1, 5)}\n'
        'def solve(p):\n    return -1, [(2 * p["n"], "Twice"), (p["n"] ** 2, "Squared")]\n'
    )
    reply = run("check", "a.py", files={"a.md": "---\ntype: number\n---\n<<n>>", "a.py": python})
    assert (reply.exit_code, places(reply)) == (1, ["a.py:3"])
    assert "In 1 of 4 variants" in reply.stdout
    assert "{'n': 2}" in reply.stdout


@pytest.mark.parametrize(("key", "told"), [("16", "earns 0"), ("?", "cannot be read")])
def test_a_key_that_does_not_earn_full_marks_is_an_error(run, monkeypatch, key, told):
    monkeypatch.setattr(NumberQuestion, "right_answer", lambda _: key)
    reply = run("check", "a.md", files={"a.md": NUMBER})
    assert (reply.exit_code, places(reply)) == (1, ["a.md:3"])
    assert told in reply.stdout


def test_a_surviving_mutant_is_only_a_warning(run):
    python = REFERENCE + "    return n if n > 0 else 0\n"
    reply = run("check", "a.md", files={"a.md": CODE, "a.py": python})
    assert (reply.exit_code, "a.py:5: warning: " in reply.stdout) == (0, True)


def test_a_reference_that_raises_is_an_error_with_its_input(run):
    reply = run("check", ".", files={"a.md": CODE, "a.py": REFERENCE + "    return n / 0\n"})
    assert (reply.exit_code, places(reply)) == (1, ["a.py:5"])
    assert "f(3)" in reply.stdout


def test_part_of_a_course_is_checked_alone_with_the_courses_files(run):
    files = {"course.yaml": COURSE, "a.md": MISSPELT, "f.png": "x"}
    reply = run("check", "tp", files=files | {"tp/b.md": NUMBER + "![](../f.png)"})
    assert (reply.exit_code, reply.stdout) == (0, "Checked 1 item: all is well.\n")


def test_courses_side_by_side_may_share_ids(run):
    files = {f"{name}/course.yaml": COURSE for name in "xy"}
    reply = run("check", ".", files=files | {"x/a.md": NUMBER, "y/a.md": MISSPELT, "a.md": NUMBER})
    assert places(reply) == ["y/a.md:4"]
    assert reply.stdout.endswith("Checked 3 items: 1 error.\n")


@pytest.mark.parametrize("path", [".", "notes.md"])
def test_checking_nothing_is_not_a_success(run, path):
    assert run("check", path, files={"notes.md": "# Notes"}).exit_code == 1
