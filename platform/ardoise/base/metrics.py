"""What this process has done since it started. No label names a person, a course or an item."""

import logging
from datetime import timedelta

from prometheus_client import Counter, Histogram

from ardoise_graders.base.results import Outcome, Result, Status

logger = logging.getLogger("ardoise.result")

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)

_VERDICT_SECONDS = Histogram(
    "ardoise_verdict_seconds", "From a submission's receipt to its first result.", buckets=_SECONDS
)
_RESULTS = Counter("ardoise_results", "Results recorded, regrades aside.", ["status"])
_OUTCOMES = Counter("ardoise_outcomes", "The parts of those results.", ["outcome"])
_REQUESTS = Counter("ardoise_requests", "HTTP requests answered.", ["code"])

# Prometheus sees no increase in a series that first appears at 1.
for _status in Status:
    _RESULTS.labels(_status.value)
for _outcome in Outcome:
    _OUTCOMES.labels(_outcome.value)
for _code in ("200", "500", "503"):
    _REQUESTS.labels(_code)


def note_result(result: Result, waited: timedelta, *, is_first: bool) -> None:
    """Call it once the result is committed."""
    logger.info("%s, %.3f s after its receipt", result.status, waited.total_seconds())
    _RESULTS.labels(result.status.value).inc()
    for part in result.parts:
        if part.outcome:
            _OUTCOMES.labels(part.outcome.value).inc()
    if is_first:
        # Another machine dated the receipt, and its clock may be ahead.
        _VERDICT_SECONDS.observe(max(0, waited.total_seconds()))


def count_request(code: str) -> None:
    _REQUESTS.labels(code).inc()
