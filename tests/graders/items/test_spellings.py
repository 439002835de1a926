from datetime import UTC, datetime, time

import pytest

from ardoise_graders.items.compiler import compile_course
from ardoise_graders.items.dates import read_moment


@pytest.mark.parametrize(
    "text",
    [
        "19 Mar 2027 18:00",
        "19-MAR-2027, 18:00",
        "March 19th, 2027 at 6 PM",
        "Fri, 19 Mar. 2027 6:00pm",
        "vendredi 19 mars 2027 à 18h",
        "19/03/2027 18:00",
        "3/19/2027 18:00",
        "2027-03-19T19:00+01:00",
        "2027-03-19T18:00:00Z",
    ],
)
def test_a_date_that_leaves_no_doubt_is_read(text):
    assert read_moment(text, UTC, time.max) == datetime(2027, 3, 19, 18, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("12/03/2027", "2027-03-12 or 2027-12-03"),
        ("Monday 19 March 2027", "falls on a Friday"),
        ("1er jui 2027", "is not a date"),
        ("19 March", "is not a date"),
        ("19 March 2027 6", "is not a date"),
        ("30 février 2027", "does not exist"),
    ],
)
def test_a_doubtful_date_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_moment(text, UTC, time.max)


def test_letter_case_and_quotes_change_no_setting(write_files, sandbox):
    def compiled(spell, number):
        files = {
            "course.yaml": f"""
                language: {spell("fr")}
                timezone: {spell("Europe/Paris")}
                assignments:
                  - id: tp
                    mode: {spell("homework")}
                    attempts: {number}
                    counts: {spell("last")}
                    solutions: {spell("after_closing")}
                    items: [q]
            """,
            "q.md": f"""
                ---
                type: {spell("parts")}
                parts:
                  - id: a
                    type: {spell("vector")}
                    answer: [1, 2]
                    decimals: {number}
                    compare: {spell("up_to_sign")}
                  - {{id: b, type: written, marked_by: {spell("staff")}}}
                ---
                Which?
            """,
        }
        course = compile_course(write_files(files), sandbox)
        return course.outline, course.versions["q"].variants

    assert compiled(str.upper, '"3"') == compiled(str, "3")
