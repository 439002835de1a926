"""From what sources share to their similarity, and to the pairs worth a teacher's look.

Honest answers to a short exercise are often alike, so a high similarity flags nothing by itself.
A pair is flagged when it shares much that is rare, when one's structure is nearly whole in the
other, and when no third answer is as close. `benchmarks/similar` measures the figures chosen here.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ardoise_graders.similar.fragments import CodeAspect
from ardoise_graders.similar.rarity import Index, Keys

Values = NDArray[np.float64]
Mask = NDArray[np.bool_]

PAIR = np.dtype([("a", "i4"), ("b", "i4"), ("similarity", "f8"), ("flagged", "?")])
LARGEST_RING = 12
"""More authors than this who are all alike have found the usual solution."""

_SHARES = {
    CodeAspect.STRUCTURE: 1,
    CodeAspect.FORM: 0.2,
    CodeAspect.SPELLING: 0.4,
    CodeAspect.NAMES: 0.02,
    CodeAspect.COMMENTS: 0.03,
    CodeAspect.DECLARATIONS: 1,
    CodeAspect.SPACING: 0.13,
    CodeAspect.HABITS: 1.5,
}
_SMALLER = 0.75
"""How much the smaller of two sources counts in their size: a disguise mostly adds."""
_SURFACE = [
    CodeAspect.SPELLING,
    CodeAspect.NAMES,
    CodeAspect.COMMENTS,
    CodeAspect.SPACING,
    CodeAspect.HABITS,
]
"""One syntax error can spoil a whole structure, but little of these."""
_SAME_HAND = 0.75
"""With this much of its names and spacing, a source may be another attempt of the same author."""
_SAME_TEXT = 0.9995
_COMMENT_WEIGHT = 10
_COMMENTS_AT_MOST = 60

_USUAL_IN_A_CLASS = 0.2
_USUAL_WITHOUT_A_CLASS = 0.55
"""The least similarity expected of honest answers. A few files cannot show what is common."""
_THIRD_WITHOUT_A_CLASS = 0.8
"""Likewise, they cannot show that no third answer would be as close."""
_LEAST_LEAD = 0.3
"""Of the way from the usual similarity to 1."""
_WHOLE, _SIMILAR, _THIRD, _ENOUGH = 1.4, 2, 4.5, 6.85
"""Fitted on copies planted in half of the benchmark's exercises."""


def score(
    indexes: Mapping[CodeAspect, Index],
    authors: Keys,
    is_long: Mask,
    is_broken: Mask,
    closest: int | None,
) -> NDArray[np.void]:
    """Closest first: every flagged pair, and each source's `closest` nearest, or all."""
    count = len(authors)
    if not count:
        return np.empty(0, PAIR)
    shares = np.array([_SHARES[aspect] for aspect in CodeAspect])[:, None]
    sizes = np.array([indexes[aspect].totals for aspect in CodeAspect]).clip(min=1e-9)
    totals = (shares * sizes).sum(axis=0)
    surfaces = (shares * sizes)[_SURFACE].sum(axis=0)
    class_size = len(np.unique(authors[totals > 1e-6]))
    floor = np.interp(class_size, (2, LARGEST_RING), (_USUAL_WITHOUT_A_CLASS, _USUAL_IN_A_CLASS))
    least_third = np.interp(class_size, (2, 20), (_THIRD_WITHOUT_A_CLASS, _USUAL_IN_A_CLASS))
    ring = max(LARGEST_RING, class_size // 100)
    usual, third = np.zeros((2, count))
    listed, suspects = [], []
    for a, rows in enumerate(zip(*(indexes[each].shared() for each in CodeAspect), strict=True)):
        shared = np.array(rows)
        weighted, cosines = shares * shared, shared / np.sqrt(sizes[:, [a]] * sizes)
        weight = weighted.sum(axis=0)
        surface = weighted[_SURFACE].sum(axis=0) / _size(surfaces[a], surfaces)
        surface *= is_broken | is_broken[a]
        similarity = np.maximum(weight / _size(totals[a], totals), surface)
        similarity = np.where(authors == authors[a], 0, np.ceil((similarity * 1e4).round(6)) / 1e4)
        nearest = np.argsort(-similarity, kind="stable")[: np.count_nonzero(similarity)]
        others = nearest[nearest > a] if closest is None else nearest[:closest]
        listed.append(_pairs(a, others, similarity))

        is_other_hand = (
            np.minimum(cosines[CodeAspect.NAMES], cosines[CodeAspect.SPACING]) < _SAME_HAND
        )
        usual[a] = max(floor, _at(ring, similarity, nearest, authors))
        third[a] = max(least_third, _at(2, similarity, nearest[is_other_hand[nearest]], authors))
        others = np.flatnonzero((similarity > usual[a]) & is_long & is_long[a])
        structures = sizes[CodeAspect.STRUCTURE]
        whole = np.maximum(
            shared[CodeAspect.STRUCTURE] / structures.clip(max=structures[a]), surface
        )
        comments = (_COMMENT_WEIGHT * shared[CodeAspect.COMMENTS]).clip(max=_COMMENTS_AT_MOST)
        suspects.append((_pairs(a, others, similarity), (weight + comments)[others], whole[others]))
    pairs, evidence, wholes = map(np.concatenate, zip(*suspects, strict=True))
    pairs["flagged"] = _stand_out(pairs, evidence, wholes, usual, third)
    pairs = np.concatenate([pairs[pairs["flagged"]], *listed])
    pairs = pairs[np.unique(pairs["a"].astype(np.int64) * count + pairs["b"], return_index=True)[1]]
    ordered: NDArray[np.void] = pairs[np.argsort(-pairs["similarity"], kind="stable")]
    return ordered


def _size(one: float, others: Values) -> Values:
    size: Values = np.minimum(one, others) ** _SMALLER * np.maximum(one, others) ** (1 - _SMALLER)
    return size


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


def _stand_out(
    pairs: NDArray[np.void], evidence: Values, whole: Values, usual: Values, third: Values
) -> Mask:
    """The first two arrays go by pair, and the last two by source."""
    a, b, similarity = pairs["a"], pairs["b"], pairs["similarity"]
    usual, third = (usual[a] + usual[b]) / 2, np.minimum(third[a], third[b])
    strength = (
        np.log(evidence) - _WHOLE * np.log(1.05 - whole) + _SIMILAR * similarity - _THIRD * third
    )
    has_lead = similarity - usual >= _LEAST_LEAD * (1 - usual)
    flagged: Mask = has_lead & ((strength >= _ENOUGH) | (similarity >= _SAME_TEXT))
    return flagged
