import pandas as pd

from ardoise_graders import mistake, variables


def table(shelves, *days):
    return (pd.DataFrame({"shelf": shelves.split(), "days": days}),)


@variables(
    examples=[table("poetry crime crime", 12, 7, 10)],
    cases=[table("art travel art art", 3, 20, 4, 11)],
    secret=[table("music history music science history", 30, 8, 2, 9, 27)],
    cpu_seconds=10,
)
def summary(loans):
    """`loans` is given."""
    mean_days = loans.groupby("shelf")["days"].mean()
    return {"mean_days": mean_days, "slowest": mean_days.idxmax()}


@mistake(summary, "Those are totals. Take the `mean()` of each group.")
def totals(loans):
    return {"mean_days": loans.groupby("shelf")["days"].sum()}


@mistake(summary, "`max()` gives the highest value. `idxmax()` gives its label.")
def the_value(loans):
    return {"slowest": loans.groupby("shelf")["days"].mean().max()}
