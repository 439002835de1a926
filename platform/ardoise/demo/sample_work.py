"""The sample students' answers, which the real grader grades."""

import random
from collections.abc import Sequence
from concurrent.futures import wait
from contextlib import suppress

from ardoise.accounts.people import Account
from ardoise.assignments.desk import open_item
from ardoise.catalog.course import Course, Place
from ardoise.errors import Refused
from ardoise.site import Site
from ardoise.submissions.submitting import submit
from ardoise_graders.kinds.base import Answer, Question


def do_sample_work(site: Site, course: Course, students: Sequence[Account]) -> None:
    """The first student does nearly everything, and the last about half."""
    places = [
        Place(course.id, assignment.id, item.id)
        for assignment in course.outline.assignments
        for item in course.items_of(assignment)
        if item.points
    ]
    for rank, student in enumerate(students):
        diligence = 1 - rank / len(students) / 2
        for place in places:
            with suppress(Refused):
                _answer(site, student, place, diligence)
    wait(site.grader.sweep())


def _answer(site: Site, student: Account, place: Place, diligence: float) -> None:
    chance = random.Random(f"{student.login} {place.item_id}")
    if chance.random() > diligence:
        return
    desk = open_item(site, student, place)
    if not desk.mark.sent:
        for answer in _tries(desk.variant.question, chance, diligence):
            submit(site, student, place, answer, wait_seconds=0)


def _tries(question: Question, chance: random.Random, diligence: float) -> list[Answer]:
    mistakes = [mistake.answer for mistake in question.known_mistakes()]
    tries = chance.sample(mistakes, min(len(mistakes), chance.choice([0, 1, 1, 2])))
    right = question.right_answer()
    if right is not None and (not tries or chance.random() < diligence - 0.2):
        tries.append(right)
    return tries
