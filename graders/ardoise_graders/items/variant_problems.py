"""Problems across the variants of one item, each reported once."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ardoise_graders.base.problems import Problem
from ardoise_graders.items.variants import describe

_NUMBERS = re.compile(r"[-−]?(?<!\w)\d[\d.,e+-]*")


def told_once(found: Sequence[tuple[object, Sequence[Problem]]]) -> Iterator[Problem]:
    """Takes each variant's parameters and problems. Those that differ by numbers alone are one."""
    if len(found) == 1:
        yield from found[0][1]
        return
    common = set.intersection(*(set(problems) for _, problems in found))
    yield from common
    groups: dict[Problem, dict[int, Problem]] = defaultdict(dict)
    for index, (_, problems) in enumerate(found):
        for problem in sorted(set(problems) - common):
            likeness = replace(problem, text=_NUMBERS.sub("", problem.text))
            groups[likeness].setdefault(index, problem)
    for group in groups.values():
        index, problem = next(iter(group.items()))
        where = f"{len(group)} of {len(found)} variants, such as variant {index + 1}"
        yield replace(problem, text=f"{problem.text} (In {where}: {describe(found[index][0])})")
