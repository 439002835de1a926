import random

import pytest

from ardoise.publishing.editing.date_shift import with_dates_shifted
from ardoise.publishing.editing.yaml_patch import BeyondForm, patched, read_written

TEXT = """\
# Top
title:   "Sums"  # aligned
empty:
notes: |
  Not # a comment

flow: [ a,b , {k: v} ]
long: [a,  # first
       b,
       c]  # after
block:
- a  # beside a
# above b
- b
- id: c  # inside
  items:
    - x

# Foot
"""
WORDS = [
    "a",
    "null",
    "0,5",
    "l'a: #1",
    "$\\nu$\n\\frac\n\n  b",
    "- x",
    "{x}",
    "é\u00a0?",
    "*a",
    "1.50",
]


def test_only_what_changes_is_rewritten():
    data = read_written(TEXT)
    assert patched(TEXT, data) == TEXT
    assert patched(TEXT, data | {"title": "New"}) == TEXT.replace('  "Sums"', "New")
    assert patched(TEXT, data | {"empty": "x"}) == TEXT.replace("empty:", "empty: x")


def test_an_entry_moves_with_its_comments():
    data = read_written(TEXT)
    a, b, c = data["block"]
    moved = patched(TEXT, data | {"block": [c, b, a]})
    assert "- id: c  # inside\n  items:\n    - x\n# above b\n- b\n- a  # beside a\n" in moved


@pytest.mark.slow
def test_any_change_reads_back_and_loses_no_comment():
    draw = random.Random(1)

    def changed(value):
        if draw.random() < 0.15:
            return draw.choice([*WORDS, [], WORDS[:3], [{"text": draw.choice(WORDS)}]])
        if isinstance(value, dict):
            kept = {key: changed(each) for key, each in value.items() if draw.random() < 0.9}
            return kept | ({"new": draw.choice(WORDS)} if draw.random() < 0.3 else {})
        if isinstance(value, list):
            return [changed(each) for each in draw.sample([*value, "z"], len(value))]
        return value

    for _ in range(60):
        wanted = {key: changed(each) for key, each in read_written(TEXT).items()}
        result = patched(TEXT, wanted)
        assert read_written(result) == wanted
        for comment in "Top,aligned,first,after,beside a,above b,inside,Foot".split(","):
            assert f"# {comment}" in result


def test_a_change_that_an_alias_would_spread_is_refused():
    text = "a: &shared [x]\nb: *shared\n"
    with pytest.raises(BeyondForm):
        patched(text, {"a": ["y"], "b": ["x"]})


@pytest.mark.parametrize(
    ("written", "shifted"),
    [
        ("2027-03-20 18:00", "2027-04-03 18:00"),
        ("'20 mars 2027 à 18h'", "2027-04-03 18:00"),
        ("2027-03-20T17:00Z", "2027-04-03 18:00"),
        ("2027-03-20", "2027-04-03"),
        ("2027-03-14 02:30", "2027-03-28 03:30"),
        ("2027-10-17 02:30", "2027-10-31 02:30+02:00"),
    ],
)
def test_shifted_dates_keep_their_time_on_the_clock(written, shifted):
    text = """\
timezone: Europe/Paris
assignments:
  - id: a  # 2027-01-01
    opens: &start FIRST
    solutions: DATE
    groups: {B: {opens: *start, due: DATE}}
"""
    before = text.replace("FIRST", "2027-03-01").replace("DATE", written)
    after = text.replace("FIRST", "2027-03-15").replace("DATE", shifted)
    assert with_dates_shifted(before, "2027-03-15") == after
