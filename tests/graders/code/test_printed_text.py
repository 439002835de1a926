"""How printed text is compared, diagnosed and shown, whatever printed it."""

import pytest

from ardoise_graders.code.text_patterns import Failure, diagnose
from ardoise_graders.values.comparison import Comparison
from ardoise_graders.values.text_comparison import matches
from ardoise_graders.values.text_display import show, show_both

DEFAULT, EXACT = Comparison(), Comparison(kind="exact")
CLOSE = Comparison(kind="close", absolute=0.01, relative=0)


def ignoring(*names):
    return Comparison(ignores=names)


@pytest.mark.parametrize(
    ("rule", "expected", "right", "wrong"),
    [
        (DEFAULT, "a\n b\n", "a \t\r\n b\n\n \n", "a\nb\n"),
        (DEFAULT, "é\n", "e\u0301", "\né"),
        (DEFAULT, "3\n", "3", "3.0"),
        (EXACT, "a\n", "a\n", "a"),
        (CLOSE, "x = 0.30\n", "x = 0.31", "y = 0.30"),
        (CLOSE, "-100", "-1e2", "100"),
        (CLOSE, "1", "1.0", "9" * 200_000),
        (Comparison(kind="any_order"), "a\na\nb", "b\na\na", "a\nb\nb"),
        (ignoring("case"), "Été", "éTÉ", "Ete"),
        (ignoring("spacing"), "a: 1 2", "a:1\n2", "a: 12"),
        (ignoring("punctuation"), "It's -1.5, Bob!", "Its -1.5 Bob", "It's 1.5, Bob!"),
        (ignoring("words"), "Sum: 3", "3 in all", "3 and 3"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_comparison_ignores_only_what_it_says(rule, expected, right, wrong):
    assert matches(rule, right, expected)
    assert not matches(rule, wrong, expected)


def after(typed, text):
    return ["typed", typed, "output", text]


@pytest.mark.parametrize(
    ("got", "expected", "name"),
    [
        ("hello, Bob", "Hello, Bob", "letter_case"),
        ("Hello,  Bob", "Hello, Bob", "spacing"),
        ("1 2", "1\n2", "spacing"),
        ("Hello Bob", "Hello, Bob!", "punctuation"),
        ("hello bob", "Hello, Bob!", "presentation"),
        ("Ete\u200b", "Été", "accents"),
        ("3.0 of 2.5", "3 of 2.5", "float_for_integer"),
        ("3", "3.0", "integer_for_float"),
        ("0.3333", "0.33", "decimals"),
        ("1\n2\n3", "1\n2", "extra_line"),
        ("1\n\n2", "1\n2", "extra_line"),
        ("2", "1\n2", "missing_line"),
        ("2", "1\n2\n3", "missing_lines"),
        ("b\na", "a\nb", "line_order"),
        ("3 + 7 is 10", "10", "extra_text"),
        ("Total 10", "Sum 10", "wording"),
        (after("3\n-7\n", "Sum 3-7"), "Sum -4", "joined_as_text"),
        (after("4\n", "44"), "8", "joined_as_text"),
        (["prompt", "Name?", *after("Al\n", "Hi")], "Name?\nHi", "prompt_not_printed"),
        ("-3", "3", None),
        ("15", "1.5", None),
        ("3.2", "3", None),
        ("**", "***", None),
        (after("4\n", "4 is odd"), "4 is even", None),
    ],
)
def test_a_difference_is_named_only_when_it_is_the_whole_of_it(got, expected, name):
    pattern = diagnose([Failure(DEFAULT, got, expected)])
    assert (pattern and pattern.name) == name


def test_a_pattern_must_explain_every_failure():
    assert diagnose([Failure(DEFAULT, "a", "A"), Failure(DEFAULT, "b", "C")]) is None


def marked(shown):
    return "".join(f"[{span.text}]" if span.differs else span.text for span in shown.terminal)


@pytest.mark.parametrize(
    ("rule", "got", "expected", "shown"),
    [
        (DEFAULT, "a \nis 12 x", "a\nis 13 y", ("a \nis [12] x", "a\nis [13] y")),
        (DEFAULT, "a  b", "a\u00a0b", ("a[··]b", "a[⟨U+00A0⟩]b")),
        (DEFAULT, "a\n", "a\nb\n", ("a\n[]", "a\n[b]\n")),
        (DEFAULT, "a", "a\nb\n", ("a[]", "a\n[b]\n")),
        (DEFAULT, "a\nb", "a\tb", ("a[↵\n]b", "a[→]b")),
        (EXACT, "a \n", "a\n", ("a[·]\n", "a[↵\n]")),
        (CLOSE, "1.001 2", "1 3", ("1.001 [2]", "1 [3]")),
        (DEFAULT, ["prompt", "n? ", *after("1", "x")], "y", ("n? 1\n[x]", "[y]")),
    ],
)
def test_the_first_difference_that_counts_is_marked_and_visible(rule, got, expected, shown):
    assert tuple(map(marked, show_both(rule, got, expected))) == shown


def test_a_long_output_is_cut_around_its_difference():
    long = "line\n" * 9000
    got, _ = show_both(DEFAULT, f"{long}x\n{long}", f"{long}y\n{long}")
    assert "[x]" in marked(got)
    assert max(len(marked(got)), len(marked(show(long)))) < 400
