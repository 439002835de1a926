"""What an author's statement settles: its rows, and how much of their order.

It is run with every tie broken one way, then the other way. Wherever both runs have given the
same rows so far, a stretch of tied rows ends.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ardoise_graders.code.runners.sql.session import Session
from ardoise_graders.code.runners.sql.syntax import Syntax
from ardoise_graders.values.sql_results import counted, matches


def settled(session: Session, source: str, databases: Sequence[Any]) -> list[Any]:
    """Results as `sql_results` expects them. None where the statement fails."""
    syntax = Syntax(source)
    results = session.results("attempt", source, databases)
    width = max((len(each.get("columns", ())) for each in results if each), default=0)

    def both(up: str, down: str) -> list[tuple[Any, Any]]:
        runs = (session.results("attempt", each, databases) for each in (up, down))
        return list(zip(*runs, strict=True))

    upwards = syntax.tie_broken(width, False)
    pairs = both(upwards, syntax.tie_broken(width, True))
    reordered = session.results("reorder", upwards, databases)
    skipped = first_key = pairs
    if syntax.has_offset:
        skipped = both(syntax.skipped(width, False), syntax.skipped(width, True))
    if syntax.sort_keys > 1:
        first_key = both(syntax.tie_broken(width, False, 1), syntax.tie_broken(width, True, 1))
    for index, result in enumerate(results):
        if result is None:
            continue
        up, down = pairs[index]
        if not (_agree(result, up) and _agree(up, down) and _agree(*skipped[index])):
            result["unsettled"] = True
            continue
        order = {"runs": _runs(up, down)} if syntax.sort_keys else {}
        if not all(_agree(each, up | order) for each in [result, *(reordered[index] or [None])]):
            result["unsettled"] = True
        elif order:
            result |= order
            if syntax.sort_keys > 1 and _agree(*first_key[index]):
                result["first_key_runs"] = _runs(*first_key[index])
    return results


def _agree(one: Any, other: Any) -> bool:
    return bool(one and other and matches(one, other))


def _runs(up: Any, down: Any) -> list[int]:
    runs = [0]
    balance: Counter[tuple[str, ...]] = Counter()
    for one, other in zip(up["rows"], down["rows"], strict=True):
        runs[-1] += 1
        balance.update(counted([one]))
        balance.subtract(counted([other]))
        if not any(balance.values()):
            runs.append(0)
    return list(filter(None, runs))
