"""Long lists are shown a page at a time."""

import math


def nearest_page(asked: int, count: int, size: int) -> tuple[int, int]:
    """The page to show, from 1, and how many there are."""
    pages = max(1, math.ceil(count / size))
    return min(max(asked, 1), pages), pages
