"""From what sources share to their similarity, and to the pairs worth a teacher's look.

Honest answers to a short exercise are often alike, so a high similarity flags nothing by itself.
A pair is flagged when one's structure is nearly whole in the other, no third answer is as close,
and they share much that is rare. `benchmarks/similar` measures the figures chosen here.
"""

from collections.abc import Mapping
from typing import NamedTuple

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
    CodeAspect.FORM: 0.35,
    CodeAspect.SPELLING: 0.4,
    CodeAspect.NAMES: 0.02,
    CodeAspect.COMMENTS: 0.03,
    CodeAspect.DECLARATIONS: 0.7,
    CodeAspect.SPACING: 0.13,
    CodeAspect.HABITS: 2.5,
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
_SAME_TEXT = 0.9995
_COMMENT_WEIGHT = 10
_COMMENTS_AT_MOST = 60

# A few files cannot show what is common, so they are taken to have close neighbours.
_LEAST_USUAL = (10, 20), (0.5, 0.2)
_LEAST_THIRD = (2, 20), (0.8, 0.2)
"""Two numbers of authors, and the similarity assumed with each."""
_LEAST_LEAD = 0.3
"""Of the way from the usual similarity to 1."""
_ENOUGH = 5.32
"""The least strength that flags a pair."""


class _Suspects(NamedTuple):
    pairs: NDArray[np.void]
    weight: Values
    """Of what they share."""
    whole: Values
    """The part of the smaller structure that is in the other."""


def score(
    indexes: Mapping[CodeAspect, Index],
    authors: Keys,
    tokens: Values,
    is_broken: Mask,
    closest: int | None,
) -> NDArray[np.void]:
    """Closest first: every flagged pair, and each source's `closest` nearest, or all.

    A source with no `tokens` is never flagged.
    """
    count = len(authors)
    if not count:
        return np.empty(0, PAIR)
    shares = np.array([_SHARES[aspect] for aspect in CodeAspect])[:, None]
    sizes = (shares * [indexes[aspect].totals for aspect in CodeAspect]).clip(min=1e-9)
    totals, surfaces = sizes.sum(axis=0), sizes[_SURFACE].sum(axis=0)
    structures = sizes[CodeAspect.STRUCTURE]
    class_size = len(np.unique(authors[totals > 1e-6]))
    ring = max(LARGEST_RING, class_size // 100)
    usual = np.full(count, np.interp(class_size, *_LEAST_USUAL))
    third = np.full(count, np.interp(class_size, *_LEAST_THIRD))
    listed, found = [], []
    for a, rows in enumerate(zip(*(indexes[each].shared() for each in CodeAspect), strict=True)):
        shared = shares * rows
        weight = shared.sum(axis=0)
        surface = shared[_SURFACE].sum(axis=0) / _size(surfaces[a], surfaces)
        surface *= is_broken | is_broken[a]
        similarity = np.maximum(weight / _size(totals[a], totals), surface)
        similarity = np.where(authors == authors[a], 0, np.ceil((similarity * 1e4).round(6)) / 1e4)
        nearest = np.argsort(-similarity, kind="stable")[: np.count_nonzero(similarity)]
        others = nearest[nearest > a] if closest is None else nearest[:closest]
        listed.append(_pairs(a, others, similarity))

        usual[a] = max(usual[a], _at(ring, similarity, nearest, authors))
        third[a] = max(third[a], _at(2, similarity, nearest, authors))
        others = np.flatnonzero((similarity > usual[a]) & (tokens * tokens[a] > 0))
        whole = np.maximum(
            shared[CodeAspect.STRUCTURE] / structures.clip(max=structures[a]), surface
        )
        weight += (_COMMENT_WEIGHT * rows[CodeAspect.COMMENTS]).clip(max=_COMMENTS_AT_MOST)
        found.append(_Suspects(_pairs(a, others, similarity), weight[others], whole[others]))
    suspects = _Suspects(*map(np.concatenate, zip(*found, strict=True)))
    flagged = suspects.pairs[_stand_out(suspects, tokens, usual, third)]
    flagged["flagged"] = True
    pairs = np.concatenate([flagged, *listed])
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


def _stand_out(suspects: _Suspects, tokens: Values, usual: Values, third: Values) -> Mask:
    """`usual` and `third` are each source's similarity to a far neighbour, and to its second."""
    a, b, similarity = (suspects.pairs[name] for name in ("a", "b", "similarity"))
    usual, third = (usual[a] + usual[b]) / 2, np.minimum(third[a], third[b])
    # Log odds of a copy, but for a constant. The factors were fitted on planted copies.
    strength = (
        -np.log(1.05 - suspects.whole)
        + 0.6 * np.log(0.05 + (similarity - third).clip(min=0))
        + 0.6 * np.log(np.maximum(tokens[a], tokens[b]))
        + 0.3 * np.log(suspects.weight)
        - 0.7 * usual
    )
    has_lead = similarity - usual >= _LEAST_LEAD * (1 - usual)
    flagged: Mask = has_lead & ((strength >= _ENOUGH) | (similarity >= _SAME_TEXT))
    return flagged
