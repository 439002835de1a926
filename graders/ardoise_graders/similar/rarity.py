"""Weighs each fragment by how few authors wrote it, and adds up what two sources share."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.int64]

_IMAGINED_AUTHORS = 8
"""Added to the class, so that what the only two files share still weighs something."""
_STEPS = 16
"""Weights are whole numbers of these fractions: their sums are exact, in any order."""
_ROWS = 128
_COMMON_SHARE = 1 / 16
_COMMON_CELLS = 20_000_000


class Index:
    """An inverted index, from each fragment to the sources that have it."""

    def __init__(self, keys: Sequence[Keys], authors: Keys, starter: Keys) -> None:
        self._count = count = len(keys)
        keys = [np.setdiff1d(each, starter) for each in keys]
        sources = np.repeat(np.arange(count), [len(each) for each in keys])
        self._keys, columns, self._holders = np.unique(
            np.concatenate([np.empty(0, np.int64), *keys]), return_inverse=True, return_counts=True
        )
        written = np.sort(columns * count + authors[sources])
        self._writers = np.bincount(written[np.diff(written, prepend=-1) > 0] // max(count, 1))
        class_size = len(np.unique(authors[sources])) + _IMAGINED_AUTHORS
        # What one author alone wrote is no rarer than what a copy shares with its original.
        rarity = np.log(class_size / np.maximum(self._writers, 2))
        self._weights = np.ceil(_STEPS * rarity)
        self.totals = np.bincount(sources, self._weights[columns], count) / _STEPS

        # The lists of common fragments are long: a product of matrices adds those up faster.
        by_holders = np.argsort(-self._holders)[: _COMMON_CELLS // max(count, 1)]
        self._common = np.sort(by_holders[self._holders[by_holders] > _COMMON_SHARE * count + 2])
        is_common = np.isin(columns, self._common)
        self._has = np.zeros((count, len(self._common)), np.float32)
        self._has[sources[is_common], np.searchsorted(self._common, columns[is_common])] = 1

        is_rare = ~is_common & (self._holders[columns] > 1)
        sources, columns = sources[is_rare], columns[is_rare]
        self._rare = np.split(columns, np.searchsorted(sources, np.arange(1, count)))
        order = np.argsort(columns)
        self._lists = sources[order]
        self._starts = np.searchsorted(columns[order], np.arange(len(self._keys)))

    def writers(self, keys: Keys) -> Keys:
        """How many authors wrote each. Zero for what the starter holds."""
        if not len(self._keys):
            return np.zeros(len(keys), np.int64)
        columns = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[columns] == keys, self._writers[columns], 0)

    def shared(self) -> Iterator[NDArray[np.float64]]:
        """For each source in turn, the weight that it shares with every source."""
        weights = self._weights[self._common].astype(np.float32)
        for first in range(0, self._count, _ROWS):
            products = (self._has[first : first + _ROWS] * weights) @ self._has.T
            for common, columns in zip(products, self._rare[first:], strict=False):
                lengths = self._holders[columns]
                skipped = np.repeat(self._starts[columns] - lengths.cumsum() + lengths, lengths)
                others = self._lists[skipped + np.arange(len(skipped))]
                rare = np.bincount(others, np.repeat(self._weights[columns], lengths), self._count)
                yield (common + rare) / _STEPS
