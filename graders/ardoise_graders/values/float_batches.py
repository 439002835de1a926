"""Accepts a batch of right float arrays in one numpy operation, without decoding each.

It only ever says "certainly right". Anything else is left to `comparison`, which is the rule.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ardoise_graders.values.codec import encode_result
from ardoise_graders.values.comparison import Comparison
from ardoise_graders.values.plain import as_array


class FloatArrays:
    def __init__(self, rule: Comparison, arrays: Sequence[np.ndarray]) -> None:
        encodings = [(encode_result(array), array.nbytes) for array in arrays]
        # An array is encoded as a header, which holds its type and shape, then its raw entries.
        self._layouts = [(encoded[:-size], len(encoded)) for encoded, size in encodings]
        self._entries = np.concatenate([array.ravel() for array in arrays])
        largest = np.repeat([np.abs(one).max() for one in arrays], [one.size for one in arrays])
        self._tolerances = rule.absolute + np.maximum(
            rule.relative * np.abs(self._entries), rule.share_of_largest * largest
        )

    @classmethod
    def of(cls, rule: Comparison, expected: Sequence[Any]) -> "FloatArrays | None":
        """None unless each expected value is an array of finite floats, compared by closeness."""
        if rule.kind not in ("default", "close", "up_to_sign") or not all(
            map(_is_floats, expected)
        ):
            return None
        return cls(rule, [np.array(value, dtype=float) for value in expected])

    def all_match(self, results: Sequence[bytes]) -> bool:
        if len(results) != len(self._layouts):
            return False
        contents = []
        for result, (header, length) in zip(results, self._layouts, strict=True):
            if len(result) != length or not result.startswith(header):
                return False
            contents.append(result[len(header) :])
        with np.errstate(all="ignore"):
            gaps = np.abs(np.frombuffer(b"".join(contents)) - self._entries)
        return bool((gaps <= self._tolerances).all())


def _is_floats(value: Any) -> bool:
    shape, entries = as_array(value) or ((), [])
    is_array = 0 < len(shape) <= 3 and bool(entries)
    return is_array and all(type(entry) is float and math.isfinite(entry) for entry in entries)
