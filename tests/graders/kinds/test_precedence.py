from itertools import combinations, permutations

from hypothesis import given
from hypothesis import strategies as st

from ardoise_graders.kinds.precedence import ancestors_of, edit_distance

STEPS = "abcde"


def longest_common(sequence, order):
    def is_within(picked):
        rest = iter(order)
        return all(step in rest for step in picked)

    sizes = range(len(sequence) + 1)
    return max(size for size in sizes if any(map(is_within, combinations(sequence, size))))


@given(
    constraints=st.lists(st.sampled_from(list(combinations(STEPS, 2))), min_size=2, unique=True),
    sequence=st.permutations(STEPS + "xy"),
    length=st.integers(0, 7),
)
def test_distance_is_that_to_the_nearest_of_all_right_orders(constraints, sequence, length):
    sequence = sequence[:length]
    right = [o for o in permutations(STEPS) if all(o.index(a) < o.index(b) for a, b in constraints)]
    kept = max(longest_common(sequence, order) for order in right)
    assert edit_distance(sequence, ancestors_of(STEPS, constraints)) == length + 5 - 2 * kept
