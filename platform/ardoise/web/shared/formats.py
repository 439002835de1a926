"""Numbers and dates as the visitor's language writes them."""

import math
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

from babel.dates import format_date, format_time
from babel.numbers import format_decimal, format_percent
from flask import Flask

from ardoise.web.shared.language import _, language


def init_app(app: Flask) -> None:
    app.jinja_env.filters.update(number=number, percent=percent, moment=moment)


def number(value: Decimal) -> str:
    return format_decimal(value, locale=language(), decimal_quantization=False)


def percent(score: float | Fraction) -> str:
    """Never 100 % or 0 % for a score that is neither."""
    whole = math.floor(score * 100 + Fraction(1, 2))
    if 0 < score < 1:
        whole = min(max(whole, 1), 99)
    return format_percent(Decimal(whole) / 100, locale=language())


def moment(instant: datetime, timezone: str, *, seconds: bool = False) -> str:
    """In the course's zone."""
    local, locale = instant.astimezone(ZoneInfo(timezone)), language()
    date = format_date(local, "medium" if seconds else "full", locale=locale)
    time = format_time(local, "medium" if seconds else "short", locale=locale)
    if locale == "fr" and local.day == 1:
        date = date.replace("1 ", "1er ", 1)
    return _("%(date)s at %(time)s") % {"date": date, "time": time}
