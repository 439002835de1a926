from collections import Counter
from random import Random

import pytest

from ardoise.runtime.draws.drawing import Draw, Holder, draw_for
from ardoise_graders.items.course import Assignment, Pool, Rules


def quiz(draw, names):
    pool = Pool(draw=draw, choices=tuple((f"{name}a", f"{name}b") for name in names))
    items = ("intro", *pool.items)
    return Assignment(id="q", title="Q", rules=Rules(), items=items, pools=(pool,), shuffle=True)


@pytest.mark.parametrize("seed", range(20))
def test_draws_are_even_and_change_only_where_they_must(seed):
    random = Random(seed)
    size = random.randint(3, 9)
    first = quiz(random.randint(1, size - 1), range(size))
    draws = {}
    for key in range(random.randint(1, 40)):
        draws |= draw_for(first, {key: Holder(f"{seed} {key}", Draw())}, draws.values())
    uses = Counter(item for each in draws.values() for item in each.items)
    counts = [uses[item] for item in first.pools[0].items]
    assert max(counts) - min(counts) <= 1

    holders = {key: Holder(f"{seed} {key}", each) for key, each in draws.items()}
    assert draw_for(first, holders) == draws
    second = quiz(random.randint(first.pools[0].draw, size), range(1, size + 1))
    for key, draw in draw_for(second, holders).items():
        before, after = first.items_for(draws[key].items), second.items_for(draw.items)
        assert len(set(after)) == 1 + 2 * second.pools[0].draw
        assert [x for x in after if x in before] == [x for x in before if x in second.items]
        assert all(after[i + 1] == x[:-1] + "b" for i, x in enumerate(after) if x.endswith("a"))
