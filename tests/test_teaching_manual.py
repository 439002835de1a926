"""docs/teacher/index.md names what the pages show, and every key of `course.yaml`."""

import re
from pathlib import Path

from babel.messages.pofile import read_po

from ardoise_graders.items.course_file import CourseFile, _AssignmentKeys, _CourseKeys
from ardoise_graders.items.folder import Folder

ROOT = Path(__file__).parents[1]
TEACHING = (ROOT / "docs/teacher/index.md").read_text(encoding="utf-8")
POOLS = (ROOT / "docs/teacher/pools.md").read_text(encoding="utf-8")
AUTHORING = (ROOT / "docs/author/index.md").read_text(encoding="utf-8")


def test_each_name_in_bold_is_on_a_page():
    shown = set()
    for path in (ROOT / "platform/ardoise/locale/fr").glob("*.po"):
        with path.open("rb") as file:
            shown |= {entry.id for entry in read_po(file)}
    named = set(re.findall(r"\*\*(.+?)\*\*", " ".join(TEACHING.split())))
    assert named
    assert named - shown == set()


def test_each_key_of_the_course_file_has_a_row():
    section = AUTHORING.partition("## course.yaml")[2].partition("\n## ")[0]
    rows = set(re.findall(r"(?m)^\| `(\w+)`", section + TEACHING + POOLS))
    assert {*_CourseKeys.model_fields, *_AssignmentKeys.model_fields} - rows == set()


def test_the_example_is_a_sound_course_file(tmp_path):
    [example] = re.findall(r"(?s)```yaml\n(.*?)```", TEACHING)
    (tmp_path / "course.yaml").write_text(example, encoding="utf-8")
    file = CourseFile(Folder(tmp_path.resolve()))
    outline = file.outline(
        {id: f"{id}.md" for id in ("trace", "determinant", "spectrum")}, "algebra"
    )
    assert (file.problems, len(outline.assignments)) == ([], 2)
