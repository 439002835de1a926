"""Sites that are prepared once and copied for each test. Their course has the id `algebra`.

`@pytest.mark.site("exam")` starts a test from `exam_site`. The default is `algebra_site`.
"""

import shutil
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

import pytest

from ardoise.publishing.publish import publish_folder
from ardoise.runtime.site import open_site
from ardoise.storage.models import Role
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson

from tests.builders import ROOT
from tests.builders.items import write_all

COURSE = ROOT / "tests/platform/algebra"
DURING_TERM = datetime(2027, 3, 10, 12, tzinfo=UTC)
CLASS = (
    RosterPerson(1, "ada", "Sample Ada", "007", ("A",)),
    RosterPerson(2, "bob", "Sample Bob", "008", ("B",)),
    RosterPerson(3, "assistant", "Sample Assistant", groups=("A",), role=Role.ASSISTANT),
    RosterPerson(4, "teacher", "Sample Teacher", role=Role.TEACHER),
)
GRADEBOOK_CLASS = (
    RosterPerson(1, "ada", "Sample Ada", "007", ("A",), email="ada@example.org", family_name="Ada"),
    RosterPerson(2, "bob", "Sample Bob", "008", ("B",), family_name="Bob"),
    RosterPerson(3, "eve", "Sample Ève", "009", family_name="Ève"),
    RosterPerson(4, "assistant", "Sample Assistant", groups=("A",), role=Role.ASSISTANT),
    RosterPerson(5, "teacher", "Sample Teacher", role=Role.TEACHER),
)
GRADEBOOK_OUTLINE = """
title: Algebra
language: en
timezone: Europe/Paris
scale: 20
assignments:
  - id: homework
    title: Homework
    mode: homework
    due: 2027-03-12 18:00
    closes: 2027-03-30
    groups: {B: {due: 2027-03-14 18:00, closes: 2027-03-30}}
    late_penalty: 25%
    weight: 1
    items: [one, two]
  - id: exam
    title: Exam
    mode: exam
    opens: 2027-03-10 08:00
    due: 2027-03-10 18:00
    weight: 2
    items: [three]
"""
CODE = "Vélo 42"
FINAL = f"""\
  - id: final
    mode: exam
    opens: 2027-03-10 13:00
    due: 2027-03-10 15:00
    duration: 1h
    access_code: {CODE}
    attempts: 2
    items: [briefing, rank, largest]
"""
EXAM_ITEMS = {
    "briefing.md": "---\ntype: lesson\n---\nA secret briefing.\n\n![A square](square.svg)\n",
    "rank.md": """\
---
type: number
answer: 3
mistakes:
  - {answer: 2, say: 'A secret mistake.'}
hints: ['A secret hint.']
solution: A secret solution.
---
A secret statement.
""",
}
WHY = """\
---
type: written
title: Why centre?
points: 6
marked_by: staff
solution: The first axis would point at the mean.
rubric:
  - {text: 'Names the *mean*', points: 2}
  - Concludes
---
Why is a cloud centred?
"""
BOTH = """\
---
type: parts
title: Compute, then explain
points: 4
parts:
  - {id: value, type: number, answer: 5, weight: 3}
  - {id: reason, type: written, marked_by: staff, text: 'Explain.'}
---
Take a triangle.
"""
REVIEWED = {
    "course.yaml": """\
title: Algebra
language: en
timezone: UTC
assignments:
  - {id: homework, mode: homework, due: 2027-03-12 18:00, pass_mark: 90%, items: [code]}
  - {id: next, requires: [homework], items: [why]}
  - {id: exam, mode: exam, due: 2027-03-10 18:00, items: [sat]}
""",
    "why.md": WHY,
}
for _name in ("code", "sat"):
    REVIEWED[f"{_name}.md"] = """\
---
type: code
points: 10
rubric_share: 40%
rubric:
  - {text: Clear names, points: 3}
  - No repetition
---
Write `double` and `half`.
"""
    REVIEWED[f"{_name}.py"] = """\
from ardoise_graders import reference

@reference(examples=[(4,)])
def double(x):
    return 2 * x

@reference(examples=[(4,)])
def half(x):
    return x / 2
"""


