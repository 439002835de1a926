"""Numbers and dates as the visitor's language writes them."""

import math
import re
from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

from babel.dates import format_date, format_time
from babel.numbers import format_decimal, format_percent
from flask import Flask

from ardoise.web.shared.language import _, language
from ardoise_graders.kinds.file_list import size_message


def init_app(app: Flask) -> None:
    times = (moment, short_moment, clock_time, weekday_date, hours_and_minutes)
    for each in (number, percent, exact_share, file_size, *times):
        app.add_template_filter(each)


def number(value: Decimal) -> str:
    return format_decimal(value, locale=language(), decimal_quantization=False)


def file_size(size: int) -> str:
    return size_message(size).to(language()).text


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


def weekday_date(local: datetime) -> str:
    date = format_date(local, "full", locale=language())
    return date.replace(" 1 ", " 1er ") if language() == "fr" else date


def short_moment(instant: datetime, timezone: str) -> str:
    day = format_date(instant.astimezone(ZoneInfo(timezone)), "medium", locale=language())
    return f"{day}, {clock_time(instant, timezone)}"


def clock_time(instant: datetime, timezone: str, *, seconds: bool = False) -> str:
    local = instant.astimezone(ZoneInfo(timezone))
    return format_time(local, "medium" if seconds else "short", locale=language())


def hours_and_minutes(duration: timedelta) -> str:
    """In whole minutes. These units are the same in both languages."""
    hours, minutes = divmod(duration // timedelta(minutes=1), 60)
    parts = [f"{hours}\u00a0h"] if hours else []
    return "\u00a0".join([*parts, f"{minutes}\u00a0min"] if minutes or not hours else parts)


def exact_share(value: Fraction | Decimal) -> str:
    """A percentage where that is exact, and otherwise a fraction, such as 1/3."""
    exact = Fraction(value)
    if (exact * 1_000_000).denominator != 1:
        return str(exact)
    decimal = Decimal(exact.numerator) / exact.denominator
    return format_percent(decimal, locale=language(), decimal_quantization=False)


def whole_number(typed: str) -> int:
    """Zero for anything else, which is neither a valid id nor a duration."""
    return int(typed) if re.fullmatch(r" *\+?[0-9]{1,10} *", typed) else 0
