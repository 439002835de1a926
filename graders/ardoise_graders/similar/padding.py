"""Functions that nothing calls. Only the class can tell padding from what was asked for."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ardoise_graders.similar.fragments import Aspect, Parsed
from ardoise_graders.similar.rarity import Keys

_SCRIPT_FRAGMENTS = 20
"""With this much outside its functions, a source is a script."""


def without_padding(parsed: Sequence[Parsed], authors: Keys) -> list[NDArray[np.void]]:
    named = {(f[0], by) for each, by in zip(parsed, authors, strict=True) for f in each.functions}
    writers = Counter(name for name, _ in named)
    return [each.fragments[~_is_padding(each, writers)] for each in parsed]


def _is_padding(parsed: Parsed, writers: Counter[str]) -> NDArray[np.bool_]:
    starts, aspects = parsed.fragments["start"], parsed.fragments["aspect"]
    most = max((writers[name] for name, *_ in parsed.functions), default=0)
    is_outside = aspects == Aspect.STRUCTURE
    is_padding = np.zeros(len(starts), bool)
    has_one_asked_for = False
    for name, start, end, is_used in parsed.functions:
        is_inside = (start <= starts) & (starts < end) & (aspects != Aspect.COMMENTS)
        is_outside &= ~is_inside
        if not is_used and writers[name] >= max(2, most / 2):
            has_one_asked_for = True
        elif not is_used:
            is_padding |= is_inside
    is_script = is_outside.sum() >= _SCRIPT_FRAGMENTS and 3 * is_padding.sum() < 2 * len(starts)
    return is_padding if has_one_asked_for or is_script else np.zeros(len(starts), bool)
