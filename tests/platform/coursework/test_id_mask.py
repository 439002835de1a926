import re

from ardoise.publishing.publish import publish_folder

CHOICE = """\
---
type: choice
options:
  - {id: right, text: '<<n>> + <<n>>', correct: true}
  - {id: wrong, text: '<<n>> + 1'}
---
Which is twice <<n>>?
"""
DRAW = """\
def draw(rng):
    return {"n": rng.integers(2, 9)}

def solve(parameters):
    return {}
"""


def test_the_right_option_of_one_variant_is_not_recognised_in_the_next(
    site,
    course_folder,
    visit,
):
    (course_folder / "double.md").write_text(CHOICE, encoding="utf-8")
    (course_folder / "double.py").write_text(DRAW, encoding="utf-8")
    publish_folder(site, course_folder)
    ada = visit("ada")
    first = ada.open("practice/double")
    second = ada.send(first, do="variant")
    before, after = (
        set(re.findall(r'name="q\w+" value="([0-9a-f]{16})"', page.html))
        for page in (first, second)
    )
    assert len(before) >= 2
    assert before.isdisjoint(after)
    assert first.answer_name == second.answer_name