@dataclass
class Clock:
    now: datetime = DURING_TERM

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    """Set `clock.now` to move the site's time."""
    return Clock()


def replace_in(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


@pytest.fixture(scope="session")
def prepare_site(tmp_path_factory, sandbox):
    """Publishes `files` on top of the course `base`. The result holds `algebra/` and `data/`."""

    def prepare_site(files, base=COURSE, people=CLASS, now=DURING_TERM):
        folder = tmp_path_factory.mktemp("site")
        if base:
            shutil.copytree(base, folder / "algebra")
        with open_site(folder / "data", sandbox, clock=Clock(now)) as site:
            publish_folder(site, write_all(folder / "algebra", files))
            import_people(site, "algebra", people)
        return folder

    return prepare_site


@pytest.fixture(scope="session")
def algebra_site(prepare_site):
    return prepare_site({})


@pytest.fixture(scope="session")
def exam_site(prepare_site):
    """With a timed exam, which opens at `DURING_TERM`."""
    outline = (COURSE / "course.yaml").read_text(encoding="utf-8") + FINAL
    return prepare_site(EXAM_ITEMS | {"course.yaml": outline})


@pytest.fixture(scope="session")
def written_site(prepare_site):
    """With answers that staff mark."""
    outline = (COURSE / "course.yaml").read_text(encoding="utf-8")
    outline = outline.replace("[determinant,", "[essay, determinant,")
    outline = outline.replace("[trace, mean]", "[why, both]")
    return prepare_site({"course.yaml": outline, "why.md": WHY, "essay.md": WHY, "both.md": BOTH})


@pytest.fixture(scope="session")
def reviewed_site(prepare_site):
    """With code that keeps 4 of its 10 points for a rubric."""
    return prepare_site(REVIEWED, None)


@pytest.fixture(scope="session")
def gradebook_site(prepare_site):
    """With weights and a late penalty. Each question's key is its name, and is what it is worth."""
    files = {"course.yaml": GRADEBOOK_OUTLINE}
    for key, name in enumerate(("one", "two", "three"), start=1):
        front = f"type: number\ntitle: {name.title()}\nanswer: {key}\npoints: {key}"
        files[f"{name}.md"] = f"---\n{front}\n---\nType it.\n"
    return prepare_site(files, None, GRADEBOOK_CLASS, datetime(2027, 3, 1, tzinfo=UTC))


@pytest.fixture
def prepared(request):
    marker = request.node.get_closest_marker("site")
    return request.getfixturevalue(f"{marker.args[0] if marker else 'algebra'}_site")


@pytest.fixture
def data(prepared, tmp_path):
    """A data folder in which the course is live, with its class enrolled."""
    return shutil.copytree(prepared / "data", tmp_path / "data")


@pytest.fixture
def course_folder(prepared, tmp_path):
    """A copy of the course, to edit and publish again."""
    return shutil.copytree(prepared / "algebra", tmp_path / "algebra")


@pytest.fixture
def edit(course_folder):
    return lambda name, old, new: replace_in(course_folder / name, old, new)


@pytest.fixture
def fix(site, course_folder, edit):
    """Edits a file, and publishes the course."""

    def fix(*replacement):
        edit(*replacement)
        publish_folder(site, course_folder, has_consent=True)

    return fix


@pytest.fixture
def rule(fix):
    """Publishes the course again, with other text in its `course.yaml`."""
    return partial(fix, "course.yaml")


def live_versions(site, course_id):
    with site.database.reading() as session:
        items = site.course_cache.course(session, course_id).items
    return {name: site.course_cache.version(item.version_id) for name, item in items.items()}
