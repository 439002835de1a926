"""What this server has done since it started. No label names a person, a course or an item.

Each of its processes counts in its own row of shared memory, and any of them can add the rows up.
"""

import logging
import threading
from bisect import bisect_left
from collections.abc import Iterator
from datetime import timedelta
from itertools import accumulate
from math import inf
from typing import TYPE_CHECKING

from ardoise.base.process_group import PROCESS_NUMBERS, shared_floats
from ardoise_graders.base.results import Outcome, Result, Status

if TYPE_CHECKING:
    from prometheus_client.core import Metric

logger = logging.getLogger("ardoise.result")

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, inf)
_LABELS = {
    "status": [each.value for each in Status],
    "outcome": [each.value for each in Outcome],
    "code": [str(code) for code in range(100, 600)],
    "seconds": [*map(str, _SECONDS), "sum"],
}
_COLUMNS = {
    key: index
    for index, key in enumerate((label, each) for label in _LABELS for each in _LABELS[label])
}
_COUNTERS = {
    "status": ("ardoise_results", "Results recorded, regrades aside."),
    "outcome": ("ardoise_outcomes", "The parts of those results."),
    "code": ("ardoise_requests", "HTTP requests answered."),
}
# Prometheus sees no increase in a series that first appears at 1.
_CODES_FROM_ZERO = ("200", "500", "503")

_counts = shared_floats(PROCESS_NUMBERS * len(_COLUMNS))
_own = _counts
_lock = threading.Lock()


def count_in_row(row: int) -> None:
    """No two living processes may have the same."""
    global _own
    _own = _counts[row * len(_COLUMNS) :]


def note_result(result: Result, waited: timedelta, *, is_first: bool) -> None:
    """Call it once the result is committed."""
    logger.info("%s, %.3f s after its receipt", result.status, waited.total_seconds())
    _add("status", result.status.value)
    for part in result.parts:
        if part.outcome:
            _add("outcome", part.outcome.value)
    if is_first:
        # Another machine dated the receipt, and its clock may be ahead.
        seconds = max(0, waited.total_seconds())
        _add("seconds", str(_SECONDS[bisect_left(_SECONDS, seconds)]))
        _add("seconds", "sum", seconds)


def count_request(code: str) -> None:
    _add("code", code)


def counted() -> Iterator["Metric"]:
    from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily
    from prometheus_client.utils import floatToGoString

    for label, (name, description) in _COUNTERS.items():
        family = CounterMetricFamily(name, description, labels=[label])
        for value in _LABELS[label]:
            if (total := _total(label, value)) or label != "code" or value in _CODES_FROM_ZERO:
                family.add_metric([value], total)
        yield family
    totals = accumulate(_total("seconds", str(bound)) for bound in _SECONDS)
    yield HistogramMetricFamily(
        "ardoise_verdict_seconds",
        "From a submission's receipt to its first result.",
        buckets=list(zip(map(floatToGoString, _SECONDS), totals, strict=True)),
        sum_value=_total("seconds", "sum"),
    )


def _add(label: str, value: str, amount: float = 1) -> None:
    with _lock:
        _own[_COLUMNS[label, value]] += amount


def _total(label: str, value: str) -> float:
    return sum(_counts[_COLUMNS[label, value] :: len(_COLUMNS)])
