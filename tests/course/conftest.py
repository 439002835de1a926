import re

import pytest

from ardoise_graders.items.compiler import compile_course


@pytest.fixture(scope="session")
def compiled_course(bundled_course, sandbox):
    return compile_course(bundled_course, sandbox)


@pytest.fixture(scope="session")
def assigned(compiled_course):
    """The ids of the items that students can see."""
    return {item for one in compiled_course.outline.assignments for item in one.items}


@pytest.fixture(scope="session")
def sheet_ids(outside_files):
    """Gives the ids that open a bullet, in bold, under a unit's heading in the fact sheet."""
    sheet = (outside_files / "course" / "facts.md").read_text("utf-8")

    def of_unit(letter):
        section = re.search(rf"(?ms)^## \d+\. Unit {letter}\b(.*?)(?=^## |\Z)", sheet)[1]
        return set(re.findall(r"(?m)^- \*\*([a-z][\w-]+)\*\*", section))

    return of_unit
