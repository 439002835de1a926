"""Times the Insight pages through the real application, on the gradebook benchmark's classes.

Usage: python benchmarks/insight.py [SMALL LARGE]

Three answers in four are wrong, and the whole class is in the lab at once. Exits with 1 if a page
takes more queries for the larger class, or over `MAX_SECONDS`.
"""

import argparse
import random
import sys
from functools import partial

from gradebook import DUE, Class, classes, measure
from sqlalchemy import insert, select, update

from ardoise.models import ResultRow, SubmissionRow, WorkRow
from ardoise.models.insight import BehaviourRow
from ardoise.submissions.results import pack_result
from ardoise_graders.grading import grade

MAX_SECONDS, ROUNDS, WRONG_VALUES = 2, 5, 40
PAGES = {
    "course": "insight",
    "course, one group": "insight?group=G1",
    "assignment": "insight/a3",
    "exercise": "insight/a3/q3-2",
    "lab": "lab",
}


def add_mistakes(group: Class) -> None:
    """Each wrong answer gets the real result of one of a few values, the first the likeliest."""
    site, rng = group.site, random.Random(0)
    wrong = (
        select(SubmissionRow.id, SubmissionRow.work_id).join(ResultRow).where(ResultRow.score < 1)
    )
    with site.database.writing() as session:
        item = site.library.course(session, "course").items["q0-0"]
        question = site.library.version(item.version_id).variants[0].question
        graded = [grade(question, f"{n}.7", site.sandbox) for n in range(2, 2 + WRONG_VALUES)]
        mistakes = [(pack_result(each), each.parts[0].behaviour) for each in graded]
        rows = session.execute(wrong).all()
        drawn = rng.choices(mistakes, [1 / (n + 1) for n in range(WRONG_VALUES)], k=len(rows))
        results, behaviours = [], []
        for (key, work_id), (content, behaviour) in zip(rows, drawn, strict=True):
            results.append({"submission_id": key, "number": 1, "score": 0, "content": content})
            behaviours.append({"submission_id": key, "work_id": work_id, "behaviour": behaviour})
        session.execute(update(ResultRow), results)
        session.execute(insert(BehaviourRow), behaviours)
        session.execute(update(WorkRow).filter_by(assignment_id="a3").values(draft_saved_at=DUE))
        in_lab = SubmissionRow.work_id.in_(select(WorkRow.id).filter_by(assignment_id="a3"))
        session.execute(update(SubmissionRow).where(in_lab).values(received_at=DUE))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("small", type=int, nargs="?", default=200)
    parser.add_argument("large", type=int, nargs="?", default=2000)
    sizes, missed = list(vars(parser.parse_args()).values()), []
    with classes(sizes) as both:
        for group in both:
            add_mistakes(group)
            group.fetch("insight")  # Fills the cache of marks, which a server keeps warm.
        print(f"{'ms, with students:':<28}{sizes[0]:>10}{sizes[1]:>10}{'ratio':>8}{'queries':>12}")
        for title, path in PAGES.items():
            _, large, is_steady = measure(both, title, partial(Class.fetch, path=path), ROUNDS)
            if large > MAX_SECONDS or not is_steady:
                missed.append(title)
    if missed:
        sys.exit(f"Missed: {'; '.join(missed)}")


if __name__ == "__main__":
    main()
