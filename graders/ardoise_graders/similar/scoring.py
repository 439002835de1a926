"""From what sources share to their similarity, and to the pairs worth a teacher's look.

Honest answers to a short exercise are often alike. So a pair is flagged on its *lead*: how far its
similarity is along the way from that of its neighbours to 1. The less it shares that is rare, the
greater the lead must be. `benchmarks/similar` measures the figures chosen here.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ardoise_graders.similar.fragments import Aspect
from ardoise_graders.similar.rarity import Index, Keys

Values = NDArray[np.float64]

PAIR = np.dtype([("a", "i4"), ("b", "i4"), ("similarity", "f8"), ("flagged", "?")])
LARGEST_RING = 12
"""More sources than this that are all alike are a usual solution, not copies."""

_SHARES = {
    Aspect.STRUCTURE: 0.74,
    Aspect.FORM: 0.1,
    Aspect.SPELLING: 0.13,
    Aspect.NAMES: 0.02,
    Aspect.COMMENTS: 0.03,
}
_SPELLING_ALONE = 0.9
"""One syntax error can spoil a whole structure, but few runs of tokens."""
_USUAL_IN_A_CLASS = 0.2
_USUAL_WITHOUT_A_CLASS = 0.55
"""The least similarity expected of honest answers. A few files cannot show what is common."""
_LEAST_LEAD = 0.35
_ALONE = 0.75
"""What a lead on the very next neighbour adds: no third answer is like these two."""
_STRENGTH = 6.0
_SAME_TEXT = 0.98
_COMMENT_WEIGHT = 10
_COMMENTS_AT_MOST = 60


def score(
    indexes: Mapping[Aspect, Index], authors: Keys, is_long: NDArray[np.bool_], closest: int | None
) -> NDArray[np.void]:
    """Closest first: every flagged pair, and each source's `closest` nearest, or all."""
    count = len(authors)
    if not count:
        return np.empty(0, PAIR)
    shares = np.array([_SHARES[aspect] for aspect in Aspect])[:, None]
    totals = (shares * [indexes[aspect].totals for aspect in Aspect]).sum(axis=0)
    runs = indexes[Aspect.SPELLING].totals
    class_size = len(np.unique(authors[totals > 0]))
    floor = np.interp(class_size, (1, LARGEST_RING), (_USUAL_WITHOUT_A_CLASS, _USUAL_IN_A_CLASS))
    ranks = max(LARGEST_RING, class_size // 100), 2
    neighbours = np.zeros((count, len(ranks)))
    listed, suspects = [], []
    for a, shared in enumerate(zip(*(indexes[each].shared() for each in Aspect), strict=True)):
        sizes = np.sqrt(totals[a] * totals)
        cosine = np.maximum(
            (shares * shared).sum(axis=0) / sizes.clip(min=1e-9),
            _SPELLING_ALONE * shared[Aspect.SPELLING] / np.sqrt(runs[a] * runs).clip(min=1e-9),
        )
        similarity = np.where(authors == authors[a], 0, np.ceil((cosine * 1e4).round(6)) / 1e4)
        nearest = np.argsort(-similarity, kind="stable")[: np.count_nonzero(similarity)]
        neighbours[a] = [max(floor, _at(rank, similarity, nearest, authors)) for rank in ranks]
        others = nearest[nearest > a] if closest is None else nearest[:closest]
        listed.append(_pairs(a, others, similarity))
        others = np.flatnonzero((similarity > neighbours[a, 0]) & is_long & is_long[a])
        comments = (_COMMENT_WEIGHT * shared[Aspect.COMMENTS][others]).clip(max=_COMMENTS_AT_MOST)
        suspects.append((_pairs(a, others, similarity), (cosine * sizes)[others] + comments))
    pairs, evidence = map(np.concatenate, zip(*suspects, strict=True))
    pairs["flagged"] = _stand_out(pairs, evidence, neighbours)
    pairs = np.concatenate([pairs[pairs["flagged"]], *listed])
    pairs = pairs[np.unique(pairs["a"].astype(np.int64) * count + pairs["b"], return_index=True)[1]]
    ordered: NDArray[np.void] = pairs[np.argsort(-pairs["similarity"], kind="stable")]
    return ordered


def _pairs(a: int, others: Keys, similarity: Values) -> NDArray[np.void]:
    pairs = np.zeros(len(others), PAIR)
    pairs["a"], pairs["b"] = np.minimum(a, others), np.maximum(a, others)
    pairs["similarity"] = similarity[others]
    return pairs


def _at(rank: int, similarity: Values, nearest: Keys, authors: Keys) -> float:
    """The similarity of the author who comes at that rank."""
    seen = set()
    for other in nearest:
        seen.add(authors[other])
        if len(seen) == rank:
            return float(similarity[other])
    return 0


def _stand_out(pairs: NDArray[np.void], evidence: Values, neighbours: Values) -> NDArray[np.bool_]:
    usual = (neighbours[pairs["a"]] + neighbours[pairs["b"]]).T / 2
    on_class, on_next = ((pairs["similarity"] - usual) / (1 - usual).clip(min=1e-9)).clip(min=0)
    strength = (on_class + _ALONE * on_next) * np.sqrt(evidence)
    is_same_text = (pairs["similarity"] >= _SAME_TEXT) & (on_class > 0.9)
    flagged: NDArray[np.bool_] = (on_class >= _LEAST_LEAD) & (strength >= _STRENGTH) | is_same_text
    return flagged
