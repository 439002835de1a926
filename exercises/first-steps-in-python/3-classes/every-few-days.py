from datetime import timedelta

from ardoise_graders import mistake, reference


def script(start, gap, skip):
    first = f"from datetime import date\ndays = watering_days(date{start}, {gap}, {skip})"
    return first + "\nnext(days)" * 3


@reference(
    examples=[script((2030, 1, 28), 3, "lambda day: False")],
    cases=[script((2030, 5, 1), 2, "lambda day: day.day == 3")],
    secret=[script((2031, 12, 21), 5, "lambda day: day.weekday() >= 5")],
)
def watering_days(day, gap, skip):
    """Yield day, then every gap-th day after it, except where skip(day) is true."""
    while True:
        if not skip(day):
            yield day
        day += timedelta(days=gap)


@mistake(watering_days, "The first date is `day` itself. Yield it before you move on.")
def moves_first(day, gap, skip):
    while True:
        day += timedelta(days=gap)
        if not skip(day):
            yield day
