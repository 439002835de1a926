"""Values for a column, shaped like `model`, one of its own: a date stays a date."""

import re
from calendar import monthrange
from collections.abc import Sequence
from datetime import date, timedelta
from random import Random
from typing import Any

_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_TIME = re.compile(r"([01]\d|2[0-3]):([0-5]\d)(:\d\d)?")
_YEAR_OR_MONTH = re.compile(r"([12]\d{3})(?:-(0[1-9]|1[0-2]))?[-%]*")
_MONTH = re.compile(r"[-%_]*(0[1-9]|1[0-2])[-%_]*")
_MINUTES_IN_A_DAY = 24 * 60


def is_date(value: Any) -> bool:
    return isinstance(value, str) and bool(_DATE.match(value))


def typical(declared: str) -> Any:
    if declared == "TIME":
        return "12:00:00"
    if "DATE" in declared or "TIME" in declared:
        return "2024-06-15"
    if re.search("CHAR|TEXT|CLOB", declared):
        return "a"
    return 2.5 if re.search("REAL|FLOA|DOUB", declared) else 5


def around(rng: Random, constant: Any, model: Any) -> Any:
    step = rng.choice((-1, 0, 0, 1))
    if not isinstance(constant, str):
        if isinstance(model, float):
            return constant + step * rng.choice((0.25, 1))
        return int(constant) + step if abs(constant) < 2**62 else model
    if is_date(model):
        start = _edge_of_period(rng, constant, model) or constant.rstrip("%")
        # The same month of another year catches a test that forgets the year.
        days = rng.choice((-365, 365)) if rng.random() < 0.15 else step
        return _shifted(start + model[len(start) :], days) or model
    if _TIME.fullmatch(model):
        return _shifted((constant + model[len(constant) :])[: len(model)], step) or model
    if "%" in constant:
        filled = re.sub("%", lambda _: rng.choice(("", "a", model)), constant).replace("_", "e")
        return rng.choice((filled, filled, f"x{filled}", f"{filled}x"))
    return constant


def days_apart(rng: Random, day: str, gaps: Sequence[float], model: str) -> str:
    """`day` itself, or a date about one of the gaps away from it."""
    days = rng.choice((-1, 0, 0, 1)) * (int(rng.choice(gaps)) + rng.choice((-1, 0, 0, 1)))
    return _shifted(day[:10] + model[10:], days) or model


def fresh(rng: Random, model: Any) -> Any:
    if isinstance(model, str):
        return _shifted(model, rng.randint(-200, 200)) or model + rng.choice("abcdefgh")
    if isinstance(model, bytes):
        return rng.randbytes(2)
    step = rng.randint(-4, 9) * (0.25 if isinstance(model, float) else 1)
    if abs(model) > 2**62:
        return model
    return abs(model + step) if model >= 0 else model + step


def _edge_of_period(rng: Random, constant: str, model: str) -> str | None:
    """The first or last day, if the constant is a year or a month."""
    if found := _YEAR_OR_MONTH.fullmatch(constant):
        year, month = found.groups()
    elif found := _MONTH.fullmatch(constant):
        year, month = model[:4], found[1]
    else:
        return None
    last = monthrange(int(year), int(month or 12))[1]
    return rng.choice((f"{year}-{month or '01'}-01", f"{year}-{month or 12}-{last}"))


def _shifted(text: str, steps: int) -> str | None:
    """A date by days, a time by minutes."""
    if time := _TIME.fullmatch(text):
        hours, minutes = divmod((int(time[1]) * 60 + int(time[2]) + steps) % _MINUTES_IN_A_DAY, 60)
        return f"{hours:02}:{minutes:02}{text[5:]}"
    try:
        day = date.fromisoformat(text[:10]) if is_date(text) else None
        return f"{day + timedelta(steps)}{text[10:]}" if day else None
    except (ValueError, OverflowError):
        return None
