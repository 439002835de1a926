import pytest

from ardoise_graders.base.names import suggestion


@pytest.mark.parametrize("typed", ["tp1", "TP1", "Tp-1"])
def test_a_suggestion_ignores_case_and_keeps_the_authors(typed):
    assert suggestion(typed, ["TP1", "exam"]) == 'Did you mean "TP1"?'
