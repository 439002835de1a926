"""Stepping through code is a free run that an assignment can turn on or off."""

import json

import pytest

from tests.builders.exams import RIGHT_CODE


def step(visitor, place, code=RIGHT_CODE):
    return visitor.send(visitor.open(place), code, trace="largest(['</div>', \"'\"])")


@pytest.mark.site("exam")
def test_an_exam_has_no_stepping_until_it_allows_it(visit, start, rule):
    ada = visit("ada")
    start()
    refused = step(ada, "final/largest")
    assert (refused.status, refused.answer) == (403, RIGHT_CODE)
    assert "turned off" in refused.text
    assert not refused.soup.select("[data-steps], [data-trace]")

    rule("    duration: 1h\n", "    duration: 1h\n    step_through: true\n")
    page = step(ada, "final/largest")
    assert page.soup.select("[data-steps]")
    trace = json.loads(page.soup.select_one("[data-trace]")["data-trace"])
    assert trace["variables"] == [["values", "['</div>', \"'\"]"]]
    assert "2 attempts left" in page.text


def test_practice_can_turn_stepping_off(visit, rule):
    ada = visit("ada")
    assert step(ada, "practice/mean").status == 200
    rule("  - id: practice\n", "  - id: practice\n    step_through: false\n")
    assert step(ada, "practice/mean").status == 403
