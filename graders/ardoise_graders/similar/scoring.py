"""From what sources share to their similarity, and to the pairs worth a teacher's look."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ardoise_graders.similar.fragments import Aspect
from ardoise_graders.similar.rarity import Index, Keys

PAIR = np.dtype([("a", "i4"), ("b", "i4"), ("similarity", "f8"), ("flagged", "?")])
LARGEST_RING = 12
"""More sources than this that are all alike are a usual solution, not copies."""

_SHARES = {Aspect.STRUCTURE: 0.85, Aspect.SPELLING: 0.1, Aspect.WORDS: 0.05}
_LEAD = 0.5
"""How far a flagged pair is along the way from the usual similarity to 1."""
_USUAL_AT_LEAST = 0.2
_EVIDENCE = 25.0
"""The weight of structure that a flagged pair shares, beyond the usual."""


def score(
    indexes: Mapping[Aspect, Index], authors: Keys, is_long: NDArray[np.bool_], closest: int | None
) -> NDArray[np.void]:
    """Closest first: every flagged pair, and each source's `closest` nearest, or all."""
    count = len(authors)
    rank = max(LARGEST_RING, count // 100)
    usual = np.zeros(count)
    rows = []
    for a, shared in enumerate(zip(*(indexes[each].shared() for each in Aspect), strict=True)):
        similarity = _similarity(indexes, a, shared)
        similarity[authors == authors[a]] = 0
        others = np.argsort(-similarity, kind="stable")[: np.count_nonzero(similarity)]
        usual[a] = _usual(similarity, others, authors, rank)
        if closest is None:
            others = others[others > a]
        else:
            others = others[: max(closest, np.count_nonzero(similarity > usual[a]))]
        is_listed = np.arange(len(others)) < (count if closest is None else closest)
        evidence = shared[Aspect.STRUCTURE][others]
        rows.append((np.full(len(others), a), others, similarity[others], evidence, is_listed))
    if not rows:
        return np.empty(0, PAIR)
    first, second, similarity, evidence, is_listed = map(np.concatenate, zip(*rows, strict=True))
    expected = (usual[first] + usual[second]) / 2
    flagged = (
        (similarity - expected >= _LEAD * (1 - expected))
        & (evidence * (1 - expected / similarity) >= _EVIDENCE)
        & is_long[first]
        & is_long[second]
    )
    pairs = np.empty(len(first), PAIR)
    pairs["a"], pairs["b"] = np.minimum(first, second), np.maximum(first, second)
    pairs["similarity"], pairs["flagged"] = similarity, flagged
    pairs = pairs[is_listed | flagged]
    if closest is not None:
        places = pairs["a"].astype(np.int64) * count + pairs["b"]
        pairs = pairs[np.unique(places, return_index=True)[1]]
    return pairs[np.argsort(-pairs["similarity"], kind="stable")]


def _similarity(
    indexes: Mapping[Aspect, Index], a: int, shared: tuple[NDArray[np.float64], ...]
) -> NDArray[np.float64]:
    total = np.zeros(len(shared[0]))
    shares = np.zeros(len(total))
    for aspect, share in _SHARES.items():
        weights = indexes[aspect].totals
        total += share * shared[aspect] / np.sqrt(weights[a] * weights).clip(min=1e-9)
        # Two sources with no word but the starter's do not differ by their words.
        shares += share * ((weights[a] + weights > 0) | (aspect is Aspect.STRUCTURE))
    return np.ceil((total / shares * 10_000).round(6)) / 10_000


def _usual(similarity: NDArray[np.float64], nearest: Keys, authors: Keys, rank: int) -> float:
    """How close a source is to the nearest author who is beyond any ring of copies."""
    seen = set()
    for other in nearest:
        seen.add(authors[other])
        if len(seen) == rank:
            return max(_USUAL_AT_LEAST, float(similarity[other]))
    return _USUAL_AT_LEAST
