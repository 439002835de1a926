import pandas as pd

from ardoise_graders import mistake, reference

TITLES = ["Emma", "Dracula", "Kim", "Ivanhoe", "Walden"]


def table(*days):
    return (pd.DataFrame({"title": TITLES[: len(days)], "days": days}),)


@reference(
    examples=[table(30, 5, 23)],
    cases=[table(21, 22)],
    secret=[table(2, 40, 21, 25, 19), table(60)],
)
def fines(loans):
    """The title and the fine of each late book."""
    late = loans[loans["days"] > 21]
    return late.assign(fine=10 * (late["days"] - 21))[["title", "fine"]]


@mistake(fines, "The first 21 days are free. Charge only for the days beyond them.")
def every_day(loans):
    late = loans[loans["days"] > 21]
    return late.assign(fine=10 * late["days"])[["title", "fine"]]


@mistake(fines, "A book kept for exactly 21 days is not late.")
def on_the_day(loans):
    late = loans[loans["days"] >= 21]
    return late.assign(fine=10 * (late["days"] - 21))[["title", "fine"]]
