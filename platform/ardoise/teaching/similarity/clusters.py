"""Answers that pairs link to one another, directly or not."""

from collections.abc import Iterable


def clusters_of(pairs: Iterable[tuple[int, int]]) -> dict[int, set[int]]:
    """Each one's cluster. Its members share the same set."""
    clusters: dict[int, set[int]] = {}
    for pair in pairs:
        small, large = sorted((clusters.setdefault(each, {each}) for each in pair), key=len)
        if small is not large:
            large |= small
            clusters.update(dict.fromkeys(small, large))
    return clusters
