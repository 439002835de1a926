"""Each form of Python exercise, through the API, the pages, Insight and a regrade."""

import pytest

pytestmark = [pytest.mark.site("forms"), pytest.mark.slow]

SECRET = "73195"
IMPORTS = "from ardoise_graders import program, reference, variables\n"
# The item's Python, then a student's code. `?` is the factor, and the student's code tells all.
FORMS = {
    "program": (
        f"@program(examples=['1'], secret=['{SECRET}'])\ndef main():\n    print(int(input()) * 2)",
        "import sys\nn = int(input())\nprint(n, file=sys.stderr)\nprint(n * ?)",
    ),
    "script": (
        f"@reference(examples=['Box(1).big()'], secret=['Box({SECRET}).big()'])\nclass Box:\n"
        "    def __init__(self, n): self.n = n\n    def big(self): return self.n * 2",
        "class Box:\n    def __init__(self, n): self.n = n; print(n)\n"
        "    def big(self):\n        n = self.n\n        return n * ?",
    ),
    "variables": (
        f"@variables(examples=[(1,)], secret=[({SECRET},)])\n"
        f"def f(n):\n    return {{'big': n * 2}}",
        "print(n)\nbig = n * ?",
    ),
    "table": (
        "import pandas as pd\nONE, OTHER = pd.DataFrame({'n': [1]}), pd.DataFrame({'n': [73195]})\n"
        "@reference(examples=[(ONE,)], secret=[(OTHER,)])\ndef f(table):\n    return table * 2",
        "def f(table):\n    print(table)\n    n = int(table.n[0])\n    return table * ?",
    ),
}


@pytest.fixture(scope="session")
def forms_site(prepare_site):
    listed = ", ".join(FORMS)
    files = {"course.yaml": f"packages: [pandas]\nassignments: [{{id: lab, items: [{listed}]}}]"}
    for name, (python, _) in FORMS.items():
        files |= {f"{name}.md": "---\ntype: code\n---\nDouble it.", f"{name}.py": IMPORTS + python}
    return prepare_site(files, None)


@pytest.mark.parametrize("form", FORMS)
def test_a_form_keeps_its_secret_and_is_grouped_and_regraded(
    form, api, send, visit, report, fix, regrade, stored_result
):
    place, code = f"lab/{form}", FORMS[form][1]
    address = f"/api/v1/courses/algebra/assignments/lab/exercises/{form}/submissions"
    ada, teacher = visit("ada"), visit("teacher")
    for factor in ("(2 if n < 9 else 3)", "(2 if n < 9 else int(f'x{n}'))"):
        answer = code.replace("?", factor)
        reply = api("ada").post(address, json={"answer": answer})
        assert (reply.json["score"], reply.json["parts"][0].get("counterexample")) == (0, None)
        page = ada.open(place)
        assert "A secret case fails" in page.text
        assert SECRET not in reply.text + page.html + ada.send(page, answer, do="run").html

    reply = api("bob").post(address, json={"answer": code.replace("?", "5")})
    assert {"expected", "got"} < set(reply.json["parts"][0]["counterexample"])
    sent = send("ada", place, code.replace("?", "(4 + 1)"))
    behaviour = sent.result.parts[0].behaviour
    students = {each.group.behaviour: each.group.students for each in report(place).findings}
    assert students[behaviour] == 2
    for path in (f"insight/{place}", f"insight/{place}/{behaviour}"):
        assert "Sample Bob" in teacher.read(path) or "2 students" in teacher.read(path)

    fix(f"{form}.py", "* 2", "* 5")
    regrade(place)
    assert stored_result(sent).score == 1
