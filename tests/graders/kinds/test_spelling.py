import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ardoise_graders.kinds.spelling import Spelling


@pytest.mark.parametrize(
    ("pattern", "typed"),
    [
        ("éboulis", " EBOULIS\n"),
        ("l'écart type", "l’ écart\u00a0 type"),
        ("centrer-réduire", "centrer‑re\u0301duire"),
        ("nœud", "NOEUD"),
        ("a, b", "a,b"),
        ('"oui"', "«\u202foui\u00a0»"),
        ("axe", "\ufeffaxe\u200b"),
    ],
)
def test_how_a_text_was_typed_does_not_count(pattern, typed):
    assert Spelling().matches(pattern, typed)


@pytest.mark.parametrize(
    ("spelling", "pattern", "typed"),
    [
        (Spelling(), "a = b", "a ≠ b"),
        (Spelling(), "x2", "x²"),
        (Spelling(), "a*b", "a+b"),
        (Spelling(), "sur tout", "surtout"),
        (Spelling(match_case=True), "ACP", "acp"),
        (Spelling(match_accents=True), "où", "ou"),
        (Spelling(match_accents=True, wildcards=True), "cafe*", "café"),
        (Spelling(wildcards=True), r"a\*b", "a+b"),
    ],
)
def test_a_difference_of_meaning_counts(spelling, pattern, typed):
    assert not spelling.matches(pattern, typed)


def test_a_star_can_be_asked_for():
    assert Spelling(wildcards=True).matches(r"a\*b*", "a*b+c")


@given(pattern=st.text("ab*", max_size=6), typed=st.text("ab", max_size=6))
def test_a_wildcard_stands_for_any_run_of_characters(pattern, typed):
    expected = re.fullmatch(pattern.replace("*", ".*"), typed) is not None
    assert Spelling(wildcards=True).matches(pattern, typed) == expected


def test_many_wildcards_do_not_backtrack():
    assert not Spelling(wildcards=True).matches("*a" * 200 + "*b*", "a" * 1000)
