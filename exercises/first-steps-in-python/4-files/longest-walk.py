import csv

from ardoise_graders import mistake, reference


def walks_in(region):
    with open("walks.csv") as file:
        return [row for row in csv.DictReader(file) if row["region"] == region]


@reference(
    examples=[("coast",), ("desert",)],
    cases=[("hills",)],
    secret=[("valley",), ("forest",)],
    files=["walks.csv"],
)
def longest_walk(region):
    """The name of the region's longest walk in walks.csv, or None."""
    walks = walks_in(region)
    return max(walks, key=lambda row: float(row["km"]))["name"] if walks else None


@mistake(longest_walk, 'As text, `"9.5"` comes after `"14"`. Convert the distances with `float`.')
def compares_text(region):
    walks = walks_in(region)
    return max(walks, key=lambda row: row["km"])["name"] if walks else None
