from fractions import Fraction

import pytest

from ardoise.base.wording import Declined
from ardoise.teaching.schedule.extra_time import read_share

PAGE = "/courses/algebra/schedule"
EXAM = "/courses/algebra/assignments/exam"


@pytest.mark.parametrize(
    ("typed", "share"),
    [("1/3", "1/3"), (" 1 / 3", "1/3"), ("⅓", "1/3"), ("+25\u00a0%", "1/4"), ("12,5%", "1/8")],
)
def test_a_share_is_read_as_people_write_it(typed, share):
    assert read_share(typed) == Fraction(share)


@pytest.mark.parametrize("typed", ["", "1/0", "1.5", "30", "-1/3", "a third"])
def test_what_is_not_plainly_a_share_is_refused(typed):
    with pytest.raises(Declined, match="a fraction or a percentage"):
        read_share(typed)


def test_extra_time_lengthens_an_exam_until_it_is_taken_away(visit, people):
    teacher, ada = visit("teacher"), visit("ada")
    page = teacher.send(teacher.get(PAGE), student=people["ada"].id, share="1/3")
    assert "9:20 PM" in ada.get(EXAM).text
    assert "1/3 more" in ada.get(EXAM).text
    assert "6:00 PM" in ada.get("/courses/algebra/assignments/homework").text
    assert "Extra time" not in visit("bob").get(EXAM).text
    assert "Taken away" in teacher.send(page).text
    assert "9:20 PM" not in ada.get(EXAM).text


def test_extra_time_is_bounded_and_for_ones_own_students(visit, people):
    assistant = visit("assistant")
    page = assistant.get(PAGE)
    refused = assistant.send(page, student=people["ada"].id, share="201%")
    assert (refused.status, refused.fields["share"]) == (422, "201%")
    assert assistant.send(page, student=people["bob"].id, share="1/3").status == 404
    assert visit("ada").get(PAGE).status == 403
