"""Each form of code, and formulas, through the API, the pages, Insight, a regrade and an exam."""

import pytest

from tests.builders.c_code import needs
from tests.builders.courses import CODE as ACCESS_CODE

pytestmark = [pytest.mark.site("forms"), pytest.mark.slow]

SECRET = "73195"
IMPORTS = "from ardoise_graders import functions, program, reference, variables\n"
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
C_FORMS = {
    "c-program": (
        f"program('c-program.c', examples=['1'], secret=['{SECRET}'])",
        '#include <stdio.h>\nint main(void) { int n; scanf("%d", &n);\n'
        'fprintf(stderr, "%d", n); printf("%d", n * ?); }',
    ),
    "c-functions": (
        "functions('c-functions.c', examples=['printf(\"%d\", f(1));'], "
        f"secret=['printf(\"%d\", f({SECRET}));'])",
        '#include <stdio.h>\nint f(int n) { fprintf(stderr, "%d", n); return n * ?; }',
    ),
}
NO_GCC = needs("gcc")
CODE = FORMS | C_FORMS
EACH_FORM = [*FORMS, *(pytest.param(form, marks=NO_GCC) for form in C_FORMS)]


def course_files(assignment):
    forms = FORMS if NO_GCC.args[0] else CODE
    items = f"    items: [{', '.join(forms)}, formula, sql]"
    files = {
        "course.yaml": f"timezone: UTC\npackages: [pandas]\nassignments:\n{assignment}{items}",
        "formula.md": "---\ntype: formula\nvariables: [n]\nanswer: n * 2\n---\nDouble it.",
        "sql.md": "---\ntype: code\n---\nDouble it.",
        "sql.py": "from ardoise_graders import query\nquery('sql.sql', database='tables.sql')",
        "sql.sql": "SELECT n * 2 FROM t",
        "tables.sql": "CREATE TABLE t (n INTEGER); INSERT INTO t VALUES (1);",
    }
    for name, (python, code) in forms.items():
        files |= {f"{name}.md": "---\ntype: code\n---\nDouble it.", f"{name}.py": IMPORTS + python}
        if name in C_FORMS:
            files[f"{name}.c"] = code.replace("?", "2")
    return files


@pytest.fixture(scope="session")
def forms_site(prepare_site):
    return prepare_site(course_files("  - id: lab\n"), None)


@pytest.fixture(scope="session")
def forms_exam_site(prepare_site):
    exam = f"  - id: final\n    mode: exam\n    duration: 1h\n    access_code: {ACCESS_CODE}\n"
    return prepare_site(course_files(f"{exam}    due: 2027-03-11 15:00\n"), None)


@pytest.mark.parametrize("form", EACH_FORM)
def test_a_form_keeps_its_secret_and_is_grouped_and_regraded(
    form, api, send, visit, report, fix, regrade, stored_result
):
    place, code = f"lab/{form}", CODE[form][1]
    address = f"/api/v1/courses/algebra/assignments/lab/exercises/{form}/submissions"
    ada, teacher = visit("ada"), visit("teacher")
    factors = ("(2 if n < 9 else 3)", "(2 if n < 9 else int(f'x{n}'))")
    if form in C_FORMS:
        factors = ("(n < 9 ? 2 : 3)", "(n < 9 ? 2 : *(volatile int *) 0)")
    for factor in factors:
        answer = code.replace("?", factor)
        reply = api("ada").post(address, json={"answer": answer})
        assert (reply.json["score"], reply.json["parts"][0].get("counterexample")) == (0, None)
        page = ada.open(place)
        assert "A secret case fails" in page.text
        assert SECRET not in reply.text + page.html + ada.send(page, answer, do="run").html
    assert ("Try values of your own" in page.text) == (form == "variables")

    reply = api("bob").post(address, json={"answer": code.replace("?", "5")})
    assert {"expected", "got"} < set(reply.json["parts"][0]["counterexample"])
    sent = send("ada", place, code.replace("?", "(4 + 1)"))
    behaviour = sent.result.parts[0].behaviour
    students = {each.group.behaviour: each.group.students for each in report(place).findings}
    assert students[behaviour] == 2
    for path in (f"insight/{place}", f"insight/{place}/{behaviour}"):
        assert "Sample Bob" in teacher.read(path) or "2 students" in teacher.read(path)
        assert "<code>main</code>" not in teacher.get(path).html

    fix(f"{form}.c" if form in C_FORMS else f"{form}.py", "* 2", "* 5")
    regrade(place)
    assert stored_result(sent).score == 1


def test_a_query_is_grouped_and_regraded(api, send, visit, report, fix, regrade, stored_result):
    address = "/api/v1/courses/algebra/assignments/lab/exercises/sql/submissions"
    reply = api("bob").post(address, json={"answer": "SELECT 5 * n FROM t"})
    assert set(reply.json["parts"][0]["counterexample"]) == {"tables", "expected", "got"}
    sent = send("ada", "lab/sql", "select n + 4 * n as big from t;")
    assert sent.result.score == 0
    [finding] = report("lab/sql").findings
    assert finding.group.students == 2
    assert "Sample Bob" in visit("teacher").read(f"insight/lab/sql/{finding.group.behaviour}")
    fix("sql.sql", "* 2", "* 5")
    regrade("lab/sql")
    assert stored_result(sent).score == 1


def test_a_formula_is_regraded(send, fix, regrade, stored_result):
    sent = send("ada", "lab/formula", "n + 4n")
    assert sent.result.score == 0
    fix("formula.md", "* 2", "* 5")
    regrade("lab/formula")
    assert stored_result(sent).score == 1


@NO_GCC
@pytest.mark.site("forms_exam")
def test_an_exam_collects_each_form(start, type_in, at_minute, collected, points):
    drafts = {form: code.replace("?", "2") for form, (_, code) in CODE.items()}
    drafts |= {"formula": "2n", "sql": "SELECT n + n FROM t"}
    start()
    for form, draft in drafts.items():
        type_in(f"final/{form}", draft)
    at_minute(61)
    for form, draft in drafts.items():
        assert [each.answer for each in collected(f"final/{form}")] == [draft]
    assert points() == len(drafts)
