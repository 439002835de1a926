CLAMP = """
    @reference(cases=CASES)
    def clamp(x):
        return 0 if x < 0 else x
"""


def test_a_mutant_that_the_cases_let_through_is_a_warning(exercise):
    findings = exercise(CLAMP.replace("CASES", "[(5,)]")).findings()
    assert all(finding.is_warning and finding.line == 4 for finding in findings)
    assert any("`1` in place of `0`" in finding.text for finding in findings)


def test_good_cases_leave_only_the_equivalent_mutant_which_a_comment_excuses(exercise):
    source = CLAMP.replace("CASES", "[(5,), (-1,), (0.5,)]")
    (finding,) = exercise(source).findings()
    assert "`x <= 0` in place of `x < 0`" in finding.text
    assert exercise(source.replace("else x", "else x  # equivalent: 0 either way")).findings() == []


def test_helpers_are_mutated_and_generators_of_inputs_are_not(exercise):
    (finding,) = exercise("""
        def draw(rng, size): return (size + 1,)
        def helper(x): return x or 7

        @reference(inputs=draw)
        def f(x): return helper(x)
    """).findings()[:1]
    assert (finding.line, finding.is_warning) == (3, True)


def errors(exercise):
    return [finding.text for finding in exercise.findings() if not finding.is_warning]


def test_a_reference_that_depends_on_chance_or_history_is_an_error(exercise):
    for body in ("return np.random.rand()", "seen.append(x); return len(seen)"):
        (text,) = errors(exercise(f"seen = []\n@reference(cases=[(1,), (2,)])\ndef f(x): {body}"))
        assert "not repeatable" in text


def test_a_starter_that_earns_points_is_an_error(exercise):
    given = exercise(CLAMP.replace("CASES", "[(5,)]"), "starter: 'def clamp(x): return x'\n")
    assert "starter already earns" in errors(given)[0]


def test_a_reference_that_breaks_its_own_rule_is_an_error(exercise):
    source = "@reference(cases=[([2, 1],)], forbid=['sorted'])\ndef f(x): return sorted(x)"
    assert "its own `forbid`" in errors(exercise(source))[0]


def test_two_mistakes_that_behave_alike_are_an_error(exercise):
    twins = exercise("""
        @reference(cases=[(2,)])
        def f(x): return x
        @mistake(f, "Doubled.")
        def doubled(x): return 2 * x
        @mistake(f, "Squared.")
        def squared(x): return x * x
    """)
    assert "squared is taken for doubled" in errors(twins)[0]
