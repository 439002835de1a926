from ardoise_graders import mistake, reference


@reference(
    examples=[("08:30",), ("25:00",)],
    cases=[(text,) for text in ("00:00", "23:59", "24:00", "12:60", "-1:30", "10:-1", "noon")],
    secret=[("17:05",), ("01:01",), ("07:75",), ("1:2:3",)],
    raises=ValueError,
)
def minutes_since_midnight(text):
    """The minutes from 00:00 to that time."""
    hours, minutes = text.split(":")
    hours, minutes = int(hours), int(minutes)
    if not (0 <= hours < 24 and 0 <= minutes < 60):
        raise ValueError("no such time")
    return 60 * hours + minutes


@mistake(minutes_since_midnight, "The last hour is 23 and the last minute 59: refuse 24 and 60.")
def one_too_far(text):
    hours, minutes = map(int, text.split(":"))
    if not (0 <= hours <= 24 and 0 <= minutes <= 60):
        raise ValueError
    return 60 * hours + minutes


@mistake(minutes_since_midnight, "`int` accepts a minus sign. Refuse negative numbers too.")
def accepts_negatives(text):
    hours, minutes = map(int, text.split(":"))
    if hours > 23 or minutes > 59:
        raise ValueError
    return 60 * hours + minutes
